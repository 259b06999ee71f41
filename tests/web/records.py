"""Events as the core would report them."""

from daemon.core.model.events import MatchClosed, MatchFound
from daemon.core.model.records import Change, MatchRecord, Participant, Position, Standing, Terms

TERMS = Terms(True, "elo", 32, 1, 500, 1000, 1, 0, "forfeit")


def record(names=("Ann", "Bob"), *, id="m1", kit="sumo", state="finished", placings=None):
    players = tuple(Participant(f"id-{n}", name, n, 1000, 0) for n, name in enumerate(names))
    if placings is None:
        placings = tuple(range(1, len(names) + 1)) if state == "finished" else ()
    position = Position((1,) + (0,) * (len(names) - 1))
    return MatchRecord(id, kit, 1, state, TERMS, players, position, 0, placings=placings)


def closed(*names, **fields):
    match = record(names or ("Ann", "Bob"), **fields)
    changes = (Change("id-0", 1000, 1016, Standing()), Change("id-1", 1000, 984, Standing()))
    return MatchClosed(100, match, changes)


def found(at, *, kit="sumo", waits=(1, 3), gap=10):
    return MatchFound(at, record(kit=kit, state="claimed"), "lobby", waits, gap)
