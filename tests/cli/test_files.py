import json
import subprocess
import sys

import pytest


@pytest.fixture
def kitqueue(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-c", "from daemon.cli.main import main; main()", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


def test_init_writes_files_that_check_passes(kitqueue, tmp_path):
    assert kitqueue("init", "my network").returncode == 0
    assert (tmp_path / "my network" / "lang" / "en.yml").is_file()
    checked = kitqueue("check", "--json", "--config", "my network/config.yml")
    report = json.loads(checked.stdout)
    assert (checked.returncode, report["ok"], report["kits"][0]) == (0, True, "sumo")


def test_init_keeps_what_exists_and_adds_the_rest(kitqueue, tmp_path):
    (tmp_path / "config.yml").write_text("# mine", encoding="utf-8")
    assert "Kept config.yml" in kitqueue("init").stdout
    assert (tmp_path / "config.yml").read_text(encoding="utf-8") == "# mine"
    assert (tmp_path / "lang" / "en.yml").is_file()


def test_init_into_a_file_is_a_sentence(kitqueue, tmp_path):
    (tmp_path / "taken").touch()
    done = kitqueue("init", "taken")
    assert (done.returncode, done.stderr.startswith("Cannot write")) == (1, True)


def test_check_lists_each_problem_as_text_and_as_json(kitqueue, tmp_path):
    (tmp_path / "config.yml").write_text("elo:\n  k-facter: 1\nlog: 3\n", encoding="utf-8")
    text, data = kitqueue("check"), kitqueue("check", "--json")
    assert (text.returncode, data.returncode) == (1, 1)
    first, _ = text.stderr.splitlines()
    assert first == "config.yml:2: elo.k-facter: there is no such key. Did you mean k-factor?"
    assert [problem["line"] for problem in json.loads(data.stdout)["problems"]] == [2, 3]


def test_the_practice_preset_is_short_and_good(kitqueue, tmp_path):
    kitqueue("init", "--preset", "practice")
    report = json.loads(kitqueue("check", "--json").stdout)
    assert (len(report["kits"]), report["warnings"]) == (24, [])
    assert len((tmp_path / "config.yml").read_text(encoding="utf-8").splitlines()) < 40


def test_check_warns_of_queues_that_look_alike(kitqueue, tmp_path):
    kits = 'kits: {a: {name: "&aSumo"}, b: {name: sumo}, c: {name: Sumo, enabled: false}}'
    (tmp_path / "config.yml").write_text(kits, encoding="utf-8")
    checked = kitqueue("check")
    assert (checked.returncode, "cannot tell a and b apart" in checked.stdout) == (0, True)
