"""Short ways to make the ops that the store's tests apply."""

from uuid import UUID

from msgspec.structs import replace

from daemon.core.model.records import Entry, MatchRecord, Participant, Position, Terms
from daemon.core.model.storage import Settle


def uuid(number):
    return str(UUID(int=number))


ANN, BOB, CAT, DAN = (uuid(0xA0000 + number) for number in range(4))
NAMES = {ANN: "Annika", BOB: "Bobby", CAT: "Catrin", DAN: "Danilo"}
TERMS = Terms(True, "elo", 32.0, 1.0, 500, 1000.0, 1, 0, "forfeit")


def claim(match_id, players=(ANN, BOB), kit="sumo", stake=0, season=1, at=10.0, snapshot=None):
    participants = tuple(
        Participant(
            player, NAMES.get(player, f"P{player[-6:]}"), side, 1000.0, 0, snapshot=snapshot
        )
        for side, player in enumerate(players)
    )
    position = Position((0,) * len(players), health=dict.fromkeys(players, 1.0))
    terms = replace(TERMS, stake=stake)
    return MatchRecord(match_id, kit, season, "claimed", terms, participants, position, at)


def win(match, winner=0, delta=16.0, state="finished", at=60.0):
    """Closes a two-sided match. A delta of None makes it unrated."""
    first, second = (match.participants[side].player for side in (winner, 1 - winner))
    entries = (
        Entry(first, delta, experience=1, wins=1, kills=1),
        Entry(second, delta and -delta, experience=1, losses=1, deaths=1),
    )
    closed = replace(
        match,
        state=state,
        terms=replace(match.terms, rated=delta is not None),
        started_at=match.claimed_at,
        ended_at=at,
        placings=(1 + winner, 2 - winner) if state == "finished" else (),
    )
    return Settle(closed, entries, {first: 2 * match.terms.stake} if match.terms.stake else {})


def void(match, state="voided", at=70.0):
    stakes = {p.player: match.terms.stake for p in match.participants if match.terms.stake}
    return Settle(replace(match, state=state, ended_at=at), (), stakes)
