"""What is stored of a tournament, and what the feature asks of the store."""

from typing import Literal

from msgspec import Struct

from daemon.core.model.records import Identity
from daemon.core.model.storage import Op

TournamentState = Literal["sign-up", "running", "finished", "cancelled"]
ERASED = Identity("", "?")
"""This stands in for a member of a team who has been erased."""
NEITHER = 2
"""This stands for a bout's winning side when both sides forfeit."""


class TournamentPrize(Struct, frozen=True):
    places: tuple[int, int]
    coins: int
    message: str | None
    commands: tuple[str, ...]
    needs_login: bool


class TournamentRecord(Struct, frozen=True):
    """A tournament apart from its teams and bouts. It names no player, so erasing one is exact."""

    id: str
    occasion: str
    """What its prizes are for: its id, or the kit and date of a scheduled one."""
    kit: str
    """The id of the queue whose rules it is played by."""
    loadout: str
    title: str
    """The kit's name, without colours."""
    team_size: int
    opened_at: float
    starts_at: float
    prizes: tuple[TournamentPrize, ...] = ()
    state: TournamentState = "sign-up"
    seeds: tuple[int, ...] = ()
    """The teams' numbers from the best to the worst, once it has begun."""
    withdrawn: tuple[int, ...] = ()
    disqualified: tuple[int, ...] = ()
    ended_at: float | None = None
    reason: str | None = None
    """Why it was cancelled, as the last part of a lang key under `tournament.reason`."""


class Bout(Struct, frozen=True):
    position: int
    """The final is 1, and the two bouts that lead to position p are 2p and 2p + 1."""
    match: str | None = None
    """The match that is being played for it, or that decided it."""
    winner: int | None = None
    """The side that goes on: 0 for the one from position 2p, 1 for the other, or `NEITHER`."""
    tries: int = 0
    """How many of its matches ended without a winner."""


class StoredTournament(Struct, frozen=True):
    record: TournamentRecord
    teams: dict[int, tuple[Identity, ...]]
    bouts: tuple[Bout, ...]


class SaveTournament(Op[None], frozen=True):
    record: TournamentRecord


class SaveTeam(Op[None], frozen=True):
    """Stores a team's players. With none, it removes the team."""

    tournament: str
    team: int
    players: tuple[str, ...]


class SaveBouts(Op[None], frozen=True):
    tournament: str
    bouts: tuple[Bout, ...]


class DecideBout(Op[None], frozen=True):
    """Gives a side the bout that this match is for, unless staff have decided it meanwhile."""

    match: str
    winner: int


class ReadTournament(Op[StoredTournament | None], frozen=True):
    tournament: str | None = None
    """Without an id, it reads the realm's latest."""
    realm: str | None = None
    """Left out, it is the realm of the core that asks."""


class ReadTournaments(Op[tuple[TournamentRecord, ...]], frozen=True):
    """Reads a realm's tournaments, newest first."""

    offset: int
    limit: int
    realm: str | None = None
    """Left out, it is the realm of the core that asks."""
