"""Builds the parts that carry out the staff's actions, and connects them to the admin's desk."""

from daemon.core.features.dodging.feature import Cooldowns
from daemon.core.features.host import FeatureHost
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.staff import actions
from daemon.core.features.staff.banning import Banning
from daemon.core.features.staff.bans import Bans
from daemon.core.features.staff.matches import MatchActions
from daemon.core.features.staff.network import NetworkActions
from daemon.core.features.staff.players import PlayerActions
from daemon.core.features.staff.refunding import Refunding
from daemon.core.features.staff.releasing import Releasing
from daemon.core.features.staff.requests import CheckLateResult
from daemon.core.features.staff.resetting import Resetting
from daemon.core.features.staff.roster import Roster
from daemon.core.features.staff.stories import Stories
from daemon.core.match.signals import ResultOfVoided
from daemon.core.model.signals import PlayerGone, ProfileChanged


def install(host: FeatureHost, cooldowns: Cooldowns, leaving: Leaving) -> None:
    env, lobby, lifecycle, desk = host.env, host.lobby, host.lifecycle, host.lobby.admin
    players = PlayerActions(env, lobby.players, lobby.profiles, lobby.presence, lifecycle.matches)
    releasing = Releasing(env, lobby.players, lobby.loader, lifecycle, cooldowns, leaving)
    matches = MatchActions(
        env,
        lobby.players,
        lobby.loader,
        lifecycle.matches,
        lifecycle.suspending,
        lifecycle.settling,
    )
    bans = Bans(env, lobby.players, lobby.profiles, lifecycle)
    refunding = Refunding(env, lobby.players, lobby.profiles, lobby.loader, lifecycle)
    banning, roster = Banning(env, bans, refunding), Roster(env)
    resetting = Resetting(env, lobby.seasons, lobby.players, lobby.loader, lifecycle.claims)
    network = NetworkActions(lobby.servers)

    # A ban or an erasure of an unknown UUID would only store it, and it may be an erased one.
    desk.add_for_player(actions.Ban, banning.ban)
    desk.add_for_player(actions.Unban, banning.unban, strangers=True)
    desk.add(actions.ListBans, banning.show)
    desk.add_for_player(actions.Refund, refunding.refund)
    desk.add_for_player(actions.UndoRefund, refunding.undo)
    desk.add_for_player(actions.Reset, resetting.reset)
    desk.add_for_player(actions.Erase, players.erase)
    desk.add_for_player(actions.SetRating, players.set_rating, strangers=True)
    desk.add_for_player(actions.Release, releasing.release, strangers=True)
    desk.add(actions.ResolveMatch, matches.resolve)
    desk.add(actions.VoidMatch, matches.void)
    desk.add(actions.ExplainMatch, Stories(env, lifecycle.matches).explain)
    desk.add(actions.Enrol, roster.enrol)
    desk.add(actions.RemoveStaff, roster.remove)
    desk.add(actions.ListStaff, roster.show)
    desk.add(actions.Drain, network.drain)
    desk.add(actions.Undrain, network.drain)
    lobby.gates.add_waiting_rule(bans.refusal_to_wait)
    env.events.on(ProfileChanged, bans.profile_changed)
    env.events.on(PlayerGone, bans.player_gone)
    env.events.on(ResultOfVoided, refunding.correct)
    env.events.on(CheckLateResult, lambda _: refunding.carry_on())
    lifecycle.matches.add_extra_writes(refunding.check_if_late)
    bans.end_due()
    refunding.carry_on()
