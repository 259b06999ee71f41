"""Builds the health feature's parts, and connects them to the events and the alerts."""

from functools import partial

from daemon.core.features.health.outages import Outages
from daemon.core.features.health.reloads import Reloads
from daemon.core.features.health.requests import LoadLatestMatches
from daemon.core.features.health.strandings import Strandings
from daemon.core.features.host import FeatureHost
from daemon.core.features.queue.leaving import WaitsRechecked
from daemon.core.features.queue.state import Queues
from daemon.core.features.staff.actions import Reload
from daemon.core.model import events, signals
from daemon.core.model.records import MatchRecord
from daemon.core.state.store_client import nothing

_RECALLED_SECONDS = 86400
_RECALLED_MATCHES = 1000


def install(host: FeatureHost, queues: Queues) -> Reloads:
    env, lobby = host.env, host.lobby
    outages = Outages(env, lobby.servers, host.lifecycle.matches)
    strandings = Strandings(env, lobby.players, lobby.servers)
    reloads = Reloads(env)

    lobby.admin.add(Reload, reloads.ask)
    lobby.alerts.add_check(outages.check)
    lobby.alerts.add_check(strandings.check)
    on = env.events.on
    on(signals.ServerDisconnected, outages.server_lost)
    on(signals.ServerReported, outages.server_reported)
    on(events.MatchSuspended, outages.match_suspended)
    on(events.JoinRefused, strandings.join_refused)
    on(signals.PlayerLoggedIn, strandings.player_logged_in)
    on(signals.Reconfigured, reloads.reconfigured)
    on(signals.ReloadDone, reloads.answer)
    on(WaitsRechecked, reloads.waits_rechecked)

    outages.load()
    latest = LoadLatestMatches(env.clock.now - _RECALLED_SECONDS, _RECALLED_MATCHES)
    env.store.ask(latest, partial(_recall_waits, queues, host.stored.matches), failed=nothing)
    return reloads


def _recall_waits(
    queues: Queues, still_open: tuple[MatchRecord, ...], closed: list[MatchRecord]
) -> None:
    """Gives each queue the estimate of its wait that it had before the daemon restarted."""
    for match in sorted((*still_open, *closed), key=lambda match: match.claimed_at):
        if queue := queues.by_kit.get(match.kit):
            for wait in match.waits:
                queues.note_wait(queue, wait)
