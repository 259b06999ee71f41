"""Builds the steps of a match's life, and connects them to the messages and events they need."""

from daemon.core.lobby.lobby import Lobby
from daemon.core.match.cancelling import Cancelling
from daemon.core.match.claims import Claims
from daemon.core.match.fighting import Fighting
from daemon.core.match.forming import Forming
from daemon.core.match.matches import Matches
from daemon.core.match.results import ResultView
from daemon.core.match.resyncing import Resyncing
from daemon.core.match.settling import Settling
from daemon.core.match.signals import PlayersFreed, TimeToGoHome
from daemon.core.match.snapshots import Snapshots
from daemon.core.match.starting import Starting
from daemon.core.match.suspending import Suspending
from daemon.core.model import signals
from daemon.core.model.player import Activity
from daemon.core.state.env import Env
from plugin_protocol import messages as wire


class Lifecycle:
    """What a feature may do with matches.

    It asks for one with `forming.request`, and hears of it through the events `MatchFound`,
    `MatchStarted`, `ClaimCancelled`, `MatchSuspended` and `MatchClosed`. With
    `matches.add_extra_writes` it has writes of its own committed with a start or a result.
    """

    def __init__(self, env: Env, lobby: Lobby) -> None:
        players, servers, profiles = lobby.players, lobby.servers, lobby.profiles
        self.claims = claims = Claims(env, players, servers)
        self.matches = matches = Matches(env, players, servers)
        self.snapshots = snapshots = Snapshots(matches)
        results = ResultView(env.settings, env.out, lobby.seasons)
        self.settling = settling = Settling(env, players, profiles, lobby.loader, matches, results)
        self.cancelling = cancelling = Cancelling(env, servers, claims, settling)
        self.suspending = suspending = Suspending(
            env, players, servers, claims, matches, cancelling, settling
        )
        starting = Starting(env, servers, lobby.transfers, claims, matches, cancelling, suspending)
        self.forming = Forming(
            env, lobby.seasons, profiles, claims, snapshots, starting, cancelling
        )
        fighting = Fighting(env, players, servers, matches, suspending, settling)
        self.resyncing = resyncing = Resyncing(env, players, servers, matches, suspending, settling)

        route = lobby.routes.from_server
        route(wire.ArenaReady, starting.arena_ready)
        route(wire.ArenaFailed, starting.arena_failed)
        route(wire.MatchProgress, fighting.progress)
        route(wire.MatchInterrupted, fighting.interrupted)
        route(wire.MatchResult, fighting.result)
        route(wire.Sync, resyncing.sync)

        def send_home(event: TimeToGoHome) -> None:
            for player, home in event.homes.items():
                lobby.transfers.send_home(player, home)

        def rescue(event: PlayersFreed) -> None:
            for player in event.players:
                lobby.transfers.rescue(player)

        on = env.events.on
        on(signals.PlayerLoggedIn, resyncing.player_logged_in)
        on(signals.PlayerArrived, suspending.player_arrived)
        on(signals.PlayerArrived, starting.player_arrived)
        on(signals.PlayerChanged, resyncing.player_changed)
        on(signals.PlayerChanged, cancelling.player_changed)
        on(signals.PlayerGone, cancelling.player_gone)
        on(signals.ServerDisconnected, starting.server_lost)
        on(signals.ServerDisconnected, lambda it: resyncing.server_silent(it.server, it.last_heard))
        on(TimeToGoHome, send_home)
        on(PlayersFreed, rescue)
        lobby.bars.add_source(Activity.CLAIMED, self.forming.bar_for)
