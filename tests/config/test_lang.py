import json
import re

import pytest

from daemon.config import plain, settings_from
from daemon.config.lang import MAX_LOCALES
from daemon.config.lang_files import placeholders, shipped_languages
from daemon.config.shipped_files import SHIPPED_LANG

SHIPPED = shipped_languages()
TRANSLATIONS = sorted(set(SHIPPED) - {"en"})


def said(settings, locale, key="queue.left-all", **values):
    return plain(settings.lang.voice(locale, True).say(key, **values))


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_a_translation_has_the_keys_placeholders_and_commands_of_english(code):
    def parts(texts):
        commands = re.compile(r"(?:^|[ ]|&.)(/[a-z]+)")
        return {key: (placeholders(it), sorted(commands.findall(it))) for key, it in texts.items()}

    assert parts(SHIPPED[code]) == parts(SHIPPED["en"])
    assert "model-translated" in (SHIPPED_LANG / f"{code}.yml").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", sorted(SHIPPED))
def test_a_shipped_file_passes_the_checks_that_an_edited_copy_meets(load, code):
    edited = (SHIPPED_LANG / f"{code}.yml").read_bytes() + b"# edited\n"
    assert load(**{code: edited}).lang.texts[code] == SHIPPED[code]


def test_a_locale_falls_to_its_language_and_then_to_the_owners():
    lang = settings_from({"language": "DE"}).lang
    keys = [lang.voice(locale, True).key for locale in ("pt_br", "es-MX", "en_us", "ja_jp", "")]
    assert keys == ["pt/rgb", "es/rgb", "en/rgb", "de/rgb", "de/rgb"]


def test_one_voice_serves_a_language_however_many_locales_come():
    lang = settings_from({}).lang
    voice = lang.voice("en_us", False)
    assert all(lang.voice(f"x{n}", False) is voice for n in range(2 * MAX_LOCALES))
    assert len(lang._by_locale) <= MAX_LOCALES
    assert lang.voice("en_us", True) is not voice


def test_a_missing_key_falls_to_the_language_the_owners_and_then_english(load):
    settings = load(
        "language: nl",
        nl="queue: {left-all: nl, not-in-any: nl, in-match: nl}",
        fr="queue: {left-all: fr, not-in-any: fr}",
        fr_ca="queue: {left-all: fr_ca}",
    )
    keys = ("queue.left-all", "queue.not-in-any", "queue.in-match", "match.found")
    assert [said(settings, "fr_ca", key) for key in keys] == ["fr_ca", "fr", "nl", "Match found!"]


def test_an_owners_partial_file_keeps_the_rest_of_the_shipped_one(load):
    settings = load(de="queue.left-all: Tschüss")
    assert said(settings, "de_de") == "Tschüss"
    assert said(settings, "de_de", "match.found") == "Match gefunden!"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("&aJoined {kit}", "Joined Sumo"),
        ("{kit}", "Sumo"),
        ("%kit% joined", "Sumo joined"),
        ("no placeholder", "no placeholder"),
        ("", ""),
        ('""', ""),
        ("\n    - one\n    -\n    - {kit}", "one\n\nSumo"),
        ("|\n    one\n    {kit}\n", "one\nSumo"),
    ],
)
def test_a_text_is_read_as_an_owner_would_mean_it(load, written, shown):
    assert said(load(en=f"queue:\n  joined: {written}"), "en", "queue.joined", kit="Sumo") == shown


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("queue: {joined: '{kti}'}", "{kti} is not a placeholder here. Did you mean {kit}?"),
        ("queue: {joined: '%player_name%'}", "Use one of: {kit}."),
        ("queue: {left-all: '{kit}'}", "Remove it."),
        ("queue: {joind: x}", "Did you mean queue.joined?"),
        ("queue: {joined: {kit}}", "quotes"),
        ("queue: {joined: [a: b]}", "quotes"),
        ("queue: hello", "keys and values"),
        ("{queue: {joined: a}, queue.joined: b}", "twice"),
        (f"queue: {{joined: {'x' * 2001}}}", "2000 characters"),
        (f"queue: {{joined: <rainbow>{'x' * 400}}}", "too long to send"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_in_a_lang_file_has_its_line_and_fix(problems, text, words):
    (problem,) = problems(en=f"# mine\n{text}")
    assert (problem.file[-6:], problem.line) == ("en.yml", 2)
    assert words in str(problem)


def test_a_file_that_no_player_could_get_is_a_problem(problems):
    (problem,) = problems(**{"en - Copy": ""})
    assert "not a language code" in problem.message


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("Waiting in <kit>", "Write {kit}."),
        ("Try /queue <KIT>", "Write {kit}."),
        ("<player> waits", "Use one of: {kit}."),
        ("Try /queue\n<player> waits", "Use one of: {kit}."),
        ("<gren>Waiting", "Did you mean <green>?"),
        ("<click:run_command:/queue sumo>Again", "cannot have a click"),
        ("<hover:show_text:'<red>Luck: none'>Waiting", "cannot have a click"),
        ("<hover:show_text:It's time>Waiting, it's said", "cannot have a click"),
        ("[Leave](run_command=/leave)", "cannot have a click"),
        ("<GRADIENT:FF8800>Waiting", "Write a gradient"),
        ("{#ff8800>}Waiting", "Write a gradient"),
        ("<SOLID:FF8800>Waiting", "Write a colour"),
        ("#ff8800Waiting", "Write a colour"),
        ("&#f80 Waiting", "Write a colour"),
        ("<font:uniform>Waiting", "Remove it."),
        ("Waiting</center>", "Remove it."),
        (r"\u00a7aWaiting", "double quotes"),
        ("In {{kit}}", "like {kit}"),
        ("In { kit }", "like {kit}"),
        ("In %s", "like {kit}"),
        ("%math_1+1%", "like {kit}"),
        ('{"text":"Waiting"}', "like {kit}"),
    ],
)
def test_markup_that_would_show_raw_is_refused_by_line(problems, text, fix):
    (problem,) = problems(en=f"queue:\n  joined: {json.dumps(text)}")
    assert (problem.line, fix in problem.fix) == (2, True), problem


@pytest.mark.parametrize(
    "text", ["/party invite <joueur>", "<3 >> 50% <-> #1 [x] (y) R & D {}", r"\<kit> \#ff8800"]
)
def test_text_that_only_resembles_markup_is_shown(load, text):
    assert said(load(en=f"queue.left-all: '{text}'"), "en") == text.replace("\\", "")


def test_a_name_in_the_config_meets_the_same_check(load, problems):
    (problem,) = problems("kits:\n  sumo: {name: '<hover:show_text:Push>Sumo'}")
    assert (problem.line, "hover" in problem.fix) == (2, True)
    assert load("kits: {sumo: {name: <VIP> Sumo}}").config.kits["sumo"].name == "<VIP> Sumo"
