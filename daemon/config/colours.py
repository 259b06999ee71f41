"""Parses owners' colour markup (`&a`, `§a`, `&#RRGGBB`, MiniMessage tags) into styled text."""

import colorsys
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

PALETTE = {
    "0": ("black", 0x000000),
    "1": ("dark_blue", 0x0000AA),
    "2": ("dark_green", 0x00AA00),
    "3": ("dark_aqua", 0x00AAAA),
    "4": ("dark_red", 0xAA0000),
    "5": ("dark_purple", 0xAA00AA),
    "6": ("gold", 0xFFAA00),
    "7": ("gray", 0xAAAAAA),
    "8": ("dark_gray", 0x555555),
    "9": ("blue", 0x5555FF),
    "a": ("green", 0x55FF55),
    "b": ("aqua", 0x55FFFF),
    "c": ("red", 0xFF5555),
    "d": ("light_purple", 0xFF55FF),
    "e": ("yellow", 0xFFFF55),
    "f": ("white", 0xFFFFFF),
}
_NAMED = dict(PALETTE.values()) | {"grey": 0xAAAAAA, "dark_grey": 0x555555}
_LEGACY_CODES = {rgb: code for code, (_, rgb) in PALETTE.items()}
_DECORATIONS = {
    **dict.fromkeys(("obfuscated", "obf"), "k"),
    **dict.fromkeys(("bold", "b"), "l"),
    **dict.fromkeys(("strikethrough", "st"), "m"),
    **dict.fromkeys(("underlined", "u"), "n"),
    **dict.fromkeys(("italic", "i", "em"), "o"),
}
_COLOUR_TAGS = ("color", "colour", "c")
TAGS = (*_NAMED, *_DECORATIONS, *_COLOUR_TAGS, "gradient", "rainbow", "reset", "newline", "br")
_TOKEN = re.compile(
    r"""\\(?P<escaped>[&<{%\#\\])
      | (?P<newline>\\(?-i:n))
      | [&§]\#(?P<hex>[0-9a-f]{6})
      | &?\{\#(?P<braced_hex>[0-9a-f]{6})\}
      | [&§]x(?P<spread_hex>(?:[&§][0-9a-f]){6})
      | [&§](?P<code>[0-9a-fk-or])
      | <(?P<tag>[/!]?[a-z_\#][\w\#.-]*(?::(?:'[^']*'|"[^"]*"|[^<>:]*))*+(?:\ ?/)?)>
      | \{(?P<slot>[\w-]+)\}
      | %(?P<percent_slot>[a-z_][\w-]*)%
      | (?P<foreign>                                    # Other plugins' markup, kept as text:
            [&§]\#\w+ | \#[0-9a-f]{6} | [&§]x(?=[&§])   # colours
          | \{\ *[\#\w][^{}\s]*\ *\} | \{\{[\w-]+\}\}   # placeholders and colours in braces
          | %[a-z]+_[^\s%]+% | %(?:\d\$)?[sd]\b         # PlaceholderAPI and String.format
          | \{\ *"\w+"\ *: | \]\((?:https?:|/|\w+=)     # JSON and MineDown
          | \\u[0-9a-f]{4} | </>
        )
      | (?P<character>.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)


class Style(NamedTuple):
    colour: int | None = None
    decorations: frozenset[str] = frozenset()


class Piece(NamedTuple):
    """A piece is one character or, with `is_slot`, the name of a placeholder."""

    text: str
    style: Style
    is_slot: bool = False


@dataclass(eq=False)
class _Blend:
    """A gradient through `stops`, or else a rainbow. It is coloured once its length is known."""

    stops: list[int]
    backwards: bool = False
    covers: list[int] = field(default_factory=list)

    def colour(self, index: int) -> int:
        index = len(self.covers) - 1 - index if self.backwards else index
        if not self.stops:
            wheel = colorsys.hsv_to_rgb(index / len(self.covers), 1, 1)
            return int.from_bytes(bytes(round(255 * part) for part in wheel))
        position = index / max(1, len(self.covers) - 1) * (len(self.stops) - 1)
        stop = min(int(position), len(self.stops) - 2)
        ends = zip(self.stops[stop].to_bytes(3), self.stops[stop + 1].to_bytes(3), strict=True)
        return int.from_bytes(bytes(round(a + (b - a) * (position - stop)) for a, b in ends))


class _Pen(NamedTuple):
    colour: int | _Blend | None = None
    decorations: frozenset[str] = frozenset()


class _Markup:
    def __init__(self) -> None:
        self._pieces: list[Piece] = []
        self._pen = _Pen()
        self._open: list[tuple[str, _Pen]] = []
        """This holds each open tag, with the style to go back to when it closes."""
        self._blends: list[_Blend] = []
        self.unread: list[tuple[str, str]] = []

    def read(self, text: str, slots: bool) -> list[Piece]:
        for token in _TOKEN.finditer(text):
            kind = str(token.lastgroup)
            found = token[kind]
            if kind.endswith("hex"):
                self._pen = _Pen(int(re.sub("[&§]", "", found), 16))
            elif kind == "code":
                self._code(found.lower())
            elif kind == "newline":
                self._add("\n")
            elif kind.endswith("slot") and slots:
                self._add(found, is_slot=True)
            elif kind != "tag" or not self._tag(found.lower()):
                if kind in ("tag", "foreign"):
                    self.unread.append((token[0], "".join(piece.text for piece in self._pieces)))
                for character in found if kind == "escaped" else token[0].replace("§", ""):
                    self._add(character)
        for blend in self._blends:
            for index, at in enumerate(blend.covers):
                piece = self._pieces[at]
                style = Style(blend.colour(index), piece.style.decorations)
                self._pieces[at] = piece._replace(style=style)
        return self._pieces

    def _add(self, text: str, is_slot: bool = False) -> None:
        colour, decorations = self._pen
        if isinstance(colour, _Blend):
            colour.covers.append(len(self._pieces))
            colour = None
        self._pieces.append(Piece(text, Style(colour, decorations), is_slot))

    def _code(self, code: str) -> None:
        # As in the game, a colour code ends the decorations, and a colour tag does not.
        if code in PALETTE:
            self._pen = _Pen(PALETTE[code][1])
        elif code == "r":
            self._pen = _Pen()
        else:
            self._pen = self._pen._replace(decorations=self._pen.decorations | {code})

    def _tag(self, tag: str) -> bool:
        """Applies a tag. Returns False for one that is not known."""
        tag = re.sub("['\"]", "", tag).rstrip("/ ")
        name, *arguments = tag.lstrip("/!").split(":")
        family = _family(name)
        if tag in ("newline", "br"):
            self._add("\n")
        elif tag == "reset":
            self._pen, self._open = _Pen(), []
        elif tag.startswith("/") and family:
            self._close(family)
        elif family and (pen := self._opened(name, arguments, negated=tag.startswith("!"))):
            self._open.append((family, self._pen))
            self._pen = pen
        else:
            return False
        return True

    def _close(self, family: str) -> None:
        for depth in reversed(range(len(self._open))):
            if self._open[depth][0] == family:
                self._pen = self._open[depth][1]
                del self._open[depth:]
                return

    def _opened(self, name: str, arguments: list[str], negated: bool) -> _Pen | None:
        colour, decorations = self._pen
        if name in _DECORATIONS:
            code = {_DECORATIONS[name]}
            is_off = negated or arguments == ["false"]
            return _Pen(colour, decorations - code if is_off else decorations | code)
        if name == "rainbow":
            colour = _Blend([], backwards=bool(arguments) and arguments[0].startswith("!"))
        elif name == "gradient":
            # A number among the arguments is MiniMessage's phase, which only animation needs.
            stops = [_colour(word) for word in arguments if not re.fullmatch(r"[-\d.]+", word)]
            if None in stops or len(stops) == 1:
                return None
            colour = _Blend([stop for stop in stops if stop is not None] or [0xFFFFFF, 0x000000])
        else:
            colour = _colour(":".join(arguments) if name in _COLOUR_TAGS else name)
        if isinstance(colour, _Blend):
            self._blends.append(colour)
        return None if colour is None else _Pen(colour, decorations)


def _family(name: str) -> str | None:
    """Returns what a closing tag must have in common with the tag that it closes."""
    if name in _COLOUR_TAGS or _colour(name) is not None:
        return "colour"
    return name if name in ("gradient", "rainbow") else _DECORATIONS.get(name)


def _colour(word: str) -> int | None:
    return int(word[1:], 16) if re.fullmatch("#[0-9a-f]{6}", word) else _NAMED.get(word)


def parse_markup(text: str, *, slots: bool = False) -> list[Piece]:
    """Parses any text without failing. With `slots`, `{name}` and `%name%` are placeholders."""
    return _Markup().read(text, slots)


def unread_markup(text: str) -> list[tuple[str, str]]:
    """Finds what looks like markup but would be shown as written, with the text before each."""
    markup = _Markup()
    markup.read(text, slots=False)
    return markup.unread


@lru_cache(maxsize=4096)
def owner_plain(text: str) -> str:
    """Removes the colours from text that the owner wrote, such as a kit's name."""
    return "".join(piece.text for piece in parse_markup(text))


def colour_code(colour: int, rgb: bool) -> str:
    if colour in _LEGACY_CODES:
        return f"§{_LEGACY_CODES[colour]}"
    if rgb:
        return "§x" + "".join(f"§{digit}" for digit in f"{colour:06x}")

    def distance(other: int) -> int:
        return sum((a - b) ** 2 for a, b in zip(colour.to_bytes(3), other.to_bytes(3), strict=True))

    return f"§{_LEGACY_CODES[min(_LEGACY_CODES, key=distance)]}"
