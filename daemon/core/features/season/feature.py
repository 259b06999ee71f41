"""Builds the parts that run seasons and locks, and connects them to the commands and events."""

from daemon.core.features.host import FeatureHost
from daemon.core.features.season.commands import SeasonCommands
from daemon.core.features.season.locking import Locking
from daemon.core.features.season.rewarding import Rewarding
from daemon.core.features.season.rotating import Rotating
from daemon.core.features.standings.commands import StandingsCommands
from daemon.core.model import admin, signals
from daemon.core.model.events import SeasonBegan
from plugin_protocol.messages import CommandDone


def install(host: FeatureHost, standings: StandingsCommands) -> Rotating:
    env, lobby, life, seasons = host.env, host.lobby, host.lifecycle, host.lobby.seasons
    rewarding = Rewarding(env, lobby.servers)
    locking = Locking(env, seasons, lobby.players, lobby.screens, lobby.loader)
    rotating = Rotating(
        env,
        seasons,
        life.claims,
        life.matches,
        lobby.screens,
        locking,
        life.cancelling,
        life.suspending,
    )
    commands = SeasonCommands(
        env, seasons, lobby.admin, lobby.lookups, standings, locking, rotating
    )

    def reconfigure(_: object) -> None:
        seasons.reconfigure()
        locking.publish_rules()

    lobby.commands.add(*commands.verbs(), under="kitqueue")
    lobby.admin.add(admin.Lock, commands.lock)
    lobby.admin.add(admin.Unlock, commands.lock)
    lobby.admin.add(admin.RotateSeason, commands.rotate)
    lobby.routes.from_server(CommandDone, rewarding.done)
    lobby.alerts.add_check(rewarding.check)
    env.events.on(signals.Reconfigured, reconfigure)
    env.events.on(signals.StoreRefreshed, lambda _: locking.refresh())
    env.events.on(signals.ServerReported, rewarding.server_reported)
    env.events.on(signals.ServerDisconnected, rewarding.server_lost)
    env.events.on(SeasonBegan, rewarding.offer_to_all)
    locking.publish_rules()
    return rotating
