import json
import re
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from daemon.cli.commands.replay import app
from tests.lab.expectations import assert_holds

FILES = sorted((Path(__file__).parents[1] / "scenarios").glob("*/*.yml"))
LINE = re.compile(r" *(?:\d+d )?[\d:]+  ([a-z-]+) ")
REPEATED = {"action-bar", "teaser"}
"""The plain output leaves out those of these that say nothing new."""


def replayed(path, *options):
    run = CliRunner().invoke(app, [str(path), *options], catch_exceptions=False)
    assert run.exit_code == 0, run.output
    return run.stdout.splitlines()


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_scenario_holds_and_both_outputs_tell_it(path):
    expect = yaml.safe_load(path.read_text(encoding="utf-8"))["expect"]
    events = [json.loads(line) for line in replayed(path, "--json")]
    assert_holds(expect, events)

    shown = [found[1] for line in replayed(path) if (found := LINE.match(line))]
    told = [event["event"] for event in events if event["event"] not in REPEATED]
    assert [kind for kind in shown if kind not in REPEATED] == told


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
