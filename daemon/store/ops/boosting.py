"""Finds pairs of opponents whose history looks traded: many matches, one-sided or very short.

Every two players on different sides of a match have met, in a free-for-all too. Nearly all pairs
meet only a few times, so meetings are first kept in flat arrays and counted by a hash of the pair.
Only those in a bucket that is full enough are then looked at.

A ring of alts spreads its losses so thinly that no pair meets often. It shows in another way: its
accounts play almost nobody but the player whom they feed, and supply most of that player's wins.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from functools import cache, lru_cache
from itertools import accumulate, chain, combinations, compress, count, islice
from statistics import median
from typing import Literal

import msgspec

from daemon.core.model.records import Identity
from daemon.store.module import Module, Stage, singly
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
"""A survey looks at this many of the latest meetings, which take 12 bytes each."""
FEEDER_SHARE = 0.8
"""An account feeds a player if this share of all its matches are losses to them."""
RING_SHARE = 0.5
"""Two feeders or more are a ring if they supply this share of a player's wins."""
_LISTED_MATCHES = 20
_BUCKETS = 16_777_213
_FULL_BUCKET = 255
_MEDIAN_SAMPLE = 20_000
_CACHED_PLACINGS = 1024
_LOW = 0xFFFFFFFF
"""A pair has one player's number in these bits, and the other's above them."""
_FIRST, _SECOND = 1, 2
"""An outcome's two low bits say who won, and the rest is the match's number."""


class _Terms(msgspec.Struct, gc=False):
    rated: bool
    stake: int


class _Seat(msgspec.Struct, gc=False):
    player: str
    side: int


class _Match(msgspec.Struct, gc=False):
    """This is the part of a `MatchRecord` that a survey needs, and reads in a third of the time."""

    id: str
    kit: str
    terms: _Terms
    participants: tuple[_Seat, ...]
    placings: tuple[int, ...]
    claimed_at: float
    started_at: float | None
    ended_at: float


@lru_cache(_CACHED_PLACINGS)
def _winning_side(placings: tuple[int, ...]) -> int | None:
    best = min(placings)
    return placings.index(best) if placings.count(best) == 1 else None


class _Survey:
    """A survey gathers meetings. It numbers players, kits and matches as it meets them."""

    def __init__(self) -> None:
        self.players: defaultdict[str, int] = defaultdict(count().__next__)
        self.kits: defaultdict[str, int] = defaultdict(count().__next__)
        self.ids, self.id_ends = bytearray(), array("I", [0])
        self.kit_of, self.seconds = array("I"), array("f")
        self.winners, self.others = array("I"), array("I")
        """Each seat of each match is in one of these, as its player's number."""
        self.pairs, self.outcomes = array("Q"), array("I")
        """For each meeting, these hold its two players, and its match with who won."""

    def add(self, played: list[_Match]) -> None:
        played = [match for match in played if match.terms.rated or match.terms.stake]
        players, add_pair, add_outcome = self.players, self.pairs.append, self.outcomes.append
        for number, match in enumerate(played, len(self.seconds)):
            won = _winning_side(match.placings)
            for one, other in combinations(match.participants, 2):
                if one.side != other.side:
                    first, second = players[one.player], players[other.player]
                    if first > second:
                        first, second, one, other = second, first, other, one
                    add_pair(first << 32 | second)
                    add_outcome(number << 2 | (one.side == won) | (other.side == won) << 1)
            for seat in match.participants:
                (self.winners if seat.side == won else self.others).append(players[seat.player])
        self.seconds.extend([it.ended_at - (it.started_at or it.claimed_at) for it in played])
        self.kit_of.extend([self.kits[it.kit] for it in played])
        ids = [it.id.encode() for it in played]
        self.id_ends.extend(accumulate(map(len, ids), initial=self.id_ends.pop()))
        self.ids += b"".join(ids)

    def frequent(self, least: int) -> dict[int, list[int]]:
        """Returns the outcomes, newest first, of each pair that met at least that often."""
        buckets, enough = bytearray(_BUCKETS), min(least, _FULL_BUCKET)
        full = set()
        for pair in self.pairs:
            if (met := buckets[bucket := pair % _BUCKETS] + 1) < enough:
                buckets[bucket] = met
            else:
                full.add(pair)
        found: defaultdict[int, list[int]] = defaultdict(list)
        is_full = map(full.__contains__, self.pairs)
        for pair, outcome in compress(zip(self.pairs, self.outcomes, strict=True), is_full):
            found[pair].append(outcome)
        return {pair: outcomes for pair, outcomes in found.items() if len(outcomes) >= least}

    def rings(self, least: int, is_short: Callable[[int], bool]) -> dict[int, list[int]]:
        """Returns the outcomes of each pair of a player and one of the accounts of their ring."""
        # Matches are counted, not meetings, since a loss to a team is a meeting with each of it.
        wins, played = Counter(self.winners), Counter(chain(self.winners, self.others))
        # Nearly everyone wins too often to be a feeder, so few meetings are looked at closely.
        losers = {it for it, n in played.items() if wins[it] <= (1 - FEEDER_SHARE) * n + 1e-9}
        theirs: defaultdict[int, list[int]] = defaultdict(list)
        for pair, outcome in zip(self.pairs, self.outcomes, strict=True):
            if pair >> 32 in losers or pair & _LOW in losers:
                theirs[pair].append(outcome)
        fed: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
        for pair, outcomes in theirs.items():
            first, second = pair >> 32, pair & _LOW
            for winner, feeder, won in (first, second, _FIRST), (second, first, _SECOND):
                lost = [each >> 2 for each in outcomes if each & 3 == won]
                is_mostly = len(lost) >= FEEDER_SHARE * played[feeder]
                # A newcomer who loses one real fight and never returns is no alt.
                if is_mostly and (len(lost) > 1 or is_short(lost[0])):
                    fed[winner][pair] = lost
        return {
            pair: theirs[pair]
            for winner, ring in fed.items()
            if len(ring) > 1
            and len({*chain(*ring.values())}) >= max(least, RING_SHARE * wins[winner])
            for pair in ring
        }

    def short_within(self, kit: int) -> float:
        lengths = islice(compress(self.seconds, map(kit.__eq__, self.kit_of)), _MEDIAN_SAMPLE)
        return max(SHORT_SECONDS, SHORT_SHARE * median(lengths))

    def suspects(self, least: int) -> list[Suspects]:
        """Returns the pairs that show a sign of trading, without their names."""
        ids, all_wins, found = list(self.players), Counter(self.winners), []
        short_within = cache(self.short_within)

        def is_short(match: int) -> bool:
            return self.seconds[match] <= short_within(self.kit_of[match])

        rings = self.rings(least, is_short)
        for pair, outcomes in (self.frequent(least) | rings).items():
            wins = Counter(each & 3 for each in outcomes)
            first, second = (pair >> 32, wins[_FIRST]), (pair & _LOW, wins[_SECOND])
            (winner, won), (loser, _) = sorted((first, second), key=lambda it: -it[1])
            played = [each >> 2 for each in outcomes]
            short = sum(map(is_short, played))
            signs: list[Literal["one-sided", "short", "ring"]] = []
            if won >= ONE_SIDED_SHARE * len(played):
                signs.append("one-sided")
            if 2 * short > len(played):
                signs.append("short")
            if pair in rings:
                signs.append("ring")
            if signs and not (ids[winner].startswith(ERASED) and ids[loser].startswith(ERASED)):
                pair_ids = Identity(ids[winner], ""), Identity(ids[loser], "")
                seconds = median(round(self.seconds[it], 2) for it in played)
                share = won / max(all_wins[winner], 1)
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
        before = min([(it.ended_at, it.id) for it in played])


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


MODULE = Module(handlers=[singly(FindBoosting, Stage.READ, find_boosting)])
