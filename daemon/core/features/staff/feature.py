"""Builds the staff's actions, and connects them to the admin's desk."""

from daemon.core.features.dodging.feature import Cooldowns
from daemon.core.features.host import FeatureHost
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.staff import actions
from daemon.core.features.staff.matches import MatchActions
from daemon.core.features.staff.network import NetworkActions
from daemon.core.features.staff.players import PlayerActions, against_banned
from daemon.core.features.staff.releasing import Releasing


def install(host: FeatureHost, cooldowns: Cooldowns, leaving: Leaving) -> None:
    env, lobby, lifecycle, desk = host.env, host.lobby, host.lifecycle, host.lobby.admin
    players = PlayerActions(env, lobby.players, lobby.profiles, lobby.presence, lifecycle.matches)
    releasing = Releasing(env, lobby.players, lobby.loader, lifecycle, cooldowns, leaving)
    matches = MatchActions(env, lifecycle.matches, lifecycle.suspending, lifecycle.settling)
    network = NetworkActions(lobby.servers)

    # A ban or an erasure of an unknown UUID would only store it, and it may be an erased one.
    desk.add_for_player(actions.Ban, players.ban)
    desk.add_for_player(actions.Unban, players.ban)
    desk.add_for_player(actions.Erase, players.erase)
    desk.add_for_player(actions.SetRating, players.set_rating, strangers=True)
    desk.add_for_player(actions.Release, releasing.release, strangers=True)
    desk.add(actions.ResolveMatch, matches.resolve)
    desk.add(actions.VoidMatch, matches.void)
    desk.add(actions.Drain, network.drain)
    desk.add(actions.Undrain, network.drain)
    lobby.gates.add_waiting_rule(against_banned)
