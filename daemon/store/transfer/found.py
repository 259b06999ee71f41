"""Defines and validates one imported row: a player's rating and counts in one kit."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Self
from uuid import UUID

from daemon.config.problems import quoted
from daemon.core.model import records
from daemon.store.transfer.numbers import parse_number, parse_whole

MAX_RATING = 100_000
MAX_COUNT = 10**9
MAX_NAME = 64
COUNTS = tuple(count for count in records.COUNTS if count != "experience")

_UUID = re.compile(r"\{?[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\}?", re.IGNORECASE)
_USUAL_UUID = re.compile("-".join(f"[0-9a-f]{{{digits}}}" for digits in (8, 4, 4, 4, 12)))
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NO_TEXT = (dict, list, bytes)
_BLANKS = ("", "-", "–", "—", "null", "none", "n/a", "na", "\\n")


class _StatedCounts(records.Counts, kw_only=True):
    experience: int | None = None  # type: ignore[assignment]
    """It is None if the source does not keep it."""


class Found(_StatedCounts):
    place: str
    """This says where in the source it stands."""
    player: str
    name: str
    """It is empty if the source has none."""
    kit: str
    rating: float | None
    start: float | None = None
    """The source's ratings start here, if that is known."""
    other_wins: int = 0
    """These wins are not among `wins`: the source keeps them for no kit, or they were unranked."""

    @classmethod
    def only_wins(cls, place: str, player: str, name: str, wins: int) -> Self:
        return cls(place, player, name, "", None, other_wins=wins)

    @property
    def is_blank(self) -> bool:
        """A row is blank if its kit was never played, since plugins write one for every kit."""
        return self.rating in (None, self.start) and not any(getattr(self, c) for c in COUNTS)


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().casefold() in _BLANKS)


def player_id(value: object) -> str:
    if isinstance(value, str) and _USUAL_UUID.fullmatch(value):
        return value
    if not isinstance(value, str) or not _UUID.fullmatch(value.strip()):
        raise ValueError(f"{quoted(value)} is not a UUID" if value else "the UUID is missing")
    return str(UUID(value.strip()))


def player_name(value: object) -> str:
    name = "" if value is None else unicodedata.normalize("NFC", str(value).strip())
    if len(name) > MAX_NAME or _CONTROL.search(name) or isinstance(value, _NO_TEXT):
        raise ValueError(f"{quoted(name)} is not a player's name")
    return name


def rating(value: object, what: str, decimal_mark: str | None = ".") -> float | None:
    if is_blank(value):
        return None
    try:
        number = parse_number(value.strip(), decimal_mark) if isinstance(value, str) else value
    except ValueError as error:
        raise ValueError(f"{what}: {error}") from None
    if type(number) not in (int, float) or not isinstance(number, int | float):
        raise ValueError(f"{what}: {quoted(value)} is not a number")
    if not abs(number) <= MAX_RATING:
        raise ValueError(f"{what}: {quoted(value)} is beyond ±{MAX_RATING:,}")
    return float(number)


def count(value: object, what: str) -> int:
    if is_blank(value):
        return 0
    try:
        number = parse_whole(str(value).strip())
    except ValueError:
        number = -1.0
    if not (number.is_integer() and 0 <= number <= MAX_COUNT):
        raise ValueError(f"{what}: {quoted(value)} is not a whole number from 0 to {MAX_COUNT:,}")
    return int(number)


def section(document: object, *keys: str) -> Mapping[str, object]:
    """Returns the mapping under those keys. One that is missing is empty."""
    for depth in range(len(keys) + 1):
        if not isinstance(document, dict):
            raise ValueError(f"{'.'.join(keys[:depth]) or 'it'} should hold keys and values")
        if depth < len(keys):
            document = {} if is_blank(value := document.get(keys[depth])) else value
    assert isinstance(document, dict)
    return document
