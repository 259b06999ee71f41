"""Builds the challenges' parts, and connects them to the commands and events."""

from daemon.core.features.challenge.actions import StartMatch
from daemon.core.features.challenge.arranging import Arranging
from daemon.core.features.challenge.commands import ChallengeCommands
from daemon.core.features.challenge.duels import Duels
from daemon.core.features.challenge.orders import Orders
from daemon.core.features.host import FeatureHost
from daemon.core.features.party.state import Parties
from daemon.core.model.events import MatchClosed
from daemon.core.model.signals import PlayerGone
from plugin_protocol.messages import OrderMatch


def install(host: FeatureHost, parties: Parties) -> None:
    env, lobby, players = host.env, host.lobby, host.lobby.players
    arranging = Arranging(env.out, lobby.servers, lobby.gates, host.lifecycle.forming)
    duels = Duels(env, players, lobby.profiles, parties, arranging)
    commands = ChallengeCommands(env, players, lobby.lookups, parties, arranging, duels)
    orders = Orders(env, players, lobby.servers, lobby.admin, arranging)

    lobby.commands.add(*commands.verbs())
    lobby.commands.add(*commands.party_verbs(), under="party")
    lobby.admin.add(StartMatch, orders.from_admin)
    lobby.routes.from_server(OrderMatch, orders.from_server)
    env.events.on(MatchClosed, duels.match_closed)
    env.events.on(PlayerGone, duels.player_gone)
