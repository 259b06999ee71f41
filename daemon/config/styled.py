"""Holds rendered text in the wire's § format, and the templates that produce it."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from daemon.config.colours import PALETTE, Piece, Style, colour_code

if TYPE_CHECKING:
    from rich.text import Text

RESET = "§r"
_CODE = re.compile("(§x(?:§[0-9a-f]){6}|§.?)", re.DOTALL)
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_RICH_DECORATIONS = {"k": "blink", "l": "bold", "m": "strike", "n": "underline", "o": "italic"}


class Styled(str):
    """This is text that is already rendered. A template inserts it as it is, with its colours."""

    __slots__ = ()

    def join(self, parts: Iterable[object], /) -> "Styled":
        """Joins as `str` does, but stays Styled, and no part's style runs into the next."""
        texts = [part if type(part) is Styled else inert(part) for part in parts]
        if len(texts) == 1:
            return Styled(texts[0])
        separator = self + RESET if "§" in self else str(self)
        closed = [text + RESET if "§" in text else text for text in texts[:-1]]
        return Styled(separator.join(closed + texts[-1:]))


def inert(value: object) -> str:
    """Turns a value into text that can neither change the style nor begin a new line."""
    text = str(value).replace("§", "")
    return text if text.isprintable() else _UNSAFE.sub(" ", text)


def plain(text: str) -> str:
    """Removes the § codes from rendered text."""
    return _CODE.sub("", text)


def to_rich(text: str) -> "Text":
    """Converts rendered text for display in a terminal."""
    from rich.text import Text

    shown = Text()
    style: list[str] = []
    for index, part in enumerate(_CODE.split(text)):
        code = part[1:2]
        if index % 2 == 0:
            shown.append(part, " ".join(style))
        elif code == "x" and len(part) > 2:
            style = [f"#{part[3::2]}"]
        elif code in PALETTE:
            style = [f"#{PALETTE[code][1]:06x}"]
        elif code in _RICH_DECORATIONS:
            style.append(_RICH_DECORATIONS[code])
        elif code == "r":
            style = []
    return shown


class Slot(NamedTuple):
    name: str
    style: str
    """These codes restore the style that surrounds the slot."""
    tail: str
    """This is the text from here up to the next slot."""
    restyled_tail: str
    """This replaces `tail` after a value that changed the style."""


class Template(NamedTuple):
    head: str
    slots: tuple[Slot, ...]


def compile_template(pieces: list[Piece], rgb: bool) -> Template:
    cuts = [index for index, piece in enumerate(pieces) if piece.is_slot]
    # Each stretch ends with the next slot, since that slot's style must be in force before it.
    ends = [cut + 1 for cut in cuts] + [len(pieces)]
    slots = []
    for cut, end in zip(cuts, ends[1:], strict=True):
        name, style, _ = pieces[cut]
        stretch = pieces[cut + 1 : end]
        tails = _render(stretch, style, rgb), _render(stretch, None, rgb)
        slots.append(Slot(name, _change(None, style, rgb), *tails))
    return Template(_render(pieces[: ends[0]], Style(), rgb), tuple(slots))


def _render(pieces: list[Piece], current: Style | None, rgb: bool) -> str:
    parts = []
    for text, style, is_slot in pieces:
        if text == "\n":
            # Each line is sent alone, so it states its own style; whole, it must not inherit one.
            parts.append("\n" if current == Style() else f"{RESET}\n")
            current = Style()
            continue
        if style != current:
            parts.append(_change(current, style, rgb))
            current = style
        if not is_slot:
            parts.append(text)
    return "".join(parts)


def _change(old: Style | None, new: Style, rgb: bool) -> str:
    """Returns the shortest codes that change one style into another. None is an unknown style."""

    def colour(style: Style) -> str:
        return RESET if style.colour is None else colour_code(style.colour, rgb)

    if old is not None and colour(old) == colour(new) and old.decorations <= new.decorations:
        return "".join(f"§{code}" for code in sorted(new.decorations - old.decorations))
    return colour(new) + "".join(f"§{code}" for code in sorted(new.decorations))
