import json
import re
from pathlib import Path
from random import Random

import pytest
import yaml

from daemon.config import settings_from
from daemon.errors import KitqueueError
from daemon.lab.simulation.crowd import Game, Join
from daemon.lab.simulation.knobs import RADIUS, TARGETS
from daemon.lab.simulation.population import MadeUp
from daemon.lab.simulation.trial import Outcome, Plan
from daemon.lab.simulation.tune import Tuner, trial_count

QUICK = "--candidates 3 --joins 60"


def test_it_improves_on_a_poor_radius_and_its_lines_are_a_valid_config(kitqueue):
    config = "kits: {sumo: {}}\nelo: {matchmaking-base-radius: 1, matchmaking-max-radius: 2}"
    tuning = json.loads(kitqueue(f"tune radius --json --online 12 {QUICK}", config))
    check = tuning["check"]
    assert check["confirmed"]
    assert check["pick"]["result"]["wait"]["mean"] < check["current"]["result"]["wait"]["mean"]
    assert not set(check["seeds"]) & set(tuning["seeds"])
    tuned = settings_from(yaml.safe_load(tuning["config"])).config.kits["sumo"]
    assert RADIUS.values_in(tuned) == check["pick"]["values"]


def test_candidates_do_not_follow_the_traffic_and_the_lines_say_so(kitqueue):
    config = """
queue-types: {unranked: {rated: false}, ranked: {}}
kits: {sumo: {types: [unranked, ranked]}}
elo: {matchmaking-follow-traffic: true}
"""
    tuning = json.loads(kitqueue(f"tune radius --json --online 12 {QUICK}", config))
    assert tuning["current"]["values"] is None
    assert len({candidate["cost"] for candidate in tuning["candidates"]}) == 3
    assert "matchmaking-follow-traffic: false" in tuning["config"]


def test_weights_are_plotted_and_a_kit_s_name_stays_text(kitqueue):
    config = """kits: {'[red]"sky"': {mode: priority-score, players: 2}, sumo: {}}"""
    printed = kitqueue(f"tune weights --online 12 {QUICK} --html page.html", config)
    page = Path("page.html").read_text(encoding="utf-8")
    for text in (printed, page):
        assert 'settings for [red]"sky" with' in text
        assert "Search time against balance" in text
        assert "priority-score:\n  level-weight: " in text
    assert re.search(r"│[ oC]*P", printed)
    assert page.count("<circle") == 3 + 2


def tune_on(wait_of):
    """Tunes with a rule for the wait in place of the trials. Returns the plans run, too."""
    plans = []

    def run(_, batch):
        plans.extend(batch)
        game = Game("sumo", 0, 2, 0.8, 0.8, False, 0.2)
        return [Outcome([Join("others", ("sumo",), wait_of(plan), game)], 60) for plan in batch]

    plan = Plan(settings_from({}), MadeUp(), ("sumo",), 1, 10, 50, seed=1)
    return Tuner(plan, RADIUS, 2, run).tune(8), plans


def base_of(plan):
    return plan.settings.config.kits["sumo"].elo.matchmaking_base_radius


def test_the_cheapest_is_picked_and_only_it_meets_the_unseen_seeds():
    tuning, plans = tune_on(base_of)
    least = min(map(base_of, plans))
    assert tuning.check.pick.values["matchmaking-base-radius"] == least
    assert (tuning.check.pick.cost, tuning.check.saving) == (least + 2 * 100, 150 - least)
    assert {base_of(plan) for plan in plans if plan.seed in tuning.check.seeds} == {least, 150}
    assert len(plans) == trial_count(8)


def test_a_pick_that_was_only_lucky_is_not_confirmed():
    tuning, _ = tune_on(lambda plan: base_of(plan) * (-1) ** (plan.seed in (4, 6)) + 1000)
    assert tuning.check.saving > 0
    assert not tuning.check.confirmed


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_every_candidate_is_a_valid_setting(target):
    settings = settings_from({"kits": {"Kit": {"mode": target.mode}}})
    for values in target.samples(60, Random(0)):
        tuned = target.applied(settings, ["kit"], values)
        assert target.values_in(tuned.config.kits["kit"]) == values


@pytest.mark.parametrize(
    ("own", "tuned", "sections"),
    [
        ({"model": "match-length"}, ["a", "b"], ["elo"]),
        ({}, ["a"], ["kits"]),
        ({"matchmaking-max-radius": 900}, ["a", "b"], ["kits"]),
    ],
)
def test_the_lines_change_the_tuned_kits_and_no_others(own, tuned, sections):
    settings = settings_from({"kits": {"A": {"elo": own}, "b": {}}})
    lines = RADIUS.config_lines(settings, tuned, {"matchmaking-max-radius": 300})
    assert list(yaml.safe_load(lines)) == sections
    assert "&" not in lines


@pytest.mark.parametrize(
    ("line", "error"),
    [
        (
            "weights --kit sumo",
            "--kit sumo: `tune weights` is for kits with `mode: priority-score`",
        ),
        ("radius --set elo.matchmaking-ignore-elo=true", "needs an open kit with `mode: mmr`"),
        ("radius --kit doubles --online 3 --candidates 1 --joins 50", "Raise --online"),
    ],
)
def test_what_cannot_be_tuned_is_named(kitqueue, line, error):
    with pytest.raises(KitqueueError, match=re.escape(error)):
        kitqueue(f"tune {line}")
