"""Finds pairs of opponents whose history looks traded: many matches, one-sided or very short."""

from collections import Counter, defaultdict
from itertools import product
from statistics import median
from typing import Literal, NamedTuple

from daemon.core.model.records import Identity
from daemon.store.ops.matches import played_matches
from daemon.store.ops.paging import window
from daemon.store.ops.players import ERASED
from daemon.store.reads import FindBoosting, Suspects
from daemon.store.transaction import Transaction

ONE_SIDED_SHARE = 0.85
SHORT_SECONDS = 10.0
SHORT_SHARE = 0.25
"""A match is also short within this share of its kit's median, as kits differ so much."""
_LISTED_MATCHES = 20


class _Duel(NamedTuple):
    match: str
    kit: str
    seconds: float
    winner: str | None


class _Survey:
    def __init__(self) -> None:
        self.pairs: defaultdict[tuple[str, str], list[_Duel]] = defaultdict(list)
        self.lengths: defaultdict[str, list[float]] = defaultdict(list)
        self.wins: Counter[str] = Counter()
        self.names: dict[str, str] = {}

    async def read(self, db: Transaction, since: float) -> None:
        async for match in played_matches(db, since):
            if len(match.placings) != 2 or not (match.terms.rated or match.terms.stake):
                continue
            began = match.claimed_at if match.started_at is None else match.started_at
            seconds = (match.ended_at or began) - began
            self.lengths[match.kit].append(seconds)
            self.names.update((p.player, p.name) for p in match.participants)
            sides = [[p.player for p in match.participants if p.side == side] for side in (0, 1)]
            first, second = match.placings
            won = None if first == second else int(second < first)
            self.wins.update(() if won is None else sides[won])
            for pair in product(*sides):
                duel = _Duel(match.id, match.kit, seconds, None if won is None else pair[won])
                self.pairs[min(pair), max(pair)].append(duel)

    def judge(self, pair: tuple[str, str], short_within: dict[str, float]) -> Suspects:
        duels = self.pairs[pair]
        wins = Counter(duel.winner for duel in duels)
        winner, loser = sorted(pair, key=lambda player: -wins[player])
        short = sum(duel.seconds <= short_within[duel.kit] for duel in duels)
        signs: list[Literal["one-sided", "short"]] = []
        if wins[winner] >= ONE_SIDED_SHARE * len(duels):
            signs.append("one-sided")
        if 2 * short > len(duels):
            signs.append("short")
        return Suspects(
            Identity(winner, self.names[winner]),
            Identity(loser, self.names[loser]),
            tuple(signs),
            len(duels),
            wins[winner],
            short,
            median(duel.seconds for duel in duels),
            wins[winner] / max(self.wins[winner], 1),
            tuple(duel.match for duel in duels[: -_LISTED_MATCHES - 1 : -1]),
        )


async def find_boosting(db: Transaction, op: FindBoosting) -> tuple[Suspects, ...]:
    survey = _Survey()
    await survey.read(db, op.since)
    short_within = {
        kit: max(SHORT_SECONDS, SHORT_SHARE * median(lengths))
        for kit, lengths in survey.lengths.items()
    }
    judged = [
        survey.judge(pair, short_within)
        for pair, duels in survey.pairs.items()
        if len(duels) >= op.min_matches and not all(p.startswith(ERASED) for p in pair)
    ]
    suspects = sorted((s for s in judged if s.signs), key=lambda s: (-len(s.signs), -s.matches))
    limit, offset = window(op)
    return tuple(suspects[offset : offset + limit])
