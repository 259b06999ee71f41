import re

import pytest
import typer

from daemon.cli.main import build_app


def paths(command, path=()):
    yield path
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from paths(subcommand, (*path, name))


@pytest.fixture(scope="module")
def root():
    return typer.main.get_command(build_app())


@pytest.fixture
def help_of(root, capsys):
    def read(*path):
        root.main([*path, "--help"], "kitqueue", standalone_mode=False)
        return " ".join(re.sub(r"\x1b\[[\d;]*m", "", capsys.readouterr().out).split())

    return read


def test_every_command_has_an_example_of_itself(root, help_of):
    for path in filter(None, paths(root)):
        assert re.search(f"Examples?: kitqueue {' '.join(path)}", help_of(*path)), path


def test_an_option_says_what_to_type_after_it(help_of):
    page = help_of("matches")
    assert "--limit N " in page
    assert "--state <running|unfinished|closed> " in page


def test_the_first_commands_come_first(help_of):
    assert re.search(r"Run \W+ run Serve", help_of())
    panels = re.findall(r"╭─ (\w+)", help_of())
    assert panels == ["Options", "Run", "Operate", "Staff", "Ratings", "Data", "Lab"]
