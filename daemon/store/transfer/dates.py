"""Reads a column of dates, however a spreadsheet spelt them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cache

from dateutil.parser import parse

from daemon.config.problems import quoted

_YEAR_LAST = re.compile(r"(\d\d?)([-./])\s*(\d\d?)\2")
_NUMBER = re.compile(r"\d{5}(\.\d+)?|\d{9,13}")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_MONTHS = 12


def date_reader(column: Iterable[str]) -> Callable[[str], float]:
    """Returns a reader of Unix times. The column decides whether days or months come first."""
    heads = [found for text in set(column) if (found := _YEAR_LAST.match(text))]
    day_first = any(int(it[1]) > _MONTHS or it[2] == "." for it in heads)
    month_first = any(int(it[3]) > _MONTHS for it in heads)

    @cache
    def read(text: str) -> float:
        head = _YEAR_LAST.match(text)
        if head and day_first == month_first:
            raise ValueError(
                f"{quoted(text)} may have its day or its month first. Write 2026-12-31"
            )
        if _NUMBER.fullmatch(text):
            return _from_number(float(text))
        try:
            # A part that is missing shows as a difference.
            one, other = (
                parse(text, default=datetime(year, 1, 1), dayfirst=bool(head) and day_first)
                for year in (2000, 2001)
            )
            if one == other:
                return one.replace(tzinfo=one.tzinfo or UTC).timestamp()
        except (ValueError, OverflowError):
            pass
        raise ValueError(f"{quoted(text)} is not a date. Write 2026-12-31")

    return read


def _from_number(number: float) -> float:
    """Reads a number as a spreadsheet's days, or as Unix seconds or milliseconds."""
    if number < 10**5:
        return (_SPREADSHEET_EPOCH + timedelta(number)).timestamp()
    return number if number < 10**11 else number / 1000
