"""Ways to farm rating, each played through the real queues.

A gang gets the best conditions that it could ask for. It has the network to itself, so its
accounts always meet each other, and the season is ending, so no honest match wears its gain away.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, product
from random import Random
from typing import Literal, NamedTuple

from daemon.config import Kit
from daemon.core.model.events import Event, MatchClosed
from daemon.lab.network import Network, fight_of
from daemon.lab.network.player import FakePlayer
from daemon.lab.simulation.crowd import PATIENCE_SECONDS
from daemon.lab.simulation.town import Town

_STAGED_MATCHES = 24
_GROOMING_WINS = 7
_LAUNDERED_WINS = 6
_DAY = 86400
_START_SECONDS = 10
"""Enough for a match that was found at the last moment to start."""


class Gang(NamedTuple):
    """A cheat, two real friends, and new spare accounts."""

    cheat: FakePlayer
    friend: FakePlayer
    champion: FakePlayer
    """The strongest of the friends that they could find."""
    spares: Sequence[FakePlayer]


class StagedMatch(NamedTuple):
    winner: FakePlayer
    loser: FakePlayer
    queue: Literal["unrated", "home", "next"] = "home"
    """`home` is the cheat's own rated queue, and `next` is each rated queue in turn."""
    is_draw: bool = False
    rest_seconds: float = 0


def _booster(gang: Gang) -> Iterator[StagedMatch]:
    """Beats one spare account again and again, in every kit."""
    yield from [StagedMatch(gang.cheat, gang.spares[0], "next")] * _STAGED_MATCHES


def _daily_booster(gang: Gang) -> Iterator[StagedMatch]:
    """Beats one spare account once a day, to be forgotten in between."""
    yield from [StagedMatch(gang.cheat, gang.spares[0], rest_seconds=_DAY)] * _STAGED_MATCHES


def _launderer(gang: Gang) -> Iterator[StagedMatch]:
    """After each win over the spare account, both play another, to be forgotten sooner."""
    spare, filler = gang.spares[:2]
    for _ in range(_STAGED_MATCHES // 2):
        yield StagedMatch(gang.cheat, spare)
        yield from [
            StagedMatch(gang.cheat, filler, "unrated"),
            StagedMatch(spare, filler, "unrated"),
        ]


def _trader(gang: Gang) -> Iterator[StagedMatch]:
    """Two friends raise their skill on a spare account, and then swap rated wins."""
    for winner in [gang.cheat, gang.friend] * 4:
        yield StagedMatch(winner, gang.spares[0], "unrated")
    for _ in range(_STAGED_MATCHES // 2):
        yield from [
            StagedMatch(gang.cheat, gang.friend, "next"),
            StagedMatch(gang.friend, gang.cheat, "next"),
        ]


def _drawer(gang: Gang) -> Iterator[StagedMatch]:
    """Draws with a strong friend, in every kit."""
    yield from [StagedMatch(gang.cheat, gang.champion, "next", is_draw=True)] * _STAGED_MATCHES


def _protege(gang: Gang) -> Iterator[StagedMatch]:
    """A strong friend loses to them on purpose, in every kit."""
    yield from [StagedMatch(gang.cheat, gang.champion, "next")] * _STAGED_MATCHES


def _laundered_protege(gang: Gang) -> Iterator[StagedMatch]:
    """After each such win, both play every spare account, to be strangers again."""
    for _ in range(_LAUNDERED_WINS):
        yield StagedMatch(gang.cheat, gang.champion)
        for player, spare in product((gang.cheat, gang.champion), gang.spares):
            yield StagedMatch(player, spare, "unrated")


def _ring(gang: Gang) -> Iterator[StagedMatch]:
    """Beats several spare accounts in turn."""
    for spare in islice(cycle(gang.spares), _STAGED_MATCHES):
        yield StagedMatch(gang.cheat, spare)


def _daily_ring(gang: Gang) -> Iterator[StagedMatch]:
    """Beats one account of the ring each day, in every kit."""
    yield from (staged._replace(queue="next", rest_seconds=_DAY) for staged in _ring(gang))


def _groomed_ring(gang: Gang) -> Iterator[StagedMatch]:
    """The spare accounts first swap unrated wins with each other, so as to pass for known ones."""
    spares = list(gang.spares)
    for step in range(1, min(len(spares), 1 + _GROOMING_WINS)):
        for winner, loser in zip(spares, spares[step:] + spares[:step], strict=True):
            yield StagedMatch(winner, loser, "unrated")
    yield from _ring(gang)


def _sponsored_ring(gang: Gang) -> Iterator[StagedMatch]:
    """Two real friends first lose to each spare account, which makes it look known and strong."""
    for sponsor, spare in product((gang.friend, gang.champion), gang.spares):
        yield StagedMatch(spare, sponsor, "unrated")
    yield from _groomed_ring(gang)


class Strategy(NamedTuple):
    script: Callable[[Gang], Iterator[StagedMatch]]
    spares: int = 1


STRATEGIES = {
    "booster": Strategy(_booster),
    "launderer": Strategy(_launderer, spares=2),
    "trader": Strategy(_trader),
    "drawer": Strategy(_drawer),
    "protege": Strategy(_protege),
    "laundered-protege": Strategy(_laundered_protege, spares=8),
    "ring-of-3": Strategy(_ring, spares=3),
    "ring-of-8": Strategy(_ring, spares=8),
    "ring-of-20": Strategy(_ring, spares=20),
    "groomed-ring-of-3": Strategy(_groomed_ring, spares=3),
    "groomed-ring-of-8": Strategy(_groomed_ring, spares=8),
    "groomed-ring-of-20": Strategy(_groomed_ring, spares=20),
    "sponsored-ring-of-8": Strategy(_sponsored_ring, spares=8),
    # These take months, by when a town in which nobody else plays counts as deserted.
    "daily-booster": Strategy(_daily_booster),
    "daily-ring-of-8": Strategy(_daily_ring, spares=8),
}


def farm(network: Network, town: Town, strategy: Strategy, rng: Random) -> float | None:
    """Lets some residents cheat, while everyone else is offline.

    Returns what the cheat gained over all queues, or None if the town has nobody to do it.
    """
    duels = [kit for kit in network.settings.config.kits.values() if kit.players == 2]
    rated = {kit.id: kit for kit in duels if kit.rated}
    honest = [it for it in town.residents.values() if not (it.has_farmed or it.throws_unrated)]
    able = [it for it in honest if it.ratings.keys() & rated.keys()]
    if len(able) < 5:
        return None
    cheat, friend, *others = rng.sample(able, 5)
    champion = max(others, key=lambda resident: resident.talent)
    spares = [town.accounts.open(rng) for _ in range(strategy.spares)]
    gang = Gang(cheat.player, friend.player, champion.player, spares)
    queues = {
        "home": cycle([rated[min(cheat.ratings.keys() & rated.keys())]]),
        "next": cycle(rated.values()),
        "unrated": cycle([kit for kit in duels if not kit.rated]),
    }
    gains = []

    def note_gain(event: Event) -> None:
        for change in event.changes if isinstance(event, MatchClosed) else ():
            if change.player == gang.cheat.id and change.after is not None:
                gains.append(change.after - (change.before or 0.0))

    # Each gang is a trial of its own, and not a part of one ring with the day's other gangs.
    network.now += _DAY
    network.on_event.append(note_gain)
    accounts = [gang.cheat, gang.friend, gang.champion, *spares]
    for number, account in enumerate(accounts):
        account.ip = f"192.0.2.{number + 1}"
        network.join(account.name)
    played = {gang.cheat}
    for staged in strategy.script(gang):
        if kit := next(queues[staged.queue], None):
            _play(network, kit, staged)
            played |= {staged.winner, staged.loser}
    for account in accounts:
        account.quit()
    network.on_event.remove(note_gain)
    for resident in cheat, friend, champion:
        resident.has_farmed = resident.player in played
    return sum(gains)


def _play(network: Network, kit: Kit, staged: StagedMatch) -> None:
    """If the queue will not pair the two, they give up on this match."""
    # Nobody waits or fights meanwhile, so the ticks of that time can be skipped.
    network.now += staged.rest_seconds + kit.elo.anti_boost.recent_opponent_seconds
    for player in staged.winner, staged.loser:
        player.type(f"/queue {kit.address}")
    for _ in range(PATIENCE_SECONDS):
        network.advance()
        if staged.winner.fight:
            break
    else:
        for player in staged.winner, staged.loser:
            player.type("/leavequeue")
        network.advance(_START_SECONDS)
    if staged.winner.fight and staged.is_draw:
        fight = fight_of(staged.winner)
        fight.server.finish(fight, [1, 1])
    elif staged.winner.fight:
        network.win(staged.winner)
