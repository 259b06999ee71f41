"""What one player has asked of another and not had answered: to join a party, or to fight."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from daemon.core.state.clock import Clock, Timer

PEACE_SECONDS = 600
"""How long a declined player may not ask again."""


class Offer(NamedTuple):
    timer: Timer
    kit: str


class Offers:
    most: int
    """Open at once, from one player and to one player."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._sent: dict[str, dict[str, Offer]] = {}
        self._received: dict[str, dict[str, Offer]] = {}
        self._declined: set[tuple[str, str]] = set()

    def received_by(self, guest: str) -> Collection[str]:
        return self._received.get(guest, ())

    def between(self, host: str, guest: str) -> Offer | None:
        return self._received.get(guest, {}).get(host)

    def is_repeat(self, host: str, guest: str) -> bool:
        return guest in self._sent.get(host, ()) or (host, guest) in self._declined

    def has_room(self, host: str, guest: str) -> bool:
        return max(len(self._sent.get(host, ())), len(self.received_by(guest))) < self.most

    def add(
        self, host: str, guest: str, seconds: float, kit: str = "", unseen: bool = False
    ) -> None:
        """One that is `unseen` reaches nobody, and to its sender is like one that is ignored."""
        offer = Offer(self._clock.after(seconds, partial(self.remove, host, guest)), kit)
        self._sent.setdefault(host, {})[guest] = offer
        if not unseen:
            self._received.setdefault(guest, {})[host] = offer

    def remove(self, host: str, guest: str) -> None:
        for index, one, other in ((self._sent, host, guest), (self._received, guest, host)):
            if offer := index.get(one, {}).pop(other, None):
                offer.timer.cancel()
                if not index[one]:
                    del index[one]

    def decline(self, host: str, guest: str) -> None:
        self.remove(host, guest)
        self._declined.add((host, guest))
        self._clock.after(PEACE_SECONDS, partial(self._declined.discard, (host, guest)))


class Invitations(Offers):
    most = 16


class Challenges(Offers):
    most = 5
