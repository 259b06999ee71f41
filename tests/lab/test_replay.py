import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from daemon.cli.main import build_app
from daemon.config import ConfigError
from daemon.lab.replay.runner import replay
from daemon.lab.replay.scenario import load_scenario
from daemon.lab.replay.view import describe

ROOT = Path(__file__).parents[2]
SCENARIOS = sorted((ROOT / "tests" / "scenarios").glob("*/*.yml"))


def manuals_example():
    page = (ROOT / "docs" / "replay.md").read_text(encoding="utf-8")
    scenario, output = re.findall(r"^```\w*\n(.*?)^```", page, re.DOTALL | re.MULTILINE)[:2]
    return scenario, output


def run(tmp_path, text, *options):
    (tmp_path / "s.yml").write_text(text, encoding="utf-8")
    return CliRunner().invoke(build_app(), ["replay", *options, str(tmp_path / "s.yml")])


def test_the_manuals_example_prints_the_lines_that_it_shows(tmp_path):
    scenario, output = manuals_example()
    printed = [line.strip() for line in run(tmp_path, scenario).stdout.splitlines()]
    shown = [line.strip() for line in output.splitlines() if line.strip() != "…"]
    assert [line for line in printed if line in shown] == shown


def test_json_is_one_plain_event_a_line_and_the_same_each_time(tmp_path):
    scenario, _ = manuals_example()
    first, second = (run(tmp_path, scenario, "--json").stdout for _ in range(2))
    times = [json.loads(line)["at"] for line in first.splitlines()]
    assert (times[0], times) == (0, sorted(times))
    assert "§" not in first
    assert first == second


def test_config_brings_the_owners_kits(tmp_path):
    (tmp_path / "config.yml").write_text("kits: {mine: {name: My Kit}}", encoding="utf-8")
    scenario = "players: {Ann: }\nsteps: [{at: 0, player: Ann, type: /q mine}]"
    assert "My Kit" in run(tmp_path, scenario, "--config", str(tmp_path / "config.yml")).stdout
    assert "My Kit" not in run(tmp_path, scenario).stdout


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("winner: Ann", "Ann is not in a fight"),
        ("player: Bob, type: /q", "Bob is offline"),
        ("player: Ann, click: Sumo", "Ann has no menu open"),
        ("admin: void, player: Ann", "no match"),
        ("server: lobby, link: up", "connected already"),
    ],
)
def test_a_step_that_cannot_be_taken_names_its_line(tmp_path, step, said):
    text = f"players: {{Ann: , Bob: {{state: offline}}}}\nsteps:\n  - {{at: 4, {step}}}"
    error = run(tmp_path, text).exception
    assert isinstance(error, ConfigError)
    assert "s.yml:3: steps: at 4," in str(error)
    assert said in str(error)


def test_every_documented_event_occurs_in_some_scenario_and_can_be_shown():
    page = (ROOT / "docs" / "replay.md").read_text(encoding="utf-8")
    table = page.partition("| `event` |")[2].partition("\n\n")[0]
    documented = set(re.findall(r"`(.+?)`", " ".join(re.findall(r"^\| (.+?) \|", table, re.M))))
    events = {it["event"]: it for path in SCENARIOS for it in replay(load_scenario(path), str)}
    assert set(events) == documented
    for name, event in events.items():
        assert describe(event).plain.partition(name)[2].strip()
