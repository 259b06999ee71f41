"""Who is online, where, and in what state. Game servers are the truth about that.

A proxy reports a change of server as a quit on one and a join on another, in either order. So a
quit only begins a *hop*: the player keeps everything, is paired with nobody, and is logged out if
no other server reports them in time.
"""

from dataclasses import dataclass
from functools import partial

from daemon.core.flows.cancelling import Cancelling
from daemon.core.flows.joining import Joining
from daemon.core.flows.leaving import Leaving
from daemon.core.flows.parties import PartyChanges
from daemon.core.flows.profiles import Profiles
from daemon.core.flows.starting import Starting
from daemon.core.flows.suspending import Suspending
from daemon.core.flows.transfers import Transfers
from daemon.core.model.player import FREE_STATES, Activity, Player
from daemon.core.state.boards import BoardCache
from daemon.core.state.claims import Claims
from daemon.core.state.clock import Clock
from daemon.core.state.matches import Matches
from daemon.core.state.parties import Parties
from daemon.core.state.players import Hop, Players
from daemon.core.state.profiles import ProfileCache
from daemon.core.state.queues import Place, Queues
from daemon.core.state.servers import Server, Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.state.sightings import Sightings
from daemon.core.views.alerts import AlertView
from daemon.core.views.memos import read_memo
from daemon.core.views.screens import Screens
from plugin_protocol.messages import PlayerJoin, PlayerQuit, PlayerState, PlayerUpdate

MAX_PLAYERS = 1_000_000
_MAX_WAIT_SECONDS = 86400
"""Of a place in a memo."""


@dataclass(frozen=True, slots=True)
class Presence:
    clock: Clock
    settings: LiveSettings
    players: Players
    sightings: Sightings
    cache: ProfileCache
    boards: BoardCache
    servers: Servers
    parties: Parties
    queues: Queues
    claims: Claims
    matches: Matches
    screens: Screens
    alerts: AlertView
    profiles: Profiles
    transfers: Transfers
    joining: Joining
    leaving: Leaving
    party_changes: PartyChanges
    starting: Starting
    cancelling: Cancelling
    suspending: Suspending

    # Coming.

    def join(self, server: Server, message: PlayerJoin, is_guest: bool = False) -> None:
        """A login, a resync, or the arrival of someone who was on another server."""
        player = self.players.get(message.player)
        hop = self.players.hops.get(player) if player else None
        if player and hop and hop.origin == server.name and not self._was_sent_away(player):
            self._log_out(player, dodged=True)  # They changed no server, so they did log out.
            player = self.players.get(message.player)
        if player is None and len(self.players.by_id) >= MAX_PLAYERS:
            problem = f"{MAX_PLAYERS:,} players are online, which is the limit."
            self.servers.reject(server, None, "too-many-players", problem)
            return
        is_login = player is None
        if player is None:
            player = self.players.add(message.player, message.name)
            if player.id in self.matches.playing:
                self.players.set_activity(player, Activity.FIGHTING)
        elif player.server and player.server != server.name:
            self.sightings.keep(player, player.server, message)
        is_guest = is_guest or self._was_sent_away(player)
        self._leave_server(player)
        self.players.enter(player, server, message)
        if message.ip and player.address is None:
            self.alerts.unreadable_address(server.name)
        self._set_state(player, message.state)
        (self.profiles.load if is_login else self.profiles.load_if_postponed)(player)
        self.screens.send_hotbar(player)
        if is_login:
            self.suspending.remind_on_login(player)
        if match := self.matches.playing.get(player.id):
            self.suspending.suspend_if_deserted(match)
        if message.memo:
            self._recall(player, message.memo)
        self.queues.reindex(player.tickets.values())
        self.starting.player_arrived(player)
        if not server.lobby_spawn and (is_guest or player.is_guest or player.in_match):
            self.players.make_guest(player)
            self.transfers.see_home(player, server)

    def _recall(self, player: Player, data: bytes) -> None:
        """Gives back the party and the places that their server has kept for them."""
        if (memo := read_memo(data)) is None:
            return
        if memo.is_guest:
            self.players.make_guest(player)
        self.party_changes.recall(player, memo.party)
        party, now, kits = self.parties.of(player.id), self.clock.now, self.settings.kits
        is_same_party = list(memo.party) == list(party.members if party else ())
        if not is_same_party or self.parties.leader_of(player.id) != player.id:
            return
        places = {
            kit: Place(min(since, now))
            for kit, since in memo.kits.items()
            if kit in kits and since > now - _MAX_WAIT_SECONDS
        }
        match = self.matches.playing.get(player.id)
        if player.free:
            self.joining.restore(player, places)
        elif match and not match.record.confirmed and player.state in FREE_STATES:
            held = [self.queues.draft(kits[kit], (player,), it.since) for kit, it in places.items()]
            self.queues.hold(player, held)

    # Changing.

    def update(self, player: Player, message: PlayerUpdate) -> None:
        level, pings = player.level, (player.ping, player.pings)
        self.players.describe(player, message)
        if message.locale is not None and message.locale != player.locale:
            self.players.set_voice(player, message.locale, player.voice.rgb)
            self.screens.send_hotbar(player)
        if player.level != level:
            self.queues.reindex(player.tickets.values())
        elif (player.ping, player.pings) != pings:
            tickets, kit_of = player.tickets.values(), self.queues.kit_of
            self.queues.reindex([it for it in tickets if kit_of(it).max_ping_difference])
        if message.permissions is not None:
            self.leaving.recheck(player.tickets.values())
        if message.state is not None:
            self._set_state(player, message.state)

    def reconfigure(self, player: Player) -> None:
        self.leaving.recheck(player.tickets.values())
        self.players.set_voice(player, player.locale, player.voice.rgb)
        self.screens.send_hotbar(player)

    def _set_state(self, player: Player, state: PlayerState) -> None:
        earlier = player.state
        self.players.set_state(player, state)
        if state in FREE_STATES or state == earlier:
            return
        if match := self.matches.playing.get(player.id):
            self.queues.hold(player, ())
            if state == "fighting" and player.server == match.record.server:
                self.matches.confirm(match)
        if claim := self.claims.of.get(player):
            by_choice = state in ("editing-kit", "spectating")
            self.cancelling.cancel(claim, "player-left", [player], dodged=by_choice)
        elif player.tickets or player.held or player.id in self.queues.pending:
            self.leaving.leave_all(player)

    # Going.

    def quit(self, player: Player, _: PlayerQuit) -> None:
        was_sent, origin = self._was_sent_away(player), player.server or ""
        seconds = self.settings.config.servers.hop_seconds if len(self.servers.connected) > 1 else 0
        if not (was_sent or seconds):
            self._log_out(player, dodged=True)
            return
        self._leave_server(player)
        if was_sent or not self._find_elsewhere(player):
            self.joining.suspend(player)
            # Whether someone who was sent away logged out or was lost by the proxy is not known.
            log_out = partial(self._log_out, player, dodged=not was_sent)
            timer = self.clock.at(max(player.travel_until, self.clock.now + seconds), log_out)
            self.players.begin_hop(player, Hop(origin, timer))

    def server_lost(self, server: Server) -> None:
        """Nobody is blamed, and whoever is in its resync gets their places and party back."""
        players = list(server.players.values())
        for player in players:
            self._remove(player)
        for player in players:
            if claim := self.claims.of.get(player):
                self.cancelling.cancel(claim, "server-lost")
            self.joining.suspend(player)
            self.party_changes.await_return(player.id)
        self.sightings.server_lost(server.name)
        for player in players:
            self._find_elsewhere(player)

    def end_hop(self, player: Player) -> None:
        """Takes a quit for a logout now, without waiting to see whether it was one."""
        if player in self.players.hops:
            self._log_out(player, dodged=False)

    def _was_sent_away(self, player: Player) -> bool:
        return player.travel_until > self.clock.now

    def _log_out(self, player: Player, dodged: bool) -> None:
        self.leaving.leave_all(player)
        self._remove(player)
        if claim := self.claims.of.get(player):
            self.cancelling.cancel(claim, "player-left", [player], dodged)
        self.party_changes.remove(player.id)
        self._find_elsewhere(player)

    def _find_elsewhere(self, player: Player) -> bool:
        if found := self.sightings.take(player.id):
            server, sighting = found
            self.join(self.servers.connected[server], sighting.join, sighting.is_guest)
        return found is not None

    def _remove(self, player: Player) -> None:
        self._leave_server(player)
        self.cache.resume(player)
        self.boards.forget(player.id)
        self.queues.hold(player, ())
        self.players.remove(player)
        self.profiles.answer_watchers(player)

    def _leave_server(self, player: Player) -> None:
        self.screens.forget(player)
        self.players.leave(player)
