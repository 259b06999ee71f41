import json
import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from daemon.config import settings_from
from daemon.errors import KitqueueError
from daemon.lab.network.server import Fight
from daemon.lab.simulation.charts import Axis
from daemon.lab.simulation.fights import Odds
from daemon.lab.simulation.measures import Spread, spread


def loads(kitqueue, options, **more):
    return json.loads(kitqueue(f"simulate --json {options}", **more))["loads"]


def test_a_busier_server_has_shorter_waits_and_closer_matches(kitqueue):
    quiet, busy = loads(
        kitqueue, "--kit sumo --online 150 --online 8 --joins 300 --fight-seconds 60"
    )
    assert (quiet["online"], busy["online"]) == (8, 150)
    for figure in ("wait", "gap"):
        assert busy["everyone"][figure]["mean"] < quiet["everyone"][figure]["mean"] / 2
    assert 0.5 < busy["everyone"]["favourite"] < quiet["everyone"]["favourite"]
    assert busy["joins_per_minute"] == pytest.approx(60 * 150 / (60 + 15 + 5), rel=0.15)
    assert sum(cohort["joins"] for cohort in busy["cohorts"].values()) == busy["everyone"]["joins"]
    assert busy["cohorts"]["weakest"]["own_chance"] < busy["cohorts"]["strongest"]["own_chance"]


def test_the_seed_alone_decides_the_result(kitqueue):
    options = "--online 20 --online 30 --joins 50"
    first = loads(kitqueue, options)
    assert loads(kitqueue, options, jobs=2) == first
    assert loads(kitqueue, f"{options} --seed 2") != first


def test_every_shipped_kit_can_be_played(kitqueue):
    [load] = loads(kitqueue, "--online 120 --kits-each 1 --joins 300")
    assert load["kits"].keys() == settings_from({}).config.kits.keys()
    assert all(kit["match_size"] >= 2 for kit in load["kits"].values())
    assert load["kits"]["doubles"]["match_size"] == 4


def test_a_setting_can_be_tried_without_editing_the_file(kitqueue):
    narrow = "--set kits.SUMO.elo.matchmaking-max-radius=20 --set elo.matchmaking-base-radius=20"
    [load] = loads(kitqueue, f"--kit Sumo --online 10 --joins 100 {narrow}")
    assert load["everyone"]["gap"]["p99"] <= 20
    assert load["everyone"]["gave_up"] > 0.1
    assert load["matched_within"]["180"] == pytest.approx(1 - load["everyone"]["gave_up"], abs=1e-3)


def test_gates_are_open_to_simulated_players(kitqueue):
    config = """
kits: {vip: {permission: rank.vip, stake: 5000}, other: {}}
queue: {ready-check-seconds: 10, wins-for-rated: 50, max-ping: 20, max-kits: 1}
season: {rotate-at: "2026-01-01 00:04"}
"""
    [load] = loads(kitqueue, "--online 40 --joins 100", config=config)
    assert load["kits"]["vip"]["match_size"] == 2
    assert load["everyone"]["gave_up"] < 0.05


def test_regions_are_crossed_at_night_and_hardly_at_peak(kitqueue):
    options = "--kit sumo --online 6 --online 120 --joins 300"
    night, peak = (load["everyone"] for load in loads(kitqueue, f"{options} --regions 2"))
    assert night["crossed"] > 0.05 > peak["crossed"]
    assert night["wait"]["mean"] > loads(kitqueue, options)[0]["everyone"]["wait"]["mean"]
    assert "Across regions" in kitqueue("simulate --kit sumo --online 6 --joins 50 --regions 2")


def test_a_kit_s_second_rated_type_can_be_simulated_alone(kitqueue):
    config = "queue-types: {ranked: {}, elite: {}}\nkits: {sumo: {types: [ranked, elite]}}"
    [load] = loads(kitqueue, "--kit elite --online 10 --joins 50", config=config)
    assert load["kits"]["sumo:elite"]["gap"]["mean"] > 50


def test_a_kit_that_never_fills_is_reported_and_drawn(kitqueue):
    printed = kitqueue("simulate --kit doubles --online 3 --joins 50 --html page.html")
    assert re.search(r"180\.0 s .* 100\.0% +– +– +–", printed)
    assert "<svg" in Path("page.html").read_text(encoding="utf-8")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone(kitqueue):
    kitqueue("simulate --online 10 --online 20 --joins 50 --html page.html")
    page = Page("page.html")
    assert page.tags["svg"] == 6
    assert not page.tags.keys() & {"script", "link", "img"}
    assert not page.attributes & {"src", "href"}
    assert "skywars" in page.text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--kit sumoo", "--kit sumoo: there is no such kit. Did you mean sumo?"),
        ("--kit sumo --set kits.sumo.queue=false", "--kit sumo: it has `enabled: false` or"),
        ("--set kit-defaults.enabled=false", "nobody can queue"),
        ("--set elo", "--set elo: write KEY=VALUE"),
        ("--set kits.sumoo.mode=groups", "Did you mean sumo?"),
        ("--set elo.matchmaking-look-pats=4", "matchmaking-look-past"),
        ("--set elo.matchmaking-base-radius=wide", "elo.matchmaking-base-radius"),
        ("--html nowhere/page.html", "the folder nowhere does not exist"),
        (" ".join(f"--online {n}" for n in range(2, 9)), "at most 6"),
        ("--learn --online 10 --online 20", "one --online"),
        ("--learn --online 50 --players 20", "at least the 50"),
        ("--learn --kit skywars", "needs a kit with `mode: mmr`"),
        ("--learn --kit doubles --online 3 --matches 60", "Raise --online"),
    ],
)
def test_bad_options_are_named(kitqueue, options, error):
    with pytest.raises(KitqueueError, match=re.escape(error)):
        kitqueue(f"simulate {options}")


def test_fights_end_as_often_as_the_odds_say():
    odds = Odds(settings_from({}).config.kits["sumo"], [1000, 1400, 1000])
    assert odds.chance_of(1) == pytest.approx(10 / 11)
    assert odds.favourite == pytest.approx((10 / 11 + 10 / 11 + 1 / 2) / 3)
    assert odds.outright == pytest.approx(10 / 12)
    rng, results = Random(0), []
    server = SimpleNamespace(finish=lambda _, placings: results.append(placings))
    order = SimpleNamespace(sides=[[SimpleNamespace(player=p)] for p in "abc"], rounds_to_win=1)
    for _ in range(3000):
        fight = Fight(order, None, server, [0] * 3)
        odds.play(fight, rng)
        assert sum(fight.kills.values()) == sum(fight.deaths.values()) == 2
    assert sum(b == 1 for _, b, _ in results) / 3000 == pytest.approx(10 / 12, abs=0.02)
    assert sum(b < a for a, b, _ in results) / 3000 == pytest.approx(10 / 11, abs=0.02)


def test_percentiles_are_values_that_occurred():
    assert spread(range(100, 0, -1)) == Spread(50.5, 50, 90, 99)
    assert spread([7]) == Spread(7, 7, 7, 7)
    assert spread([]) is None


@pytest.mark.parametrize("values", [[], [5], [0, 0.003], [50, 70.7], [0, 180], [-40, 12345]])
def test_an_axis_covers_its_values_in_a_few_steps(values):
    axis = Axis.spanning("", values)
    assert all(0 <= axis.place(value, 0, 1) <= 1 for value in values)
    assert 2 <= len(axis.ticks) <= 8
