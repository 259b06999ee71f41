import json
from random import Random

import pytest
from msgspec.structs import replace

from daemon.config import load_settings
from daemon.core.model.records import Standing
from daemon.core.model.storage import Request
from daemon.errors import KitqueueError
from daemon.lab.simulation.history import load_history
from daemon.store import SyncStore
from tests.store.records import claim, uuid, win

CONFIG = "kits: {sumo: {}, archer: {}}\nstore: {url: played.db}"


def play(matches):
    """Ten players, rated 2000 to 2900, in sumo fights of 45 s, one a minute. One began as new."""
    with SyncStore("played.db") as store:
        store.boot(0)
        for number in range(10):
            standing = Standing(rating=2000 + 100 * number, experience=50, wins=100)
            store.seed(uuid(number + 1), f"P{number}", {"sumo": standing})
        for index in range(matches):
            numbers = (index % 10, (index + 1) % 10)
            match = claim(f"m{index}", [uuid(number + 1) for number in numbers], at=60.0 * index)
            participants = tuple(
                each if index == number == 0 else replace(each, rating=2500, experience=50)
                for each, number in zip(match.participants, numbers, strict=True)
            )
            ending = win(replace(match, participants=participants), delta=0.0, at=60 * index + 45)
            store.apply([Request(index, ending)])


def test_people_are_as_they_stood_and_as_good_as_they_turned_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play(60)
    config = tmp_path / "config.yml"
    config.write_text(CONFIG, encoding="utf-8")
    monkeypatch.chdir(tmp_path.parent)  # The store is beside the config, wherever that is.
    settings = load_settings(config)
    kits = list(settings.config.kits.values())
    history = load_history(settings, kits)
    assert (history.fight_seconds, history.busiest_hour, len(history.people)) == (45, 2, 120)
    [newcomer] = [person for person in history.people if person.cohort == "newcomers"]
    assert (newcomer.kits, newcomer.level) == ({"sumo": (2000, Standing())}, 0)
    veterans = [person.kits["sumo"] for person in history.people if person is not newcomer]
    assert {ability.standing.rating for ability in veterans} == {2500}
    assert {ability.skill for ability in veterans} == set(range(2000, 3000, 100))
    assert history.draw(Random(0), kits, 3).kits.keys() == {"sumo"}


def test_simulates_the_owner_s_players_at_their_own_load_too(kitqueue):
    play(60)
    simulation = json.loads(kitqueue("simulate --history --joins 50 --json", CONFIG))
    assert simulation["population"] == "your last 60 matches, of 10 players"
    assert [load["online"] for load in simulation["loads"]] == [2, 10, 30, 100, 300]
    assert simulation["loads"][-1]["kits"]["archer"]["joins"] == 0


def test_too_little_history_is_refused(kitqueue):
    play(5)
    with pytest.raises(KitqueueError, match="5 finished matches in sumo, archer"):
        kitqueue("simulate --history", CONFIG)


def test_a_missing_store_is_named_and_not_created(kitqueue, tmp_path):
    with pytest.raises(KitqueueError, match=r"played\.db"):
        kitqueue("simulate --history", CONFIG)
    assert not (tmp_path / "played.db").exists()
