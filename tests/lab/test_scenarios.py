from pathlib import Path

import pytest
import yaml

from daemon.lab.replay.runner import replay
from daemon.lab.replay.scenario import load_scenario
from tests.lab.expectations import assert_holds

FILES = sorted((Path(__file__).parents[1] / "scenarios").glob("*/*.yml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_scenario_holds(path):
    expect = yaml.safe_load(path.read_text(encoding="utf-8"))["expect"]
    assert_holds(expect, list(replay(load_scenario(path))))


@pytest.mark.parametrize(
    "expect",
    [
        {"matches": []},
        {"matches": [{"at": 1}, {"at": 1}]},
        {"events": [{"event": "match", "at": 1.01}]},
        {"events": [{"event": "match", "players": ["Ann"]}]},
        {"never": [{"event": "match", "players": ["Bob", "Ann"]}]},
        {"showing": [{"event": "action-bar", "at": 3, "text-has": ["old"]}]},
        {"showing": [{"event": "action-bar", "at": 0}]},
        {"match": []},
    ],
)
def test_a_wrong_expectation_fails(expect):
    events = [
        {"at": 1, "event": "match", "players": ["Ann", "Bob"]},
        {"at": 1, "event": "action-bar", "text": "old"},
        {"at": 2, "event": "action-bar", "text": "new"},
    ]
    with pytest.raises(AssertionError):
        assert_holds(expect, events)
