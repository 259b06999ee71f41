import pytest

from daemon.config import ConfigError, settings_from
from daemon.lab.replay.scenario import load_scenario


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, base=None):
        (tmp_path / "s.yml").write_text(text, encoding="utf-8")
        return load_scenario(tmp_path / "s.yml", base)

    return write_and_load


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("{at: 1, player: ann, type: /q}", "Did you mean Ann?"),
        ("{at: 1, winner: Zed}", 'no player "Zed"'),
        ("{at: 1, interrupt: Ann, health: {Zed: 1}}", 'no player "Zed"'),
        ("{at: 1, interrupt: Ann, chance: 75}", "from 0 to 1"),
        ("{at: 1, player: Ann, tpye: /q}", "Did you mean type?"),
        ("{at: 1, player: Ann, state: ofline}", "Did you mean offline?"),
        ("{at: 1, player: Ann}", "does nothing"),
        ("{at: 1, type: /q}", "type needs a player"),
        ("{at: 1, winner: Ann, chance: 1}", "winner takes no chance"),
        ("{at: 1, winner: Ann, admin: lock}", "winner and admin"),
        ("{at: 1, admin: lock, kit: sumoo}", "Did you mean sumo?"),
        ("{at: 1, admin: drain}", "drain needs a server"),
        ("{at: 1, server: eu, load: 1}", 'no server "eu"'),
        ("{at: 1, reload: {elo: {k-factor: -1}}}", "out of range"),
        ("{at: -1, admin: lock}", "out of range"),
        ("{admin: lock}", "at is missing"),
    ],
)
def test_a_faulty_step_names_its_line(load, step, said):
    with pytest.raises(ConfigError) as caught:
        load(f"players: {{Ann: }}\nsteps:\n  - {{at: 0, admin: unlock}}\n  - {step}\n")
    (problem,) = caught.value.problems
    assert problem.line == 4
    assert said in str(problem)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "it is empty"),
        ("players: {}\nconfig: {elo: {k-facter: 1}}", "s.yml:2: config.elo.k-facter"),
        ("players:\n  Ann: {ratng: 1}", "Did you mean rating?"),
        ("players:\n  Ann: {ratings: {sumoo: 1}}", "s.yml:2: players.Ann.ratings.sumoo"),
        ("players:\n  Ann: {ping: {eu: 1}}", "no server"),
    ],
)
def test_a_faulty_file_is_refused(load, text, said):
    with pytest.raises(ConfigError) as caught:
        load(text)
    assert said in str(caught.value)


def test_steps_run_by_time_and_then_as_written(load):
    steps = "[{at: 5, admin: unlock}, {at: 1, admin: rotate-season}, {at: 5, admin: lock}]"
    scenario = load(f"players: {{}}\nsteps: {steps}")
    assert [cue.step.admin for cue in scenario.cues] == ["rotate-season", "unlock", "lock"]
    assert scenario.until == 15


def test_its_config_is_laid_over_the_owners(load):
    owners = settings_from({"kits": {"mine": {}}, "elo": {"k-factor": 5, "starting-rating": 7}})
    elo = load("players: {}\nconfig: {elo: {k-factor: 9}}", owners).settings.config.kits["mine"].elo
    assert (elo.k_factor, elo.starting_rating) == (9, 7)
