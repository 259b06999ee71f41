"""Builds the shared tables and the parts of the lobby, and connects them."""

from daemon.core.lobby.action_bars import ActionBarView
from daemon.core.lobby.admin import AdminDesk
from daemon.core.lobby.alerts import Alerts
from daemon.core.lobby.commands import Commands
from daemon.core.lobby.gates import Gates
from daemon.core.lobby.lookups import Lookups
from daemon.core.lobby.presence import Presence
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.lobby.routes import MessageRoutes
from daemon.core.lobby.screens import Screens
from daemon.core.lobby.transfers import Transfers
from daemon.core.model.records import Stored
from daemon.core.model.signals import Reconfigured
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers
from daemon.core.state.sightings import Sightings
from plugin_protocol import messages as wire


class Lobby:
    """Only wiring takes this whole. A part is given the few that it needs."""

    def __init__(self, env: Env, stored: Stored) -> None:
        self.seasons = Seasons(env.clock, env.settings, stored)
        self.servers = servers = Servers(env, stored)
        self.players = players = Players(env.clock, env.settings, servers)
        self.profiles = Profiles(env, players)
        sightings = Sightings()

        self.routes = routes = MessageRoutes(sightings)
        self.commands = Commands(env)
        self.admin = AdminDesk(env, players, servers)
        self.gates = Gates(env, self.seasons, servers)
        self.lookups = Lookups(env, players, servers)
        self.alerts = Alerts(env, servers)
        self.screens = Screens(env.out, players)
        self.bars = ActionBarView(env.clock, env.out)
        self.loader = ProfileLoader(env, players, servers, self.profiles)
        self.transfers = Transfers(env, players, servers)
        self.presence = Presence(env, players, servers, sightings, self.screens, self.alerts)

        routes.from_server(wire.ServerStatus, self.presence.server_status)
        routes.from_server(wire.PlayerJoin, self.presence.join)
        routes.from_player(wire.PlayerUpdate, self.presence.update)
        routes.from_player(wire.PlayerQuit, self.presence.quit)
        routes.from_server(wire.AwaitLoaded, self.loader.await_loaded)
        routes.from_server(wire.Command, self.commands.run)
        routes.from_server(wire.Complete, self.commands.complete)

        def announce_commands(_: Reconfigured) -> None:
            self.commands.reconfigure()
            for server in servers.connected:
                env.out.send(server, self.commands.setup())

        env.events.on(Reconfigured, announce_commands)
        env.events.on(Reconfigured, self.presence.reconfigure)
        self.screens.add(self.bars)
