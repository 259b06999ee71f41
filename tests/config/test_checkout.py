"""An owner who runs a checkout edits the very files that hold the defaults."""

import shutil

import pytest

from daemon.config import ConfigError, lang_files, load_settings, plain, settings, settings_from


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    root = tmp_path.resolve()
    shutil.copytree(lang_files.SHIPPED_LANG, root / "lang")
    shutil.copy(settings.SHIPPED_CONFIG, root)
    monkeypatch.setattr(settings, "INSTALLED_CONFIG", settings.SHIPPED_CONFIG)
    monkeypatch.setattr(settings, "SHIPPED_CONFIG", root / "config.yml")
    monkeypatch.setattr(lang_files, "SHIPPED_LANG", root / "lang")
    caches = (settings._shipped_tree, settings._installed_tree, lang_files.shipped_languages)
    for cached in caches:
        cached.cache_clear()
    yield root
    for cached in caches:
        cached.cache_clear()


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_removed_key_keeps_its_default(checkout):
    (checkout / "config.yml").write_text("kits: {mine: {}}", encoding="utf-8")
    for config in (load_settings(checkout / "config.yml").config, settings_from({}).config):
        assert (list(config.kits), config.elo.k_factor) == (["mine"], 32)


def test_a_reload_sees_an_edited_text(checkout):
    load_settings(checkout / "config.yml")
    edit(checkout / "lang" / "en.yml", "Match found!", "Found one!")
    voice = load_settings(checkout / "config.yml").lang.voice("en", True)
    assert plain(voice.say("match.found")) == "Found one!"


def test_english_may_drop_a_placeholder_that_the_translations_keep(checkout):
    edit(checkout / "lang" / "en.yml", "{clock}", "")
    assert "{clock}" in load_settings(checkout / "config.yml").lang.texts["de"]["bar.queued"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("{clock}", "{clok}", "Did you mean {clock}?"),
        ("  any-rank:", "  any-rnk:", "bar.any-rank is missing"),
    ],
)
def test_the_english_file_is_still_checked(checkout, old, new, said):
    edit(checkout / "lang" / "en.yml", old, new)
    with pytest.raises(ConfigError) as caught:
        load_settings(checkout / "config.yml")
    assert said in str(caught.value)


def test_one_section_loads_despite_a_mistake_in_another(checkout):
    (checkout / "config.yml").write_text("elo: {k-factr: 8}\nhttp: {port: 81}", encoding="utf-8")
    http, directory = settings.load_http(checkout / "config.yml")
    assert (http.port, directory) == (81, checkout)
