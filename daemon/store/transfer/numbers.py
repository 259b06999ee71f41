"""Reads numbers as spreadsheets write them, in any country."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from statistics import median

from daemon.config.problems import quoted

_GAPS = re.compile(r"(?<=\d)[\s'’_](?=\d{3}(?!\d))")
_USUAL = re.compile(r"-?[0-9]{1,15}(\.([0-9]{1,2}|[0-9]{4,}))?")
"""A program writes numbers so, and they need no thought."""
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d?([.,])\d{3}")
"""This may be thousands or a fraction. With three digits in front, it is too large for a rating."""
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}


@lru_cache(maxsize=8192)
def parse_number(text: str, decimal_mark: str | None = ".") -> float:
    """Reads a number. `decimal_mark` settles one such as 1,016, which without it is an error."""
    if _USUAL.fullmatch(text):
        return float(text)
    bare = _GAPS.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-")
    if bare.startswith("(") and bare.endswith(")"):
        bare = f"-{bare[1:-1]}"
    if ambiguous := _AMBIGUOUS.fullmatch(bare):
        if decimal_mark is None:
            raise ValueError(
                f"{quoted(text)} may be a whole number or a fraction. Save the file without "
                "thousands separators, or with two or four decimals"
            )
        mark = ambiguous[1] if ambiguous[1] == decimal_mark else ""
    else:
        mark = _decimal_mark_of(bare)
    whole, _, fraction = bare.rpartition(mark) if mark else (bare, "", "")
    if any(pattern.fullmatch(whole) for pattern in _GROUPED.values()):
        whole = whole.replace(",", "").replace(".", "")
    plain = f"{whole}.{fraction}" if mark else whole
    if not _PLAIN.fullmatch(plain) or not math.isfinite(float(plain)):
        raise ValueError(f"{quoted(text)} is not a number")
    return float(plain)


@lru_cache(maxsize=8192)
def parse_whole(text: str) -> float:
    """Reads a count, in which 1,200 and 1.200 can only be thousands."""
    if any(pattern.fullmatch(text) for pattern in _GROUPED.values()):
        return float(re.sub("[.,]", "", text))
    return parse_number(text)


def _decimal_mark_of(text: str) -> str:
    last = max(".,", key=text.rfind)
    return last if text.count(last) == 1 else ""


def decimal_mark(ratings: Iterable[str], delimiter: str) -> str | None:
    """Returns the decimal mark that a column of ratings uses: "" for none, or None if unsure."""
    marks, sizes = set(), []
    for text in ratings:
        try:
            sizes.append(abs(parse_number(text, None)))
        except ValueError:
            continue
        marks.add(_decimal_mark_of(text))
    if marks := marks - {""}:
        return marks.pop() if len(marks) == 1 else None
    if sizes and median(sizes) >= 100:
        return ""
    return "." if delimiter == "," else None
