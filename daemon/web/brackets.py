"""The shapes in which the API, the public pages and the webhooks show a tournament.

A bracket of 1,024 fits on no screen, so a large one is cut into groups of `GROUP_SIZE` entrants.
The groups are numbered from 1, and their winners meet in group 0, the finals. A bracket that is
small enough is all group 0.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from daemon.core.features.tournament.bracket import EMPTY, FINAL, Bracket, teams_in_round
from daemon.core.features.tournament.requests import (
    StoredTournament,
    TournamentRecord,
    TournamentState,
)
from daemon.core.model.records import Identity

GROUP_SIZE = 32
FINALS = 0

EntrantState = Literal["in", "out", "champion", "withdrawn", "disqualified"]
BoutState = Literal["waiting", "ready", "playing", "played", "walkover", "bye", "cancelled"]


class TournamentView(Struct, frozen=True):
    """A tournament without its bracket. `reason` is a code that says why it was cancelled."""

    id: str
    kit: str
    kit_name: str
    team_size: int
    state: TournamentState
    opened_at: float
    starts_at: float
    ended_at: float | None
    reason: str | None


class Entrant(Struct, frozen=True):
    """A player or a team. An erased member has an empty `player`.

    `place` is set once they are out or have won, and `group` is where their latest bout is drawn.
    """

    team: int
    players: tuple[Identity, ...]
    state: EntrantState
    place: int | None
    group: int


class BoutView(Struct, frozen=True):
    """A meeting of two entrants. The final's `position` is 1, and 2p and 2p + 1 lead to p.

    `round` is how many entrants its round has room for. `sides` and `winner` are `team` numbers,
    or null for nobody. `from_groups` are the groups whose winners meet here, if any do.
    """

    position: int
    round: int
    group: int
    from_groups: tuple[int, ...]
    state: BoutState
    sides: tuple[int | None, int | None]
    winner: int | None
    match: str | None


class BracketView(TournamentView, frozen=True):
    """A tournament with its entrants in the order of sign-up, and its bouts round by round.

    `groups` is 0 if the bracket is drawn whole, and `current_group` is the one to show first.
    """

    entrants: list[Entrant]
    bouts: list[BoutView]
    groups: int
    current_group: int


def tournament_view(record: TournamentRecord) -> TournamentView:
    return TournamentView(
        id=record.id,
        kit=record.kit,
        kit_name=record.title,
        team_size=record.team_size,
        state=record.state,
        opened_at=record.opened_at,
        starts_at=record.starts_at,
        ended_at=record.ended_at,
        reason=record.reason,
    )


def bracket_view(stored: StoredTournament) -> BracketView:
    record = stored.record
    bracket = Bracket(record.seeds, stored.bouts)
    positions = sorted(range(FINAL, bracket.size), key=lambda it: -it.bit_length())
    bouts = [_bout_view(record, bracket, it) for it in positions] if record.seeds else []
    teams = sorted(record.seeds or stored.teams)
    under_way = (bout.group for bout in bouts if bout.state in ("ready", "playing"))
    return BracketView(
        **asdict(tournament_view(record)),
        entrants=[_entrant(stored, bracket, team) for team in teams],
        bouts=bouts,
        groups=_groups(bracket),
        current_group=min(under_way, default=FINALS),
    )


def _groups(bracket: Bracket) -> int:
    return bracket.size // GROUP_SIZE if bracket.size > GROUP_SIZE else 0


def _group_of(bracket: Bracket, position: int) -> int:
    """Returns the group in which a bout is drawn. With n groups, they end in bouts n to 2n - 1."""
    groups = _groups(bracket)
    if not groups or position < groups:
        return FINALS
    return (position >> (position.bit_length() - groups.bit_length())) - groups + 1


def _entrant(stored: StoredTournament, bracket: Bracket, team: int) -> Entrant:
    record, players = stored.record, stored.teams[team]
    if not record.seeds:
        return Entrant(team, players, "in", None, FINALS)
    reached, is_alive = bracket.reached(team), bracket.is_alive(team)
    state: EntrantState = "in" if is_alive else "out" if reached else "champion"
    if team in record.disqualified:
        state = "disqualified"
    elif team in record.withdrawn:
        state = "withdrawn"
    place = None if is_alive or state == "disqualified" else bracket.place(team)
    return Entrant(team, players, state, place, _group_of(bracket, reached))


def _bout_view(record: TournamentRecord, bracket: Bracket, position: int) -> BoutView:
    one, other = (None if side == EMPTY else side for side in bracket.sides(position))
    winner, group = bracket.holder(position), _group_of(bracket, position)
    follows_groups = position < _groups(bracket) <= 2 * position
    feeders = (2 * position, 2 * position + 1) if follows_groups else ()
    return BoutView(
        position=position,
        round=teams_in_round(position),
        group=group,
        from_groups=tuple(_group_of(bracket, feeder) for feeder in feeders),
        state=_bout_state(record, bracket, position),
        sides=(one, other),
        winner=None if winner == EMPTY else winner,
        match=bracket.bout(position).match,
    )


def _bout_state(record: TournamentRecord, bracket: Bracket, position: int) -> BoutState:
    match = bracket.bout(position).match
    if EMPTY in bracket.sides(position):
        return "bye"
    if bracket.holder(position) is not None:
        return "played" if match else "walkover"
    if record.state == "cancelled":
        return "cancelled"
    if bracket.pairing(position) is None:
        return "waiting"
    return "playing" if match else "ready"
