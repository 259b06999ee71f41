"""Builds the parties' parts, and connects them to the commands and events."""

from daemon.core.features.host import FeatureHost
from daemon.core.features.party.changes import PartyChanges
from daemon.core.features.party.commands import PartyCommands
from daemon.core.features.party.state import Parties
from daemon.core.lobby.offers import Offers
from daemon.core.model.signals import PlayerArrived, PlayerGone
from plugin_protocol.messages import SetParty

_MAX_INVITATIONS = 16


def install(host: FeatureHost) -> Parties:
    env, lobby = host.env, host.lobby
    parties = Parties(env.events, lobby.players)
    changes = PartyChanges(env, lobby.players, parties, Offers[None](env, _MAX_INVITATIONS))
    lobby.commands.add(PartyCommands(env.out, lobby.lookups, parties, changes).verb())
    lobby.routes.from_server(SetParty, changes.adopt)
    env.events.on(PlayerArrived, changes.restore_from_memo)
    env.events.on(PlayerGone, changes.player_gone)
    return parties
