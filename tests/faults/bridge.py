"""The lab's game server, behind a link that takes time and a proxy that is not to be trusted."""

from functools import partial

from daemon.lab.network.server import GameServer
from plugin_protocol import messages as wire
from plugin_protocol.resync import Ending
from tests.faults.shell import Link

_RECONNECT_SECONDS = 0.8
_RESEND_SECONDS = 1.5


class Bridge(GameServer):
    def __init__(self, sim, name, status):
        super().__init__(name, status, sim.servers)
        self._sim = sim
        self.connection = None
        self.down_until = 0.0
        """Until then the server is not running, and takes no players."""
        self.cut_off_until = 0.0
        self._is_dialling = False
        self._leases = {}
        self.fought = set()
        """Those who have, since they last arrived."""

    @property
    def is_running(self):
        return self._sim.now >= self.down_until

    def dial(self, seconds=0.0):
        if not self._is_dialling:
            self._is_dialling = True
            self._sim.clock.after(seconds, self._ring)

    def hear(self, connection, messages):
        for message in messages if connection is self.connection else ():
            self.receive(message)

    def lose(self, connection):
        if connection is self.connection:
            self.connection = None
            self.lose_link()
            self.dial(self._sim.random.uniform(0, _RECONNECT_SECONDS))

    def crash(self, downtime):
        self.down_until = self._sim.now + downtime
        if connection := self.connection:
            connection.cut()
            self.lose(connection)
        self.lose_everything()

    def send(self, *messages):
        for message in messages:
            if isinstance(message, Ending):
                self._sim.promises.fight_ends(self, message)
                if not self.connection:
                    self._sim.admins.lose_patience(message.match)
        super().send(*messages)

    def resend(self):
        """As an outbox does when an answer is slow to come."""
        self.send(*self.unacknowledged.values())

    def receive(self, message):
        sim = self._sim
        if isinstance(message, wire.Setup) and self.link is None:
            self.link = self.connection.up.send
            self.resync()
        elif isinstance(message, wire.Error) and message.retry:
            sim.clock.after(_RESEND_SECONDS, self.resend)
        elif isinstance(message, wire.RunCommand) and message.key not in self.console:
            sim.seasons.command_runs(message.line)
        elif isinstance(message, wire.Transfer):
            sim.clock.after(sim.weather.proxy_delay(), partial(self._depart, message))
            return
        super().receive(message)

    def _ring(self):
        self._is_dialling = False
        self.connect()

    def connect(self):
        sim = self._sim
        if self.connection:
            return
        if (
            wait := max(self.down_until, self.cut_off_until, sim.daemon_down_until) - sim.now
        ) > 0 or not sim.shell:
            self.dial(max(wait, _RECONNECT_SECONDS))
        else:
            self.connection = Link(sim, sim.shell, self)
            sim.shell.accept(self.connection)

    # Arenas.

    def _provide_arena(self, order):
        weather = self._sim.weather
        if fight := self.fights.get(order.match):
            self.send(*self._close(fight))  # A new attempt voids the old one.
        self.arena = self._sim.random.choice(("ready", "cloned"))
        for fault in ("failed", "unfit", "silent"):
            if weather.strikes(f"{fault} arena"):
                self.arena = fault
        self._leases[order.match] = self._sim.now + order.lease_seconds
        super()._provide_arena(order)

    def _start(self, start):
        order = self.arenas.get((start.match, start.attempt))
        if order and self._sim.now > self._leases[start.match]:
            del self.arenas[start.match, start.attempt]
        elif order:
            self._sim.promises.fight_begins(self, order)
            self.fought.update(each.player for side in order.sides for each in side)
        super()._start(start)

    # The proxy.

    def travel(self, player, target):
        sim = self._sim
        if sim.weather.strikes("join before quit") and self.connection:
            self.connection.up.stall(sim.random.uniform(0.2, 4))
        self.remove(player)
        if not sim.weather.strikes("player lost by the proxy"):
            sim.clock.after(sim.weather.proxy_delay(), partial(target.arrive, player))

    def arrive(self, player):
        if self.is_running and player.server is None:
            self.fought.discard(player.id)
            self.admit(player)

    def _depart(self, transfer):
        player, target = self.players.get(transfer.player), self._proxy[transfer.server]
        if player and target is not self and not self._sim.weather.strikes("transfer ignored"):
            self.travel(player, target)
