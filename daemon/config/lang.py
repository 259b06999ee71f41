"""Renders each text for a player, in their language and in colours that their client can show."""

import re
from collections.abc import Mapping

from daemon.config.colours import parse_markup
from daemon.config.lang_files import ENGLISH, Texts
from daemon.config.styled import RESET, Styled, Template, compile_template, inert

MAX_LOCALES = 1024
"""At most this many spellings of a locale are cached, since clients can send any number."""
MAX_PAINTED = 4096
_COMMAND = re.compile(r"(?<=/)(?<![</]/)[a-z]+\b")


class Voice:
    """A voice renders the texts of one language in one colour profile."""

    def __init__(self, language: str, rgb: bool, texts: Mapping[str, str]) -> None:
        self.key = f"{language}/{'rgb' if rgb else 'legacy'}"
        self.language = language
        self.rgb = rgb
        self._texts = texts
        self._templates: dict[str, Template] = {}
        self._painted: dict[str, Styled] = {}

    def say(self, key: str, /, **values: object) -> Styled:
        """Renders a lang key's text. A Styled value keeps its colours, and any other is escaped.

        A value may also be a function, which is given this voice and returns the value.
        """
        return Styled(self.render(key, values))

    def render(self, key: str, values: Mapping[str, object]) -> str:
        """Does what `say` does, for a finished text that goes into no other."""
        text, slots = self._templates.get(key) or self._compile(key)
        for name, style, tail, restyled_tail in slots:
            value = values[name]
            if callable(value):
                value = value(self)
            if type(value) is not Styled:
                text = f"{text}{inert(value)}{tail}"
            elif "§" in value:
                text = f"{text}{value.replace(RESET, style)}{restyled_tail}"
            else:
                text = f"{text}{value}{tail}"
        return text

    def paint(self, owner_text: str) -> Styled:
        """Renders the owner's markup, as in a kit's name. Never pass it what a player typed."""
        painted = self._painted.get(owner_text)
        if painted is None:
            if len(self._painted) >= MAX_PAINTED:
                self._painted.clear()
            painted = Styled(compile_template(parse_markup(owner_text), self.rgb).head)
            self._painted[owner_text] = painted
        return painted

    def _compile(self, key: str) -> Template:
        template = compile_template(parse_markup(self._texts[key], slots=True), self.rgb)
        self._templates[key] = template
        return template


class Lang:
    def __init__(self, texts: Texts, language: str, renamed: Mapping[str, str] = {}) -> None:
        """`renamed` has the owner's names for commands, which every text then uses."""
        self.texts = texts
        self._renamed = renamed
        self._owners = language_code(language, texts) or ENGLISH
        self._voices: dict[tuple[str, bool], Voice] = {}
        self._by_locale: dict[tuple[str, bool], Voice] = {}

    def voice(self, locale: str, rgb: bool) -> Voice:
        """Returns the same object for all locales that resolve to one language."""
        voice = self._by_locale.get((locale, rgb))
        if voice is None:
            if len(self._by_locale) >= MAX_LOCALES:
                self._by_locale.clear()
            language = language_code(locale, self.texts) or self._owners
            if (language, rgb) not in self._voices:
                self._voices[language, rgb] = Voice(language, rgb, self._complete(language))
            voice = self._by_locale[locale, rgb] = self._voices[language, rgb]
        return voice

    def _complete(self, language: str) -> dict[str, str]:
        texts: dict[str, str] = {}
        for code in (ENGLISH, _general(self._owners), self._owners, _general(language), language):
            texts |= self.texts.get(code, {})
        return {key: self.with_owners_commands(text) for key, text in texts.items()}

    def with_owners_commands(self, text: str) -> str:
        if not self._renamed:
            return text
        return _COMMAND.sub(lambda found: self._renamed.get(found[0], found[0]), text)


def language_code(locale: str, texts: Texts) -> str | None:
    """Picks the lang file for a locale: pt-BR gets pt_br if there is one, and otherwise pt."""
    code = locale.lower().replace("-", "_")
    return next((each for each in (code, _general(code)) if each in texts), None)


def _general(code: str) -> str:
    return code.partition("_")[0]
