import pytest

from daemon.config import settings_from
from daemon.config.text_files import MAX_FILE_BYTES

CLEAN = "# Kits\nkits:\n  sumo:\n    name: §aSumo\n\nelo:\n  k-factor: 20\n"


def named(name):
    return f"kits:\n  sumo:\n    name: {name}\n"


@pytest.mark.parametrize(
    "name",
    [
        "&cSumo Duel",
        "&aSumo",
        "&#ff8800Sumo",
        "&a&lSumo",
        "&c[VIP] Sumo",
        "<green>Sumo",
        "{player}",
        "{player} joined",
        "%player% joined",
        "!Boom",
        "@home",
        "no",
        "1.8",
        "010",
    ],
)
def test_unquoted_text_is_read_as_typed(load, name):
    assert load(named(name)).config.kits["sumo"].name == name


def test_a_colour_inside_braces_is_read_as_typed(load):
    kit = load("kits: {sumo: {name: &cSumo Duel, stake: 5}}").config.kits["sumo"]
    assert (kit.name, kit.stake) == ("&cSumo Duel", 5)


@pytest.mark.parametrize(
    "name",
    [
        "Hi #ff0000 there",
        "#ff0000 Sumo",
        "Arena #2",
        "[VIP] Sumo",
        "[VIP]",
        "Sumo: Duel",
        "*Sumo*",
        "*Sumo",
        "“Sumo”",
        '"Sumo" Duel',
    ],
)
def test_text_that_yaml_would_change_asks_for_quotes(problems, name):
    (problem,) = problems(named(name))
    assert problem.line == 3
    assert "quotes" in problem.fix


def test_a_placeholder_inside_brackets_is_text_unless_it_stands_alone(load):
    text = (
        "%YAML 1.1\n---\n{kits: {sumo}, season: {rewards: [{places: 1, commands: [fly {player}]}]}}"
    )
    config = load(text).config
    assert (list(config.kits), config.season.rewards[0].commands) == (["sumo"], ("fly {player}",))


def test_comments_are_still_comments(load):
    config = load(named("Sumo # the best") + "elo:  #2 of 3\n  k-factor: 20 #32 before\n").config
    assert (config.kits["sumo"].name, config.elo.k_factor) == ("Sumo", 20)


def test_kits_may_be_called_what_yaml_takes_for_other_types(load):
    kits = load("kits:\n  no:\n  Off: {}\n  1.8: {}\n  null: {}\n").config.kits
    assert list(kits) == ["no", "off", "1.8", "null"]
    assert kits["off"].name == "Off"


def test_a_key_or_section_twice_names_both_lines(problems):
    key, section = problems("elo:\n  k-factor: 1\n  k-factor: 2\nlog: {}\nelo: {}\n")
    assert "line 2 and on line 3" in key.message
    assert "line 1 and on line 5" in section.message


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\t\n").encode(),
        CLEAN.replace(": ", ":\t").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        f"---\n{CLEAN}...\n".encode(),
        f"{CLEAN}---\n".encode(),
    ],
)
def test_any_editors_file_reads_as_the_clean_one(load, content):
    assert load(content).config == load(CLEAN).config


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("log: {}\r\n# Очередь\r\n".encode("cp1251"), 2),
        ("log: {}\r\r# 排队\r".encode("gbk"), 3),
        ("# é\n".encode("utf-8-sig") + "é: 1\n".encode("cp1252"), 2),
        ("log: {}\nelo: {}".encode("utf-16")[:-1], 2),
        ("log: {}".encode("utf-16-le"), 1),
    ],
)
def test_an_encoding_that_no_mark_declares_is_refused_by_line(problems, content, line):
    for name, found in ("config.yml", problems(content)), ("ru.yml", problems(ru=content)):
        assert [(each.file.endswith(name), each.line) for each in found] == [(True, line)]
        assert "Save the file as UTF-8" in found[0].fix


@pytest.mark.parametrize("content", ["", "\n\n", "# nothing\n", "\ufeff", "---\n", "elo:\n"])
def test_an_empty_file_is_the_defaults(load, content):
    assert load(content).config == settings_from({}).config


def test_every_line_indented_with_a_tab_is_named(problems):
    found = problems("elo:\n\tk-factor: 1\n\t# fine\n  \tmodel: elo\n")
    assert [problem.line for problem in found] == [2, 4]
    assert "tab" in found[0].message


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ('log: {}\nlanguage: "en\nelo: {}\n', 2, "never closed"),
        ("log: {}\nkits: {sumo: {name: Sumo}\nelo: {}\n", 2, "brackets"),
        ("elo:\n  model: elo\n  k-factor 20\nlog: {}\n", 3, "key: value"),
        ("elo:\n    model: elo\n  k-factor: 20\n", 3, "Line the key up"),
        ("elo:\n  k-factor:20\n", 1, "space after each colon"),
        ('store:\n  url: "C:\\data\\k.db"\n', 2, "single quotes"),
        ('store:\n  url: "C:\\new\\ratings"\n', 2, "single quotes"),
        ('language: "\\UFFFFFFFF"\n', 1, "single quotes"),
        ("```yaml\nlog: {}\n", 1, "Remove this line"),
        ("log: {}\n---\nelo: {}\n", 2, "second document"),
        ("log: {}\nlanguage: e\x07n\n", 2, "U+0007"),
        ("log: {}\nlanguage: \ufdd0\n", 2, "U+FDD0"),
        ("language: >&a\n", 1, "found '&'"),
        ("- a list\n", 1, "keys and values"),
    ],
)
def test_broken_yaml_names_its_line_and_cause(problems, text, line, said):
    (problem,) = problems(text)
    assert problem.line == line
    assert said in str(problem)


def test_anchors_and_merges_work(load):
    text = "kits:\n  a: &duel\n    stake: 5\n    name: A\n  b:\n    <<: *duel\n    name: B\n"
    kit = load(text).config.kits["b"]
    assert (kit.name, kit.stake) == ("B", 5)


def test_an_accent_saved_as_its_own_character_is_composed(load):
    assert list(load("kits: {e\u0301pe\u0301e: {}}").config.kits) == ["épée"]


def test_an_emoji_in_json_escapes_is_one_character(load):
    assert load(named(r'"\ud83d\udde1"')).config.kits["sumo"].name == "🗡"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#" * (MAX_FILE_BYTES + 1), "1 MiB"),
        ("a: " + "[" * 100_000, "nested"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000)),
            "nested",
        ),
        (
            "a0: &a0 [x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 20}]\n" for n in range(10)),
            "100,000 values",
        ),
        ("a: &a [*a]\n", "refers to no"),
    ],
    ids=["size", "brackets", "alias chain", "alias fan", "alias loop"],
)
def test_size_and_nesting_are_bounded(problems, text, said):
    (problem,) = problems(text)
    assert said in problem.message
