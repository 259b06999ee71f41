"""The player table: who is online, where, and as their server describes them.

Any change to a row marks it. After each input the engine takes the marked rows, so whatever
follows from a change, such as a new action bar, happens once and only for those players.
"""

from collections.abc import Iterable
from sys import intern
from typing import NamedTuple

from daemon.config import Voice
from daemon.core.model.player import Activity, Player
from daemon.core.pairing.boosting import parse_address
from daemon.core.state.clock import Timer
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import PlayerJoin, PlayerState, PlayerUpdate

_FIRST_RGB_VERSION = 735
"""Minecraft 1.16."""

TRANSITIONS: dict[Activity, tuple[Activity, ...]] = {
    # From idle, /resume claims a player, and a resync finds one in a running match.
    Activity.IDLE: (Activity.QUEUED, Activity.CLAIMED, Activity.FIGHTING),
    Activity.QUEUED: (Activity.IDLE, Activity.CLAIMED),
    Activity.CLAIMED: (Activity.IDLE, Activity.FIGHTING),
    Activity.FIGHTING: (Activity.IDLE,),
}


class Hop(NamedTuple):
    """A player has left `origin`, and is logged out unless they reach another server in time."""

    origin: str
    timer: Timer


class Players:
    def __init__(self, settings: LiveSettings, servers: Servers) -> None:
        self._settings, self._servers = settings, servers
        self.by_id: dict[str, Player] = {}
        self.by_name: dict[str, Player] = {}
        """In lower case."""
        self.hops: dict[Player, Hop] = {}
        self.changed: dict[Player, None] = {}

    def get(self, player: str) -> Player | None:
        return self.by_id.get(player)

    def is_online(self, player: Player) -> bool:
        return self.by_id.get(player.id) is player

    def online(self, ids: Iterable[str]) -> list[Player]:
        return [self.by_id[each] for each in ids if each in self.by_id]

    def find(self, query: str) -> Player | None:
        """By name or UUID, in any letter case."""
        query = query.lower()
        return self.by_name.get(query) or self.by_id.get(query)

    def touch(self, player: Player) -> None:
        self.changed[player] = None

    def take_changed(self) -> dict[Player, None]:
        changed, self.changed = self.changed, {}
        return changed

    def add(self, player_id: str, name: str) -> Player:
        player = self.by_id[player_id] = Player(player_id, name, None, self._settings.owners_voice)
        return player

    def remove(self, player: Player) -> None:
        self._end_hop(player)
        self._drop_name(player)
        del self.by_id[player.id]

    def set_activity(self, player: Player, activity: Activity) -> None:
        if activity not in TRANSITIONS[player.activity]:
            raise AssertionError(f"{player.id} cannot go from {player.activity} to {activity}")
        player.activity = activity
        self.changed[player] = None

    # What their server says.

    def enter(self, player: Player, server: Server, message: PlayerJoin) -> None:
        self._end_hop(player)
        self._drop_name(player)
        player.name, player.server, player.travel_until = message.name, server.name, 0.0
        server.players[player.id] = self.by_name[player.name.lower()] = player
        player.address = parse_address(message.ip)
        player.platform, player.level = message.platform, message.level
        player.ping, player.pings = message.ping, message.pings or None
        player.permissions = self._settings.granted(message.permissions)
        player.memo_hash = None if message.memo is None else hash(message.memo)
        # Bedrock clients claim a new Java version through Geyser, but show only legacy colours.
        is_modern = (message.client_version or 0) >= _FIRST_RGB_VERSION
        self.set_voice(player, message.locale, rgb=is_modern and message.platform == "pc")

    def leave(self, player: Player) -> None:
        if server := self._servers.connected.get(player.server or ""):
            del server.players[player.id]
        player.server, player.is_guest = None, False
        self.touch(player)

    def describe(self, player: Player, message: PlayerUpdate) -> None:
        if message.ping is not None:
            player.ping = message.ping
        if message.pings is not None:
            player.pings = message.pings
        if message.level is not None:
            player.level = message.level
        if message.permissions is not None:
            player.permissions = self._settings.granted(message.permissions)

    def set_state(self, player: Player, state: PlayerState) -> None:
        player.state = state
        self.touch(player)

    def set_voice(self, player: Player, locale: str, rgb: bool) -> None:
        player.locale = intern(locale)
        player.voice = self._settings.lang.voice(locale, rgb)
        self.touch(player)

    # Travel.

    def begin_transfer(self, player: Player, until: float) -> None:
        player.travel_until = until

    def begin_hop(self, player: Player, hop: Hop) -> None:
        self.hops[player] = hop

    def make_guest(self, player: Player) -> None:
        player.is_guest = True

    # What views have shown them. It is on the row, since a table for each would cost more memory.

    def note_memo(self, player: Player, memo_hash: int | None) -> None:
        player.memo_hash = memo_hash

    def note_teaser(self, player: Player, voice: Voice | None) -> None:
        player.teaser_voice = voice

    def _end_hop(self, player: Player) -> None:
        if hop := self.hops.pop(player, None):
            hop.timer.cancel()

    def _drop_name(self, player: Player) -> None:
        if self.by_name.get(player.name.lower()) is player:
            del self.by_name[player.name.lower()]
