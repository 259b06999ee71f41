"""Keeps the pending party invitations and duel challenges, with their expiry and spam limits."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol, TypeVar

from daemon.core.lobby.commands import Verb
from daemon.core.lobby.lookups import Lookups
from daemon.core.model.player import Player
from daemon.core.model.signals import PlayerBlocked
from daemon.core.state.clock import Timer
from daemon.core.state.env import Env

T = TypeVar("T")

PEACE_SECONDS = 600
"""How long a declined player may not ask again."""


@dataclass(frozen=True, slots=True)
class Offer(Generic[T]):
    details: T
    lapses_at: float
    timer: Timer


class Offers(Generic[T]):
    def __init__(self, env: Env, most: int) -> None:
        """`most` offers may be open at once from one player, and as many to one player."""
        self._clock, self._most = env.clock, most
        self._sent: dict[str, dict[str, Offer[T]]] = {}
        self._received: dict[str, dict[str, Offer[T]]] = {}
        self._cooling: dict[tuple[str, str], Timer] = {}
        """Who may not ask whom again yet."""
        env.events.on(PlayerBlocked, self._blocked)

    def sent_by(self, host: str) -> Collection[str]:
        return self._sent.get(host, ())

    def received_by(self, guest: str) -> Collection[str]:
        return self._received.get(guest, ())

    def between(self, host: str, guest: str) -> Offer[T] | None:
        return self._received.get(guest, {}).get(host)

    def is_repeat(self, host: str, guest: str) -> bool:
        return guest in self.sent_by(host) or (host, guest) in self._cooling

    def has_room(self, host: str, guest: str) -> bool:
        return max(len(self.sent_by(host)), len(self.received_by(guest))) < self._most

    def add(self, host: str, guest: str, seconds: float, details: T, unseen: bool) -> None:
        """An `unseen` offer reaches nobody. To its sender it looks like one that is ignored."""
        timer = self._clock.after(seconds, partial(self.remove, host, guest))
        offer = Offer(details, self._clock.now + seconds, timer)
        self._sent.setdefault(host, {})[guest] = offer
        if not unseen:
            self._received.setdefault(guest, {})[host] = offer

    def remove(self, host: str, guest: str) -> None:
        for index, one, other in ((self._sent, host, guest), (self._received, guest, host)):
            if offer := index.get(one, {}).pop(other, None):
                offer.timer.cancel()
                if not index[one]:
                    del index[one]

    def close(self, host: str, guest: str, seconds: float = PEACE_SECONDS) -> None:
        """Removes an offer, and keeps its sender from making another for a while."""
        self.remove(host, guest)
        if earlier := self._cooling.get((host, guest)):
            earlier.cancel()
        end = partial(self._cooling.pop, (host, guest))
        self._cooling[host, guest] = self._clock.after(seconds, end)

    def _blocked(self, event: PlayerBlocked) -> None:
        self.remove(event.other, event.player)
        self.remove(event.player, event.other)


class Answerable(Protocol):
    def askers(self, guest: Player) -> list[Player]: ...

    def accept(self, guest: Player, host: Player) -> None: ...

    def decline(self, guest: Player, host: Player) -> None: ...


def answer_verbs(
    command: str,
    lookups: Lookups,
    offers: Answerable,
    choose: Callable[[Player, list[Player]], None],
) -> list[Verb]:
    """Makes `accept` and `decline`. Without a name they take the only offer, or call `choose`."""

    def answer(action: Callable[[Player, Player], None], guest: Player, name: str) -> None:
        if name:
            if host := lookups.find_online(guest, name):
                action(guest, host)
        elif len(askers := offers.askers(guest)) == 1:
            action(guest, askers[0])
        else:
            choose(guest, askers)

    def names(guest: Player, begun: str) -> Iterable[str]:
        return (each.name for each in offers.askers(guest))

    return [
        Verb(word, f"kitqueue.{command}", partial(answer, action), names)
        for word, action in (("accept", offers.accept), ("decline", offers.decline))
    ]
