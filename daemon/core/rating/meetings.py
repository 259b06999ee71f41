"""How often two players have met lately, and so how much their next match counts.

A match against a stranger counts in full. Each further one against the same opponent counts for
less: a half, a ninth, a 28th, and so on. These weights have a finite sum, which bounds what one
friend or spare account can teach the skill or pay into a rating.

Each player remembers their last eight opponents, each with a count. A count fades as other
opponents come between, so regulars of a small server still count for each other. The higher of two
players' counts decides, so an account that meets nobody else is never a stranger again.
Only known players fade the count of a known opponent.
"""

from collections.abc import Collection, Sequence
from itertools import chain, combinations, product
from statistics import fmean
from zlib import crc32

REMEMBERED = 8
"""The opponents that a player remembers. A match against more than that is not counted."""
REGULARS_WEIGHT = 0.3
"""Two sides whose match counts for this much or less are regulars, as after two recent meetings."""
_FORGOTTEN_AFTER = 6
"""Two are strangers again once each has met this many others. More blurs a small ladder."""
_HALF_LIFE_DAYS = 14
_TAG_MASK = (1 << 20) - 1

Meetings = Sequence[tuple[int, float]]
"""A tag and a count for each opponent, the latest first."""
Rematches = tuple[tuple[int, int, float], ...]
"""Two sides that have met lately, the lower number first, and how much this match counts."""


def aged(meetings: Meetings, days: int) -> Meetings:
    if days <= 0 or not meetings:
        return meetings
    kept = 0.5 ** (days / _HALF_LIFE_DAYS)
    return [(tag, round(count * kept, 2)) for tag, count in meetings]


def with_match(
    meetings: Meetings, opponents: Collection[str], ahead: Collection[int] = ()
) -> Meetings:
    """The tags in `ahead` stay in front of all others, which therefore do not fade them."""
    if len(opponents) > REMEMBERED:
        return meetings
    counts = _counts(meetings, opponents)
    latest = {tag_of(each): round(count + 1, 2) for each, count in counts.items()}
    in_order = [*latest.items(), *(each for each in meetings if each[0] not in latest)]
    if ahead:
        in_order.sort(key=lambda each: each[0] not in ahead)
    return in_order[:REMEMBERED]


def without_match(meetings: Meetings, opponents: Collection[str]) -> Meetings:
    """Takes back a match that was voided or corrected."""
    tags = set(map(tag_of, opponents)) if len(opponents) <= REMEMBERED else set()
    lowered = ((tag, round(count - (tag in tags), 2)) for tag, count in meetings)
    return [each for each in lowered if each[1] > 0]


def rematches(sides: Sequence[dict[str, Meetings]]) -> Rematches:
    """Takes each side's players by UUID. Two teams count as the mean over their pairs of rivals."""
    if sum(map(len, sides)) - max(map(len, sides)) > REMEMBERED:
        return ()
    remembered = {tag for side in sides for meetings in side.values() for tag, _ in meetings}
    if remembered.isdisjoint(map(tag_of, chain(*sides))):
        return ()
    counts: dict[str, dict[str, float]] = {}
    for side in sides:
        opponents = [player for other in sides if other is not side for player in other]
        counts |= {player: _counts(meetings, opponents) for player, meetings in side.items()}
    found = []
    for one, other in combinations(range(len(sides)), 2):
        met = [max(counts[a][b], counts[b][a]) for a, b in product(sides[one], sides[other])]
        if any(met):
            found.append((one, other, round(fmean([1 / (1 + n**3) for n in met]), 9)))
    return tuple(found)


def weight_among(known: Rematches, side: int, other: int) -> float:
    for first, second, weight in known:
        if {first, second} == {side, other}:
            return weight
    return 1.0


def _counts(meetings: Meetings, opponents: Collection[str]) -> dict[str, float]:
    """Each opponent's count, faded by the number of other opponents who were met since."""
    counts, wanted = dict.fromkeys(opponents, 0.0), {tag_of(each): each for each in opponents}
    others_since = 0
    for tag, count in meetings:
        if tag in wanted:
            # One other opponent fades nothing, or three accounts could take turns for ever.
            kept = (_FORGOTTEN_AFTER - others_since) / (_FORGOTTEN_AFTER - 1)
            counts[wanted[tag]] = count * max(0, min(1, kept))
        else:
            others_since += 1
    return counts


def tag_of(player: str) -> int:
    """A short hash of a UUID. It saves memory, and names nobody after an erase."""
    return crc32(player.encode()) & _TAG_MASK
