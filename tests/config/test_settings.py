import pickle
import re
from datetime import UTC, datetime
from ipaddress import ip_network
from pathlib import Path

import pytest
from pydantic import ValidationError

from daemon.config import ConfigError, load_settings, settings_from
from daemon.config.problems import MAX_PROBLEMS

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_the_first_releases_config_opens():
    config = load_settings(FIXTURES / "v1" / "config.yml").config
    assert len(config.kits) == 11
    assert config.kits["bridge"].elo.model == "match-length"
    assert config.elo.matchmaking_max_radius == 600
    assert [rank.lowest for rank in config.ranks] == [500, 740, 980, 1220, 1460, 1700]


def test_a_kit_inherits_the_defaults_and_the_global_sections(load):
    config = load("""
        kit-defaults: {stake: 5}
        elo: {k-factor: 20, anti-boost: {same-ip: no}}
        kits:
          Sumo:
          boxing: {stake: 0, elo: {anti-boost: {recent-opponent-seconds: 9}}}
    """).config
    sumo, boxing = config.kits.values()
    assert (sumo.id, sumo.name, sumo.stake, sumo.elo) == ("sumo", "Sumo", 5, config.elo)
    assert (boxing.stake, boxing.elo.k_factor, boxing.elo.anti_boost.same_ip) == (0, 20, False)
    assert boxing.elo.anti_boost.recent_opponent_seconds == 9


@pytest.mark.parametrize(
    ("mode", "team", "players"),
    [("mmr", 1, 2), ("mmr", 3, 6), ("groups", 1, 8), ("groups", 3, 6), ("priority-score", 5, 10)],
)
def test_players_default_to_whole_sides(mode, team, players):
    config = settings_from({"kits": {"a": {"mode": mode, "team-size": team}}}).config
    assert config.kits["a"].players == players


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("010", 10),
        ('"150"', 150),
        ("0,5", 0.5),
        ("1e2", 100),
        ("+7", 7),
        ("1_000", 1000),
        (".5", 0.5),
    ],
)
def test_a_number_is_the_one_meant(load, typed, meant):
    assert load(f"elo:\n  k-factor: {typed}\n").config.elo.k_factor == meant


@pytest.mark.parametrize(
    "typed",
    ["1:30", "1,000", "1.000", "15s", "0x10", ".inf", "nan", "1e999", "true", "-1", "", "[1]"],
)
def test_a_doubtful_number_is_refused(problems, typed):
    (problem,) = problems(f"elo:\n  k-factor: {typed}\n")
    assert (problem.line, problem.key) == (2, "elo.k-factor")


@pytest.mark.parametrize("number", [float("inf"), float("nan"), 10**400, True])
def test_overrides_are_checked_too(number):
    with pytest.raises(ConfigError, match=r"elo\.k-factor"):
        settings_from({"elo": {"k-factor": number}})


def test_values_come_in_their_useful_types(load):
    config = load("""
        elo: {anti-boost: {exempt-ips: [10.1.2.3/8, "::ffff:1.2.3.4"]}}
        season: {rotate-at: 2027-03-01 18:00, notice-minutes: 5}
        queue: {hotbar-item: "minecraft:COMPASS"}
        kit-defaults: {mode: Priority_Score}
        ranks: [{name: Wood, from: 0, colour: gold}]
    """).config
    assert config.elo.anti_boost.exempt_ips == (ip_network("10.0.0.0/8"), ip_network("1.2.3.4"))
    assert config.season.rotate_at == datetime(2027, 3, 1, 18, tzinfo=UTC)
    assert config.season.notice_minutes == (5,)
    assert (config.queue.hotbar_item, config.ranks[0].colour) == ("compass", "<gold>")
    assert config.kits["sumo"].mode == "priority-score"


@pytest.mark.parametrize(
    ("text", "key", "said"),
    [
        ("elo: {matchmaking-base-radius: -1}", "elo.matchmaking-base-radius", "from 0"),
        ("elo: {matchmaking-max-radius: 100}", "elo.matchmaking-max-radius", "under"),
        ("elo: {matchmaking-base-radius: 700}", "elo.matchmaking-base-radius", "under"),
        (
            "elo: {matchmaking-expand-interval-seconds: 0}",
            "elo.matchmaking-expand-interval-seconds",
            "from 1",
        ),
        ("elo: {k-facter: 1}", "elo.k-facter", "Did you mean k-factor?"),
        ("elo: {k_factor: 1}", "elo.k_factor", "Did you mean k-factor?"),
        ("elo: {model: eloo}", "elo.model", "Did you mean elo?"),
        ("elo: 5", "elo", "keys and values"),
        ("elo.k-factor: 1", "elo.k-factor", "under `elo:`"),
        ("same-ip: true", "same-ip", "`elo:` and then `anti-boost:`"),
        ("kit-defaults: {ratd: true}", "kit-defaults.ratd", "Did you mean rated?"),
        ("kits: {a: {k-factor: 1}}", "kits.a.k-factor", "under `elo:`"),
        (
            "kits: {a: {elo: {matchmaking-base-radius: 700}}}",
            "kits.a.elo.matchmaking-base-radius",
            "under",
        ),
        ("kits: {a: {players: 3, team-size: 2}}", "kits.a.players", "multiple of 2"),
        ("kits: {a: {players: 2, team-size: 2}}", "kits.a.players", "from 4"),
        ("kits: {a: {players: 129}}", "kits.a.players", "to 128"),
        ("kits: {a: {stake: 1.5}}", "kits.a.stake", "whole"),
        ("kits: {a: {id: b}}", "kits.a.id", "its key"),
        ("kits: {a: {name: '&a'}}", "kits.a.name", "only colour"),
        ("kits: {a: Sumo}", "kits.a", "keys and values"),
        ("kits: {Why: {}}", "kits.Why", "already a command"),
        ("kits: {no debuff: {}}", "kits.no debuff", "one word"),
        ("kits: {a: {}, A: {}}", "kits.A", "twice"),
        ("kits: [a, b]", "kits", "not a list"),
        ("kits:", "kits", "0 kits"),
        ("groups: {skill-levels: [0, 900, 800]}", "groups.skill-levels", "lowest up"),
        ("ranks: [{name: A, from: 5}, {name: B, from: 5}]", "ranks", "lowest up"),
        ("ranks: [{name: A}]", "ranks", "from is missing"),
        ("ranks: [{name: A, from: 0, color: red}]", "ranks.color", "Did you mean colour?"),
        ("ranks: [{name: A, from: 0, divisions: 2}]", "ranks", "top rank"),
        ("season: {rotate-at: 01/02/2027}", "season.rotate-at", "year first"),
        ("season: {every-days: 30}", "season.every-days", "rotate-at"),
        ("elo: {anti-boost: {exempt-ips: [1.2.3]}}", "elo.anti-boost.exempt-ips", "CIDR"),
        ("bridge: {secret-file: }", "bridge.secret-file", "no game server"),
        ("bridge: {host: 'localhost:7477'}", "bridge.host", "not a host"),
        ("bridge: {tls-key: key.pem}", "bridge.tls-key", "tls-certificate"),
        ("bridge: {port: 7478}", "bridge.port", "the same"),
        (
            "bridge: {servers: {a: {secret-file: s, scopes: [coin]}}}",
            "bridge.servers.a.scopes",
            "coins?",
        ),
        ("http: {read-token-file: data/admin.token}", "http.read-token-file", "its own file"),
        ("store: {url: 'mysql://db/x'}", "store.url", "postgresql://"),
        ("webhooks: [{url: example.com}]", "webhooks.url", "https://"),
        ("language: xx", "language", "no lang file"),
    ],
)
def test_a_fault_is_reported_once_on_the_owners_line(problems, tmp_path, text, key, said):
    (problem,) = problems(f"# first\n{text}\n")
    assert (problem.file, problem.line, problem.key) == (str(tmp_path / "config.yml"), 2, key)
    assert said in str(problem)


def test_every_problem_is_listed_in_order(problems):
    found = problems(
        "elo:\n  k: 1\n  matchmaking-max-radius: 1\n  k: 2\nlog:\n  level: loud\n", de="nonsense: x"
    )
    assert [(Path(problem.file).name, problem.line) for problem in found] == [
        ("config.yml", 2),
        ("config.yml", 3),
        ("config.yml", 4),
        ("config.yml", 6),
        ("de.yml", 1),
    ]


def test_kits_and_problems_are_bounded():
    with pytest.raises(ConfigError, match="501 kits"):
        settings_from({"kits": {f"k{n}": {} for n in range(501)}})
    with pytest.raises(ConfigError, match="And 5 more") as caught:
        settings_from({f"k{n}": 1 for n in range(MAX_PROBLEMS + 5)})
    assert len(caught.value.problems) == MAX_PROBLEMS


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(ConfigError, match="no such file"):
        load_settings(tmp_path / "config.yml")
    with pytest.raises(ConfigError, match="a folder"):
        load_settings(tmp_path)


def test_with_no_path_the_current_folder_decides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    defaults = load_settings(None)
    assert (defaults.path, defaults.resolve("data/x")) == (None, Path.cwd() / "data" / "x")
    Path("config.yml").write_text("elo: {k-factor: 9}", encoding="utf-8")
    found = load_settings(None)
    assert (found.path, found.config.elo.k_factor) == (Path.cwd() / "config.yml", 9)


def test_overrides_reach_the_kits_of_their_base_and_leave_it_alone(load, tmp_path):
    base = load("kits: {a: {stake: 5}}")
    changed = settings_from({"elo": {"k-factor": 9}}, base)
    assert (changed.config.kits["a"].stake, changed.config.kits["a"].elo.k_factor) == (5, 9)
    assert changed.resolve("x") == tmp_path / "x"
    assert base.config.kits["a"].elo.k_factor == 32


def test_settings_are_frozen_and_can_go_to_another_process():
    settings = settings_from({})
    with pytest.raises(ValidationError):
        settings.config.elo.k_factor = 1
    assert pickle.loads(pickle.dumps(settings)).config == settings.config


@pytest.mark.parametrize("here", [(), ("kits", "sumo"), ("queue-types", "ranked"), ("season",)])
@pytest.mark.parametrize(
    ("key", "value"),
    [("max-kits", 3), ("k-factor", 20), ("same-ip", False), ("global", "total"), ("stake", 5)],
)
def test_the_advice_for_a_key_in_the_wrong_place_works_when_followed(here, key, value):
    def written_at(path):
        section = config = {"kits": {"sumo": {}}, "queue-types": {"ranked": {}}}
        for step in path:
            section = section.setdefault(step, {})
        section[key] = value
        return config

    try:
        settings_from(written_at(here))
    except ConfigError as error:
        [problem] = error.problems
        parents = re.findall(r"`([\w-]+):`", problem.fix)[1:]
        settings_from(written_at(parents if "top-level" in problem.fix else [*here, *parents]))
    else:
        assert key == "stake"
