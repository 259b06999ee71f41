"""Builds the queues' parts, and connects them to the commands, events and screens."""

from dataclasses import dataclass

from daemon.core.features.host import FeatureHost
from daemon.core.features.party.state import Parties, PartyChanged
from daemon.core.features.queue.alerts import QueueAlerts
from daemon.core.features.queue.bar import QueueBar
from daemon.core.features.queue.commands import QueueCommands
from daemon.core.features.queue.hotbar import HotbarView
from daemon.core.features.queue.joining import Joining
from daemon.core.features.queue.keeping import Keeping
from daemon.core.features.queue.ladders import remember_ladders
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.queue.matching import Matching
from daemon.core.features.queue.memos import MemoView
from daemon.core.features.queue.menus import MenuView
from daemon.core.features.queue.picking import Picking
from daemon.core.features.queue.rules import QueueRules
from daemon.core.features.queue.state import Queues
from daemon.core.features.queue.teaser import TeaserView
from daemon.core.features.queue.waits import WaitView
from daemon.core.match.signals import PlayersClaimed, PlayersFreed
from daemon.core.model import events, signals
from daemon.core.model.player import Activity
from daemon.core.model.storage import NoteOpponents
from plugin_protocol.messages import MenuClick, MenuClosed


@dataclass(frozen=True, slots=True)
class QueueFeature:
    """The parts that the engine and other features use."""

    queues: Queues
    matching: Matching
    leaving: Leaving
    menus: MenuView
    waits: WaitView


def install(host: FeatureHost, parties: Parties) -> QueueFeature:
    env, lobby, lifecycle = host.env, host.lobby, host.lifecycle
    players, servers, gates, matches = lobby.players, lobby.servers, lobby.gates, lifecycle.matches
    queues = Queues(env.clock, env.settings, players, parties, servers)
    leaving = Leaving(env, players, lobby.seasons, gates, parties, queues)
    joining = Joining(env, players, gates, lifecycle.snapshots, parties, queues, leaving)
    picking = Picking(env, host.random, servers, gates, parties, queues, joining)
    keeping = Keeping(env, players, matches, parties, queues, joining, leaving)
    matching = Matching(env, players, servers, lobby.profiles, queues, keeping, lifecycle.forming)
    menus = MenuView(env, gates, queues, matches, joining, leaving)
    waits = WaitView(env, players, gates, parties, queues)
    hotbar = HotbarView(env, players, queues)
    commands = QueueCommands(env, gates, lifecycle.forming, joining, picking, leaving, menus, waits)
    rules = QueueRules(env.clock, env.settings, parties)

    lobby.commands.add(*commands.verbs())
    lobby.routes.from_player(MenuClick, menus.click)
    lobby.routes.from_player(MenuClosed, menus.closed)
    gates.add_joining_rule(rules.refusal_to_queue)
    gates.add_waiting_rule(rules.refusal_to_wait)
    gates.add_waiting_rule(rules.refusal_for_record)
    lobby.bars.add_source(Activity.QUEUED, QueueBar(env.clock, env.settings, queues).text_for)
    memos = MemoView(env, players, parties, queues)
    lobby.screens.add(memos, hotbar, TeaserView(env, players, lobby.seasons, queues), menus)
    lobby.alerts.add_check(QueueAlerts(env.settings, players, servers, queues).check)
    matches.add_extra_writes(matching.writes_for)
    lifecycle.snapshots.waiting_in = lambda player: queues.choices(player.tickets.items())

    on = env.events.on
    on(signals.PlayerArrived, keeping.restore_from_memo)
    on(signals.PlayerChanged, keeping.player_changed)
    on(signals.ProfileChanged, keeping.player_changed)
    on(signals.PingChanged, keeping.ping_changed)
    on(signals.PlayerBusy, leaving.player_busy)
    on(signals.PlayerInTransit, lambda event: keeping.pause_places(event.player))
    on(signals.PlayerLoggingOut, lambda event: leaving.leave_all(event.player))
    on(signals.PlayerGone, keeping.player_gone)
    on(PartyChanged, leaving.party_changed)
    on(PlayersClaimed, keeping.players_claimed)
    on(PlayersFreed, keeping.players_freed)
    on(events.ClaimCancelled, keeping.claim_cancelled)
    on(events.MatchClosed, matching.keep_opponents)
    on(events.MatchClosed, matching.offer_requeue)
    on(NoteOpponents, lobby.profiles.apply_meetings)
    on(signals.Reconfigured, queues.reconfigure)
    on(signals.Reconfigured, hotbar.reconfigure)
    on(signals.Reconfigured, leaving.recheck_everyone)
    on(signals.Reconfigured, lambda _: remember_ladders(env))
    on(signals.LocksChanged, leaving.recheck_everyone)
    remember_ladders(env)
    return QueueFeature(queues, matching, leaving, menus, waits)
