"""Loads each player's stored profile, and hands over the messages that waited for them."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from daemon.core.model.phrases import painted
from daemon.core.model.player import Player
from daemon.core.model.records import Notice, Profile, shown
from daemon.core.model.signals import (
    PlayerArrived,
    PlayerGone,
    ProfileLoaded,
    StoreRecovered,
    StoreRefreshed,
)
from daemon.core.model.storage import DeleteNotices, LoadProfile
from daemon.core.rating.calendar import day_start
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles
from daemon.core.state.servers import Server, Servers
from plugin_protocol.messages import Ack, AwaitLoaded

MAX_WATCHERS = 16
"""How many requests may wait for one player's profile."""


class ProfileLoader:
    def __init__(self, env: Env, players: Players, servers: Servers, profiles: Profiles) -> None:
        self._env, self._players, self._servers, self._profiles = env, players, servers, profiles
        self._postponed: dict[Player, None] = {}
        """The players to load when the store is back, or when they reach a server."""
        self._watchers: dict[Player, list[Callable[[], None]]] = {}
        self._delivered: set[str] = set()
        """The notices that were shown, and whose deletion is not committed yet."""
        env.events.on(PlayerArrived, self._arrived)
        env.events.on(PlayerGone, self._gone)
        env.events.on(StoreRefreshed, lambda event: self.refresh(event.players))
        env.events.on(StoreRecovered, self._load_postponed)

    def load(self, player: Player) -> None:
        env = self._env
        if not self._players.is_online(player):
            return
        if env.store.is_up:
            now, again = env.clock.now, partial(self.load, player)
            counts_matches = env.settings.counts_rated_matches
            today = day_start(env.settings.config.season, now) if counts_matches else None
            met_since = now - env.settings.longest_rematch_wait
            op = LoadProfile(player.id, player.name, now, today, met_since)
            env.store.ask(op, partial(self._loaded, player), failed=env.store.later(again))
        else:
            self._postponed[player] = None

    def refresh(self, players: Collection[str] | None) -> None:
        """Loads those players again who are online. None means everyone."""
        ids = self._players.by_id if players is None else sorted(players)
        self._env.clock.for_each(self._players.online(ids), self.load)

    def load_afresh(self, player: Player) -> None:
        """Drops a profile that is no longer true, so that they cannot play until it is loaded."""
        self._profiles.put(player, None)
        self.load(player)

    def _load_postponed(self, _: StoreRecovered) -> None:
        postponed, self._postponed = self._postponed, {}
        for player in postponed:
            self.load(player)

    def fetch_notices(self, player_id: str) -> None:
        """Messages were stored for someone who could not be told, and who may be back by now."""
        if (player := self._players.get(player_id)) and player.server:
            self.load(player)
        elif player:
            self._postponed[player] = None

    def await_loaded(self, server: Server, message: AwaitLoaded) -> None:
        player = server.players.get(message.player)
        if player is None:
            self._servers.reject(server, message.id, "not-online", "That player is not here.")
        elif player.profile is not None:
            self._servers.reply(server, Ack(id=message.id))
        elif len(watchers := self._watchers.setdefault(player, [])) < MAX_WATCHERS:
            watchers.append(partial(self.await_loaded, server, message))
        else:
            problem = f"{MAX_WATCHERS} requests wait for that player already."
            self._servers.reject(server, message.id, "too-many-requests", problem)

    def _arrived(self, event: PlayerArrived) -> None:
        if event.is_login or event.player in self._postponed:
            self._postponed.pop(event.player, None)
            self.load(event.player)

    def _gone(self, event: PlayerGone) -> None:
        self._postponed.pop(event.player, None)
        self._answer_watchers(event.player)

    def _answer_watchers(self, player: Player) -> None:
        for answer in self._watchers.pop(player, ()):
            answer()

    def _loaded(self, player: Player, profile: Profile) -> None:
        if not self._players.is_online(player):
            return
        if profile.notices and player.server is None:
            self._postponed[player] = None
        elif notices := [each for each in profile.notices if each.id not in self._delivered]:
            self._tell(player, notices, profile)
            self._delivered.update(notice.id for notice in notices)
            self._delete(DeleteNotices(tuple(notice.id for notice in notices)))
        self._profiles.put(player, profile)
        self._env.events.emit(ProfileLoaded(player))
        self._answer_watchers(player)

    def _tell(self, player: Player, notices: Sequence[Notice], profile: Profile) -> None:
        """Someone who only changed server was not away, and is told their rating as usual."""
        was_away, tell = player.profile is None, self._env.out.tell
        if was_away and not all(notice.key.startswith("season.") for notice in notices):
            tell(player, "inbox.heading")
        for notice in notices:
            standing = profile.standings.get(notice.values.get("kit_id", ""))
            if notice.key == "season.reward":
                tell(player, notice.key, text=painted(notice.values["text"]))
            elif was_away or standing is None or standing.rating is None:
                tell(player, notice.key, **notice.values)
            else:
                tell(player, "result.rating", rating=shown(standing.rating), **notice.values)

    def _delete(self, op: DeleteNotices) -> None:
        store = self._env.store
        again = store.later(partial(self._delete, op))
        store.ask(op, lambda _: self._delivered.difference_update(op.ids), failed=again)
