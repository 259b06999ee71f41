"""Defines the log of results that a backtest rates, and builds one from the daemon's matches."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from daemon.config import Kit
from daemon.core.model.records import Belief, Terms
from daemon.core.rating.models import terms_of
from daemon.core.rating.outcomes import are_partners, score_against, sides_of
from daemon.core.rating.skill import evidence
from daemon.errors import KitqueueError
from daemon.store.ops.matches import played_matches
from daemon.store.transaction import Transaction

Scores = Sequence[tuple[int, int, float]]
"""Each entry has the indexes of two sides, and what the first scored against the second."""


class Seat(NamedTuple):
    """A seat is a player on one ladder, as they were before their first match there."""

    player: str
    name: str
    rating: float
    experience: int = 0
    skill: Belief | None = None


class LoggedMatch(NamedTuple):
    terms: Terms
    kit: str
    at: float
    sides: tuple[tuple[int, ...], ...]
    """Each side lists its players as indexes into `MatchLog.seats`."""
    scores: Scores
    """These outcomes are predicted and rated. An unrated match has none."""
    evidence: Scores
    """The hidden skill learns from these outcomes."""


class MatchLog:
    def __init__(self) -> None:
        self.games: list[LoggedMatch] = []
        self.seats: list[Seat] = []
        self._indexes: dict[tuple[str, Hashable], int] = {}

    @property
    def rated(self) -> list[LoggedMatch]:
        return [game for game in self.games if game.scores]

    @property
    def players(self) -> int:
        seats = {seat for game in self.rated for side in game.sides for seat in side}
        return len({self.seats[seat].player for seat in seats})

    def seat(self, ladder: Hashable, first_seen: Seat) -> int:
        index = self._indexes.setdefault((first_seen.player, ladder), len(self.seats))
        if index == len(self.seats):
            self.seats.append(first_seen)
        return index


async def own_history(db: Transaction, kits: Mapping[str, Kit], only: str | None) -> MatchLog:
    """Loads the played-out matches under today's settings. Skill learns from all kits' matches."""

    @cache
    def terms_today(kit: str, played: Terms) -> Terms:
        today = terms_of(kits[kit]) if kit in kits else played
        return replace(today, rounds_to_win=played.rounds_to_win)

    history = MatchLog()
    async for match in played_matches(db):
        sides, is_rated = sides_of(match), match.terms.rated and only in (None, match.kit)
        ladder = match.kit, match.season, is_rated
        scores = [
            (one, other, score_against(match, one, other))
            for one, other in combinations(range(len(sides)), 2)
            if is_rated and not are_partners(sides[one], sides[other])
        ]
        seats = tuple(
            tuple(
                history.seat(ladder, Seat(p.player, p.name, p.rating, p.experience, p.skill))
                for p in side
            )
            for side in sides
        )
        terms, taught = terms_today(match.kit, match.terms), evidence(match, sides)
        history.games.append(
            LoggedMatch(terms, match.loadout, match.claimed_at, seats, scores, taught)
        )
    if not history.rated:
        raise KitqueueError(
            f"No rated match has been played{f' in {only}' if only else ''} yet. "
            "To rate other results, name a CSV file."
        )
    return history
