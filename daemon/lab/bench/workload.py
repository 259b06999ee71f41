"""Builds the benchmark's network: 20 kits, ratings normal(1000, 200), and a core with no store."""

import random
from collections import deque
from collections.abc import Iterable, Sequence
from functools import partial
from ipaddress import IPv4Address
from itertools import product
from uuid import UUID

import msgspec

from daemon.config import settings_from
from daemon.core import api
from daemon.core.engine import Core
from daemon.core.model.player import Player
from daemon.core.model.records import Profile, Season, Shared, Standing, Stored
from daemon.core.model.storage import Answer, LoadProfile
from plugin_protocol import encode
from plugin_protocol import messages as wire

KITS = [f"kit{number}" for number in range(20)]
STANDING_KITS, JOINED_KITS = KITS[:10], KITS[10:]
KITS_EACH = 5
PLAYERS_PER_SERVER = 500
ONE_IP = "192.0.2.1"
CONFIG = {"kits": {kit: {"name": f"Kit {kit[3:]}"} for kit in KITS}}

_START = 1_800_000_000.0
_FIRST_ADDRESS = IPv4Address("10.0.0.1")


def rating(rng: random.Random) -> float:
    return rng.gauss(1000, 200)


def login(rng: random.Random, number: int, ip: str | None = None) -> wire.PlayerJoin:
    """A third of the clients are old, and a fifth speak German."""
    return wire.PlayerJoin(
        player=str(UUID(int=rng.getrandbits(128))),
        name=f"Player{number}",
        ip=ip or str(_FIRST_ADDRESS + number),
        locale="en_us" if number % 5 else "de_de",
        client_version=769 if number % 3 else 47,
        ping=40,
    )


def replies(*keys: str) -> frozenset[str]:
    """Renders those lang keys for every kit, in each language and colour profile of `login`."""
    settings = settings_from(CONFIG)
    voices = [settings.lang.voice(each, rgb) for each in ("en", "de") for rgb in (False, True)]
    return frozenset(
        voice.say(key, kit=voice.paint(kit.name))
        for voice, key, kit in product(voices, keys, settings.config.kits.values())
    )


class Bench:
    """Drives a core with no store. It answers requests for profiles, and ignores all others."""

    def __init__(self, seed: int = 0) -> None:
        self.random = random.Random(seed)
        self.now = _START
        stored = Stored(Shared(Season(1, _START)))
        self.core = Core(settings_from(CONFIG), stored, self.now, seed)
        self.queues = self.core.queues
        self._count = 0

    def log_in(self, kits: Sequence[str], ip: str | None = None, is_new: bool = False) -> Player:
        """Logs in a player who has a rating in each of `kits`, and whose /requeue joins them."""
        server = f"server{self._count // PLAYERS_PER_SERVER}"
        if server not in self.core.servers.connected:
            self.core.handle(api.ServerConnected(server), self.now)
            self.core.receive(server, wire.ServerStatus(lobby_spawn=True), self.now)
            self.core.receive(server, wire.Sync(), self.now)
        message = login(self.random, self._count, ip)
        self._count += 1
        self.core.receive(server, message, self.now)
        past = partial(Standing, experience=9, wins=5, losses=4)
        standings = {} if is_new else {kit: past(rating(self.random)) for kit in kits}
        # Through bytes, so that it shares no strings with other profiles, as a stored one does.
        data = msgspec.msgpack.encode(Profile(standings, snapshot=tuple(kits)))
        for request in self.core.take_effects().requests:
            if isinstance(request.op, LoadProfile):
                answer = Answer(request.id, msgspec.msgpack.decode(data, type=Profile))
                self.core.handle(api.Committed([answer]), self.now)
        return self.core.players.by_id[message.player]

    def joiners(self, count: int, kits: Sequence[str]) -> list[tuple[Player, str]]:
        """Logs in idle players, and pairs each with the one kit that they will join."""
        chosen = self.random.choices(kits, k=count)
        joiners = [(self.log_in([kit]), kit) for kit in chosen]
        self.core.take_effects()
        return joiners

    def join(self, joiners: Iterable[tuple[Player, str]]) -> None:
        """Puts them straight into their queues, without a command or its reply."""
        queues, kits, now = self.queues, self.core.settings.config.kits, self.now
        for player, kit in joiners:
            queues.add(queues.draft(kits[kit], (player,), now))

    def type(self, player: Player, line: str) -> None:
        self.core.receive(player.server or "", wire.Command(player=player.id, line=line), self.now)

    def stand(self, count: int, over_seconds: int = 1) -> None:
        """Fills the queues with players on one IP, in five kits each, who can never be paired."""
        for second in range(over_seconds):
            for _ in range(second, count, over_seconds):
                self.type(self.log_in(self.random.sample(STANDING_KITS, KITS_EACH), ONE_IP), "/rq")
            self.tick()
        self.expect_standing(count)

    def expect_standing(self, count: int) -> None:
        tickets = sum(self.queues.by_kit[kit].players for kit in STANDING_KITS)
        if tickets != count * KITS_EACH:
            raise AssertionError(f"the standing pool has {tickets} tickets for {count} players")

    def tick(self) -> None:
        self.now += 1
        deque(self.core.tick(self.now), maxlen=0)

    def draw(self) -> int:
        """Returns how many action bars were packed."""
        return sum(self.pack() for _ in self.core.draw(self.now)) + self.pack()

    def pack(self) -> int:
        bars = 0
        for messages in self.core.take_effects().messages.values():
            for message in messages:
                encode(message)
                bars += len(message.bars) if type(message) is wire.ActionBars else 0
        return bars
