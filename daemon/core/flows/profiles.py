"""Loading a player's stored profile, and following every change that the store confirms."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from daemon.core.flows.leaving import Leaving
from daemon.core.model.events import CoinsChanged
from daemon.core.model.player import Player
from daemon.core.model.records import Change, MatchRecord, Profile
from daemon.core.model.storage import DeleteNotices, LoadProfile, NoteOpponents, Settlement
from daemon.core.rating.calendar import day_start
from daemon.core.rating.outcomes import sides_of
from daemon.core.state.boards import BoardCache
from daemon.core.state.clock import Clock
from daemon.core.state.outbox import Outbox
from daemon.core.state.players import Players
from daemon.core.state.profiles import MAX_WATCHERS, ProfileCache
from daemon.core.state.queues import Queues
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.store_client import StoreClient, Writes
from daemon.core.views.results import ResultView
from plugin_protocol.messages import Ack, AwaitLoaded


@dataclass(frozen=True, slots=True)
class Profiles:
    clock: Clock
    settings: LiveSettings
    out: Outbox
    store: StoreClient
    players: Players
    servers: Servers
    cache: ProfileCache
    boards: BoardCache
    queues: Queues
    results: ResultView
    leaving: Leaving

    # Loading.

    def load(self, player: Player) -> None:
        if not self.players.is_online(player):
            return
        if self.store.is_up:
            now, again = self.clock.now, partial(self.load, player)
            today = (
                day_start(self.settings.config.season, now)
                if self.settings.counts_rated_matches
                else None
            )
            op = LoadProfile(player.id, player.name, now, today)
            self.store.ask(op, partial(self._loaded, player), failed=self.store.later(again))
        else:
            self.cache.postpone(player)

    def load_afresh(self, player: Player) -> None:
        """What they have is no longer true, so they cannot queue until it is loaded."""
        self.cache.put(player, None)
        self.load(player)

    def load_if_postponed(self, player: Player) -> None:
        if self.cache.resume(player):
            self.load(player)

    def load_postponed(self) -> None:
        for player in list(self.cache.postponed):
            self.load_if_postponed(player)

    def fetch_notices(self, player_id: str) -> None:
        """Messages were stored for someone who could not be told, and may be back by now."""
        if (player := self.players.get(player_id)) and player.server:
            self.load(player)
        elif player:
            self.cache.postpone(player)

    def await_loaded(self, server: Server, message: AwaitLoaded) -> None:
        player = server.players.get(message.player)
        answer = partial(self.await_loaded, server, message)
        if player is None:
            self.servers.reject(server, message.id, "not-online", "That player is not here.")
        elif player.profile is not None:
            self.servers.reply(server, Ack(id=message.id))
        elif not self.cache.watch(player, answer):
            problem = f"{MAX_WATCHERS} requests wait for that player already."
            self.servers.reject(server, message.id, "too-many-requests", problem)

    def answer_watchers(self, player: Player) -> None:
        for answer in self.cache.take_watchers(player):
            answer()

    def _loaded(self, player: Player, profile: Profile) -> None:
        if not self.players.is_online(player):
            return
        if profile.notices and player.server:
            self._deliver(player, profile)
        elif profile.notices:
            self.cache.postpone(player)
        earlier = player.profile
        self.cache.put(player, profile)
        if player.tickets and profile != earlier:
            self.queues.reindex(player.tickets.values())
            self.leaving.recheck(player.tickets.values())
        self.answer_watchers(player)

    def _deliver(self, player: Player, profile: Profile) -> None:
        if notices := self.cache.take_undelivered(profile.notices):
            self.results.deliver(player, notices, profile)
            self._delete(DeleteNotices(tuple(notice.id for notice in notices)))

    def _delete(self, op: DeleteNotices) -> None:
        again = self.store.later(partial(self._delete, op))
        self.store.ask(op, lambda _: self.cache.note_deleted(op.ids), failed=again)

    # Changes.

    def apply_change(self, kit: str, change: Change) -> None:
        if player := self.players.get(change.player):
            self.cache.set_standing(player, kit, change.standing)
            self.boards.expire(player.id)
            self.queues.reindex(player.tickets.values())  # A first skill comes from all ratings.

    def apply_settlement(self, match: MatchRecord, settlement: Settlement, is_first: bool) -> None:
        for change in settlement.changes:
            self.apply_change(match.kit, change)
        for player in self.players.online(settlement.skills):
            self.cache.set_fields(player, skill=settlement.skills[player.id], past_ratings=None)
            self.queues.reindex(player.tickets.values())
        self.apply_balances(settlement.balances)
        if is_first and self.settings.counts_rated_matches:
            for player in self.players.online(
                it.player for it in settlement.changes if it.after is not None
            ):
                self.cache.note_rated_match(player, match.ended_at or self.clock.now)

    def apply_balances(self, balances: Mapping[str, int]) -> None:
        for player_id, balance in balances.items():
            if (player := self.players.get(player_id)) and player.profile:
                if player.profile.coins == balance:
                    continue
                self.cache.set_fields(player, coins=balance)
                self.leaving.recheck(player.tickets.values())
            self.out.emit(CoinsChanged(self.clock.now, player_id, balance))

    def apply_ban(self, player_id: str, banned: bool) -> None:
        if player := self.players.get(player_id):
            self.cache.set_fields(player, banned=banned)
            self.leaving.recheck(player.tickets.values())

    def apply_snapshots(self, snapshots: Mapping[str, tuple[str, ...]]) -> None:
        for player in self.players.online(snapshots):
            self.cache.set_snapshot(player, snapshots[player.id])

    def meeting_of(self, match: MatchRecord) -> Writes:
        """The write that makes recent opponents of a match's players, if it has two sides."""
        if match.challenge or len(sides := sides_of(match)) != 2:
            return ()
        pairs = tuple([(one.player, other.player) for one in sides[0] for other in sides[1]])
        now = self.clock.now
        return (NoteOpponents(pairs, now, now - self.settings.longest_rematch_wait),)

    def apply_meetings(self, writes: Writes) -> None:
        for met in writes:
            if isinstance(met, NoteOpponents):
                ids = dict.fromkeys(
                    [each for side in zip(*met.pairs, strict=True) for each in side]
                )
                for player in self.players.online(ids):
                    self.cache.add_opponents(player, met)
                    self.queues.reindex(player.tickets.values())
