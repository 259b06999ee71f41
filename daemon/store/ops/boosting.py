"""Finds pairs of opponents whose history looks traded: many matches, one-sided or very short.

Every two players on different sides of a match have met, in a free-for-all too. Nearly all pairs
meet only a few times, so meetings are first kept in flat arrays and counted by a hash of the pair.
Only those in a bucket that is full enough are then looked at.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from itertools import combinations, count
from statistics import median
from typing import Literal, NamedTuple

import msgspec

from daemon.core.model.records import Identity
from daemon.store.ops import matches, paging
from daemon.store.ops.boards import names_of
from daemon.store.ops.players import ERASED
from daemon.store.progress import Progress, no_progress
from daemon.store.reads import FindBoosting, Suspects
from daemon.store.transaction import Transaction

ONE_SIDED_SHARE = 0.85
SHORT_SECONDS = 10.0
SHORT_SHARE = 0.25
"""A match is also short within this share of its kit's median, as kits differ so much."""
MAX_MEETINGS = 4_000_000
"""The latest are surveyed, at 13 bytes each."""
_LISTED_MATCHES = 20
_BUCKETS = 16_777_213
_FULL_BUCKET = 255
_MEDIAN_SAMPLE = 20_000
_NEITHER, _FIRST, _SECOND = range(3)


class _Terms(msgspec.Struct, gc=False):
    rated: bool
    stake: int


class _Seat(msgspec.Struct, gc=False):
    player: str
    side: int


class _Match(msgspec.Struct, gc=False):
    """What is needed of a `MatchRecord`, and takes a third of the time to read."""

    id: str
    kit: str
    terms: _Terms
    participants: list[_Seat]
    placings: list[int]
    claimed_at: float
    started_at: float | None
    ended_at: float


class _Meeting(NamedTuple):
    match: int
    winner: int


class _Survey:
    """Players, kits and matches go by numbers, which are given out as they are met."""

    def __init__(self) -> None:
        self.players: defaultdict[str, int] = defaultdict(count().__next__)
        self.kits: defaultdict[str, int] = defaultdict(count().__next__)
        self.wins: Counter[int] = Counter()
        self.ids, self.id_ends = bytearray(), array("I", [0])
        self.kit_of, self.seconds = array("I"), array("f")
        self.pairs, self.match_of, self.winners = array("Q"), array("I"), bytearray()

    def add(self, played: list[_Match]) -> None:
        players, winners = self.players, list[int]()
        for match in played:
            if not (match.terms.rated or match.terms.stake):
                continue
            number, placings = len(self.seconds), match.placings
            began = match.claimed_at if match.started_at is None else match.started_at
            self.seconds.append(match.ended_at - began)
            self.kit_of.append(self.kits[match.kit])
            self.ids += match.id.encode()
            self.id_ends.append(len(self.ids))
            best = min(placings)
            won = placings.index(best) if placings.count(best) == 1 else None
            seats = sorted([(players[each.player], each.side) for each in match.participants])
            winners += [player for player, side in seats if side == won]
            for (one, side), (other, other_side) in combinations(seats, 2):
                if side != other_side:
                    self.pairs.append(one << 32 | other)
                    self.match_of.append(number)
                    self.winners.append(
                        _FIRST if side == won else _SECOND if other_side == won else _NEITHER
                    )
        self.wins.update(winners)

    def frequent(self, least: int) -> dict[int, list[_Meeting]]:
        """The meetings of each pair that has that many, newest first."""
        buckets, enough = bytearray(_BUCKETS), min(least, _FULL_BUCKET)
        for pair in self.pairs:
            if buckets[pair % _BUCKETS] < enough:
                buckets[pair % _BUCKETS] += 1
        found: defaultdict[int, list[_Meeting]] = defaultdict(list)
        for index, pair in enumerate(self.pairs):
            if buckets[pair % _BUCKETS] == enough:
                found[pair].append(_Meeting(self.match_of[index], self.winners[index]))
        return {pair: meetings for pair, meetings in found.items() if len(meetings) >= least}

    def short_within(self) -> dict[int, float]:
        lengths: defaultdict[int, list[float]] = defaultdict(list)
        for kit, seconds in zip(self.kit_of, self.seconds, strict=True):
            if len(lengths[kit]) < _MEDIAN_SAMPLE:
                lengths[kit].append(seconds)
        return {kit: max(SHORT_SECONDS, SHORT_SHARE * median(it)) for kit, it in lengths.items()}

    def suspects(self, least: int) -> list[Suspects]:
        """Without their names."""
        ids, short_within, found = list(self.players), self.short_within(), []
        for pair, meetings in self.frequent(least).items():
            wins = Counter(each.winner for each in meetings)
            first, second = (pair >> 32, wins[_FIRST]), (pair & 0xFFFFFFFF, wins[_SECOND])
            (winner, won), (loser, _) = sorted((first, second), key=lambda it: -it[1])
            played = [each.match for each in meetings]
            short = sum(self.seconds[it] <= short_within[self.kit_of[it]] for it in played)
            signs: list[Literal["one-sided", "short"]] = []
            if won >= ONE_SIDED_SHARE * len(played):
                signs.append("one-sided")
            if 2 * short > len(played):
                signs.append("short")
            if signs and not (ids[winner].startswith(ERASED) and ids[loser].startswith(ERASED)):
                pair_ids = Identity(ids[winner], ""), Identity(ids[loser], "")
                seconds = median(round(self.seconds[it], 2) for it in played)
                share = won / max(self.wins[winner], 1)
                latest = tuple(map(self._id_of, played[:_LISTED_MATCHES]))
                found.append(
                    Suspects(
                        *pair_ids, tuple(signs), len(played), won, short, seconds, share, latest
                    )
                )
        return found

    def _id_of(self, match: int) -> str:
        return self.ids[self.id_ends[match] : self.id_ends[match + 1]].decode()


async def _newest_first(db: Transaction, since: float) -> AsyncIterator[list[_Match]]:
    sql = f"""SELECT record FROM matches WHERE (closed_at, id) < ($2, $3) AND closed_at >= $1
        AND state = 'finished' ORDER BY closed_at DESC, id DESC LIMIT {paging.CHUNK}"""
    before = 1e18, ""
    while played := await db.documents(_Match, sql, since, *before):
        yield played
        before = min((it.ended_at, it.id) for it in played)


async def find_boosting(
    db: Transaction, op: FindBoosting, progress: Progress = no_progress
) -> tuple[Suspects, ...]:
    since, survey, read = await matches.survey_start(db, op.since), _Survey(), 0
    [(total,)] = await db.rows(
        tuple[int], "SELECT count(*) FROM matches WHERE closed_at >= $1", since
    )
    async for played in _newest_first(db, since):
        survey.add(played)
        progress("Reading matches", read := read + len(played), total)
        if len(survey.pairs) >= MAX_MEETINGS:
            break
    suspects = sorted(survey.suspects(op.min_matches), key=lambda it: (-len(it.signs), -it.matches))
    limit, offset = paging.window(op)
    page = suspects[offset : offset + limit]
    names = await names_of(db, (who.player for it in page for who in (it.winner, it.loser)))

    def named(who: Identity) -> Identity:
        return Identity(who.player, names.get(who.player) or "?")

    return tuple(
        msgspec.structs.replace(it, winner=named(it.winner), loser=named(it.loser)) for it in page
    )
