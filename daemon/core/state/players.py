"""The player table: who is online, where, and as their server describes them.

Any change to a row marks it. The screens take the marked rows before messages are sent, so a new
action bar or menu is made once, and only for those players.
"""

import math
from collections.abc import Iterable
from sys import intern

from msgspec import Struct

from daemon.config import Voice
from daemon.core.model.names import as_uuid, best_fits, spellings
from daemon.core.model.player import Activity, Player, Region
from daemon.core.model.records import Identity
from daemon.core.pairing.boosting import parse_address
from daemon.core.state.clock import Clock, Timer
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from plugin_protocol.messages import PlayerJoin, PlayerState, PlayerUpdate

_FIRST_RGB_VERSION = 735
"""The protocol number of Minecraft 1.16."""

TRANSITIONS: dict[Activity, tuple[Activity, ...]] = {
    # From idle, a challenge claims a player, and a resync finds one in a running match.
    Activity.IDLE: (Activity.QUEUED, Activity.CLAIMED, Activity.FIGHTING),
    Activity.QUEUED: (Activity.IDLE, Activity.CLAIMED),
    Activity.CLAIMED: (Activity.IDLE, Activity.FIGHTING),
    Activity.FIGHTING: (Activity.IDLE,),
}
_IN_MATCH = (Activity.CLAIMED, Activity.FIGHTING)


class Hop(Struct):
    """A player has left `origin`, and is logged out unless they reach another server in time."""

    origin: str
    timer: Timer


class Players:
    def __init__(self, clock: Clock, settings: LiveSettings, servers: Servers) -> None:
        self._clock, self._settings, self._servers = clock, settings, servers
        self.by_id: dict[str, Player] = {}
        self.get = self.by_id.get
        self.by_name: dict[str, Player] = {}
        """The names are case-folded."""
        self._namesakes: list[Player] = []
        """The players whose name another has in `by_name`, as offline mode allows."""
        self.hops: dict[Player, Hop] = {}
        self.changed: dict[Player, None] = {}

    def is_online(self, player: Player) -> bool:
        return self.by_id.get(player.id) is player

    def online(self, ids: Iterable[str]) -> list[Player]:
        return list(filter(None, map(self.get, ids)))

    def fitting(self, typed: str) -> list[Player]:
        """Returns the online players whom a name or a UUID fits best."""
        if uuid := as_uuid(typed):
            return self.online([uuid])
        names = spellings(typed)
        found = [self.by_name[name] for name in names if name in self.by_name]
        found += [each for each in self._namesakes if each.name.casefold() in names]
        fits = best_fits(typed, (Identity(each.id, each.name) for each in found))
        return self.online(each.player for each in fits)

    def find(self, typed: str) -> Player | None:
        """Returns None if nobody fits, or if several do."""
        fits = self.fitting(typed)
        return fits[0] if len(fits) == 1 else None

    def find_exactly(self, typed: str) -> Player | None:
        """Takes only the exact name, since another spelling may fit an offline player better."""
        found = self.find(typed)
        return found if found and (found.name == typed or as_uuid(typed)) else None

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
        player.activity, player.in_match = activity, activity in _IN_MATCH
        player.idle_since = self._clock.now if activity is Activity.IDLE else math.inf
        self.changed[player] = None

    # What their server says.

    def enter(self, player: Player, server: Server, message: PlayerJoin) -> None:
        self._end_hop(player)
        if player.name != message.name or self.by_name.get(player.name.casefold()) is not player:
            self._rename(player, message.name)
        player.server, player.travel_until = server.name, 0.0
        server.players[player.id] = player
        player.address = parse_address(message.ip)
        player.region = server.region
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
        player.server = None

    def describe(self, player: Player, message: PlayerUpdate) -> None:
        if message.ping is not None:
            player.ping = message.ping
        if message.pings is not None:
            player.pings = message.pings
        if message.level is not None:
            player.level = message.level
        if message.permissions is not None:
            player.permissions = self._settings.granted(message.permissions)

    def set_region(self, player: Player, region: Region) -> None:
        player.region = region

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

    # What views have shown them. It is on the row, since a table for each would cost more memory.

    def note_memo(self, player: Player, memo_hash: int | None) -> None:
        player.memo_hash = memo_hash

    def note_teaser(self, player: Player, voice: Voice | None) -> None:
        player.teaser_voice = voice

    def note_hotbar(self, player: Player, hotbar: object) -> None:
        player.hotbar = hotbar

    def _end_hop(self, player: Player) -> None:
        if hop := self.hops.pop(player, None):
            hop.timer.cancel()

    def _rename(self, player: Player, name: str) -> None:
        self._drop_name(player)
        player.name = name
        if self.by_name.setdefault(name.casefold(), player) is not player:
            self._namesakes.append(player)

    def _drop_name(self, player: Player) -> None:
        if self.by_name.get(player.name.casefold()) is player:
            del self.by_name[player.name.casefold()]
        elif player in self._namesakes:
            self._namesakes.remove(player)
