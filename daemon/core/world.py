"""The state that every part of the core shares."""

from collections.abc import Iterable, Sequence
from random import Random

from daemon.config import Settings
from daemon.core.catalogue import Catalogue
from daemon.core.chores import Chores
from daemon.core.model.player import Player
from daemon.core.model.records import Shared
from daemon.core.outbox import Outbox
from daemon.core.permissions import Permissions
from daemon.core.rating.ranks import Ladder
from daemon.core.servers import Servers
from daemon.core.timers import Timers
from plugin_protocol.messages import Transfer


class World:
    def __init__(self, settings: Settings, shared: Shared, now: float, seed: int) -> None:
        self.now = now
        self.started_at = now
        self.random = Random(seed)
        self.shared = shared
        self.store_up = True
        self.players: dict[str, Player] = {}
        self.names: dict[str, Player] = {}
        """By name in lower case."""
        self.touched: dict[Player, None] = {}
        """Players whose bars, menu and memo may be out of date."""
        self.servers = Servers()
        self.timers = Timers()
        self.chores = Chores()
        self.out = Outbox()
        self._id_count = self.random.getrandbits(39)
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self.config = settings.config
        self.lang = settings.lang
        self.kits = Catalogue(self.config.kits)
        self.ladder = Ladder(self.config.ranks)
        self.permissions = Permissions(self.config)

    def new_id(self) -> str:
        """Sorts by time, which keeps the store's indexes compact, and is unique across realms."""
        self._id_count += 1
        return f"{int(self.now):08x}{self._id_count:010x}"

    def touch(self, player: Player) -> None:
        self.touched[player] = None

    def is_online(self, player: Player) -> bool:
        return self.players.get(player.id) is player

    def online(self, ids: Iterable[str]) -> list[Player]:
        return [self.players[each] for each in ids if each in self.players]

    def find(self, query: str) -> Player | None:
        """By name or UUID, in any letter case."""
        query = query.lower()
        return self.names.get(query) or self.players.get(query)

    def is_locked(self, kit: str | None = None) -> bool:
        shared = self.shared
        return shared.locked or shared.rotation is not None or kit in shared.locked_kits

    def cheapest_server(
        self, kit: str, players: Sequence[Player], but: Sequence[str] = ()
    ) -> str | None:
        weight = self.config.servers.load_weight_ms
        return self.servers.cheapest(kit, players, self.now, weight, but)

    def transfer(self, player: Player, server: str | None) -> None:
        if server is not None and player.server not in (server, None):
            player.travel_until = self.now + self.config.queue.transfer_timeout_seconds
            self.out.send(player.server, Transfer(player=player.id, server=server))

    def send_home(self, player: Player, home: str | None) -> None:
        self.transfer(player, self.servers.lobby_for(player, home))
