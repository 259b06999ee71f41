"""Defines `Phrase`: a text that is rendered later, in each reader's language and colours."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from operator import methodcaller

from daemon.config import Styled, Voice, plain
from daemon.config.styled import inert
from daemon.core.model.records import Identity

Phrase = Callable[[Voice], str]

_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
_MAX_LISTED = 8
_CACHED_TEXTS = 4096


def say_plain(voice: Voice, key: str, /, **values: object) -> str:
    return plain(voice.render(key, values))


def phrase(key: str, /, **values: object) -> Phrase:
    """A value may be a `Phrase` too, which is rendered in the same voice."""
    return lambda voice: Styled(voice.render(key, values))


@lru_cache(_CACHED_TEXTS)
def kit_text(voice: Voice, key: str, kit_name: str) -> str:
    """Renders a text whose only value is a kit. Most chat is such, so each is rendered once."""
    return voice.render(key, {"kit": voice.paint(kit_name)})


@lru_cache(_CACHED_TEXTS)
def fixed_text(voice: Voice, key: str) -> str:
    """Renders a text with no values, as a plain `str`, which packs faster than a `Styled`."""
    return voice.render(key, {})


@lru_cache(_CACHED_TEXTS)
def painted(owner_text: str) -> Phrase:
    return methodcaller("paint", owner_text)


def typed(users_text: str) -> Phrase:
    return lambda _: inert(users_text)


def listing(items: Iterable[Phrase | str], most: int = _MAX_LISTED) -> Phrase:
    """Lists the first `most` items, and counts the others as +N."""
    everything = list(items)

    def render(voice: Voice) -> str:
        shown = [each(voice) if callable(each) else each for each in everything[:most]]
        text = voice.say("list.separator").join(shown)
        more = len(everything) - most
        return voice.say("list.more", items=text, count=more) if more > 0 else text

    return render


def joined(phrases: Sequence[Phrase], separator: str = "\n") -> Phrase:
    """Puts phrases one after another, by default each on a line of its own."""
    return lambda voice: Styled(separator).join(each(voice) for each in phrases)


def duration(seconds: float) -> Phrase:
    """Gives a length of time in its two largest units, such as 2d 23h or 45s."""

    def render(voice: Voice) -> str:
        left, parts = max(1, math.ceil(seconds)), list[str]()
        for unit, size in _UNITS:
            count, left = divmod(left, size)
            if count or parts:
                parts.append(plain(voice.say(f"time.{unit}", count=count)) if count else "")
        return " ".join(parts[:2]).strip()

    return render


def clock(seconds: int) -> str:
    minutes, second = divmod(max(0, seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute:02}:{second:02}"


def signed(change: float) -> str:
    """Formats a change with its sign and one decimal, as a match can be worth under a point."""
    return f"{round(change, 1) + 0.0:+.1f}".removesuffix(".0")


def no_single_fit(name: str, fits: Sequence[Identity]) -> Phrase:
    if not fits:
        return phrase("command.unknown-player", player=name)
    players = listing((f"{each.name} ({each.player})" for each in fits), len(fits))
    return phrase("command.several-players", player=name, players=players)
