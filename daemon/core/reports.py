"""Describes a running core to staff. The HTTP API shows these fields, so never rename one."""

from __future__ import annotations

import ipaddress
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nsmallest
from itertools import islice
from statistics import median
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from daemon.config import Kit, owner_plain, plain
from daemon.core.model.player import Ticket
from daemon.core.model.records import MatchRecord, Profile
from daemon.core.rating.estimates import as_rating, belief_in
from daemon.core.rating.models import points_per_skill

# The terminal reads these records, and starts twice as fast without the whole core.
if TYPE_CHECKING:
    from daemon.core.engine import Core
    from daemon.core.features.queue.state import KitQueue
    from daemon.core.state.servers import Server

_LONGEST = 10
_SAMPLED_WAITS = 200


class KitStatus(Struct, frozen=True):
    id: str
    name: str
    mode: str
    rated: bool
    open: bool
    """Whether the config enables the kit and gives it a queue."""
    locked: bool
    waiting: int
    fighting: int
    estimate: float | None
    """The usual wait in seconds: that of recent matches or, if it is longer, the median wait of
    those in the queue now. It is null if there are neither."""
    kit: str = ""
    """The kit's key, which all its types share."""
    queue_type: str | None = None
    pair_by: str = "rating"
    hosted: bool = True
    """Whether a connected server has arenas for it. If not, nobody can join."""
    locked_by: list[str] = []
    """The keys of the locks on this queue, on its kit and on its type."""


class LockReport(Struct, frozen=True):
    """Something that can be locked. `key` is what `lock` and `unlock` take as their `kit`."""

    key: str
    name: str
    scope: Literal["type", "kit", "queue"]
    locked: bool


class ServerReport(Struct, frozen=True):
    name: str
    players: int
    matches: int
    capacity: int | None
    load: float
    lobby_spawn: bool
    draining: bool
    backed_off: bool
    region: str | None = None


class AlertReport(Struct, frozen=True):
    code: str
    message: str


class Status(Struct, frozen=True):
    season: int
    rotating: bool
    next_rotation: float | None
    locked: bool
    """Whether an admin or a rotation has locked all queues."""
    online: int
    waiting: int
    fighting: int
    running: int
    unfinished: int
    kits: list[KitStatus]
    servers: list[ServerReport]
    alerts: list[AlertReport]
    time_zone: str = "UTC"
    """The zone in which the season's dates are to be shown."""
    locks: list[LockReport] = []


class Waiting(Struct, frozen=True):
    """A solo player, or a party under its leader's name."""

    player: str
    name: str
    party_size: int
    rating: float
    low: float | None
    """The lowest rating that they accept; null for any, as with `high`."""
    high: float | None
    wait: float
    score: float | None = None
    """Their score, in the mode `priority-score`."""
    region: str | None = None


class QueueSample(Struct, frozen=True):
    kit: str
    total: int
    """The number of tickets in the queue, of which `waiting` is an even sample in rating order."""
    waiting: list[Waiting]
    longest: list[Waiting] = []
    """The ten in the whole queue who have waited longest."""


class SkillReport(Struct, frozen=True):
    """The hidden skill in one kit, on that kit's rating scale."""

    kit: str
    skill: float
    deviation: float


class OpenMatches(Struct, frozen=True):
    total: int
    matches: list[MatchRecord]


class KitWait(Struct, frozen=True):
    kit: str
    ticket: Waiting
    reason: str
    other: str | None
    """The name of whoever the reason is about."""
    seconds: float | None


class Explanation(Struct, frozen=True):
    player: str
    name: str
    server: str | None
    address: str | None
    state: str
    activity: str
    match: str | None
    party: list[str]
    queues: list[KitWait]
    lines: list[str]
    """What /queue why tells the player, in the owner's language."""
    skills: list[SkillReport] = []
    region: str | None = None


def status(core: Core) -> Status:
    table = core.matches
    servers = sorted(core.servers.connected.items())
    return Status(
        season=core.seasons.number,
        rotating=core.seasons.shared.rotation is not None,
        next_rotation=core.seasons.next_rotation(),
        locked=core.seasons.is_locked(),
        online=len(core.players.by_id),
        waiting=len(core.queues.waiting),
        fighting=len(table.playing),
        running=len(table.open) - len(table.unfinished),
        unfinished=len(table.unfinished),
        kits=[_kit_status(core, core.queues.by_kit[kit]) for kit in core.settings.kits],
        servers=[_server_report(server, core.clock.now) for _, server in servers],
        alerts=[AlertReport(alert.code, alert.message) for alert in core.lobby.alerts.current()],
        time_zone=core.settings.config.season.time_zone.key,
        locks=_locks(core),
    )


def queue(core: Core, kit: str, limit: int) -> QueueSample | None:
    found = core.settings.find_kit(kit)
    if found is None:
        return None
    tickets = list(core.queues.by_kit[found.id].pool.tickets())
    stride = max(1, math.ceil(len(tickets) / max(1, limit)))
    sample = [_waiting(core, ticket) for ticket in tickets[::stride]]
    sample.sort(key=lambda each: each.rating)
    longest = nsmallest(_LONGEST, tickets, key=lambda ticket: (ticket.since, ticket.sequence))
    return QueueSample(found.id, len(tickets), sample, [_waiting(core, it) for it in longest])


def skills(profile: Profile | None, kits: Mapping[str, Kit], now: float) -> list[SkillReport]:
    """Gives one skill for each kit, since its types share one. A rated type gives the scale."""
    one_each = {kit.loadout: kit for kit in kits.values()}
    one_each |= {kit.loadout: kit for kit in kits.values() if kit.id == kit.loadout}
    return [
        SkillReport(
            kit.id,
            as_rating(kit, belief := belief_in(kit, profile, kits, now)),
            math.sqrt(belief.variance) * points_per_skill(kit.elo.model, kit.rounds_to_win),
        )
        for kit in one_each.values()
    ]


def open_matches(core: Core, state: str, offset: int, limit: int) -> OpenMatches:
    """`state` is running or unfinished. The newest come first."""
    table = core.matches
    if state == "unfinished":
        total, matches = len(table.unfinished), table.unfinished
    else:
        total, matches = len(table.open) - len(table.unfinished), table.open
    records = (each.record for each in reversed(matches.values()) if each.record.state == state)
    return OpenMatches(total, list(islice(records, offset, offset + limit)))


def open_match(core: Core, match: str) -> MatchRecord | None:
    """Gives an open match as the core has it, which may be newer than the stored one."""
    found = core.matches.live(match)
    return found.record if found else None


def explain(core: Core, player: str) -> Explanation | None:
    """Says what a player, given by name or UUID, is doing. It is None if they are offline."""
    found = core.players.find(player)
    if found is None:
        return None
    waits = []
    for ticket in found.tickets.values():
        wait = core.queues.explain(ticket)
        other = wait.other.members[0].name if wait.other else None
        waits.append(KitWait(ticket.kit, _waiting(core, ticket), wait.reason, other, wait.seconds))
    address = None if found.address is None else ipaddress.IPv6Address(found.address)
    match = core.claims.of.get(found) or core.matches.playing.get(found.id)
    party, voice = core.parties.of(found.id), core.settings.owners_voice
    return Explanation(
        player=found.id,
        name=found.name,
        server=found.server,
        address=None if address is None else str(address.ipv4_mapped or address),
        state=found.state,
        activity=found.activity.value,
        match=match.record.id if match else None,
        party=list(party.members.values()) if party else [],
        queues=waits,
        lines=[plain(line(voice)) for line in core.queue.waits.why(found)],
        skills=skills(found.profile, core.settings.kits, core.clock.now),
        region=found.region.name,
    )


def _kit_status(core: Core, kit_queue: KitQueue) -> KitStatus:
    kit = kit_queue.kit
    return KitStatus(
        id=kit.id,
        name=owner_plain(kit.name),
        mode=kit.mode,
        rated=kit.rated,
        open=kit.enabled and kit.queue,
        locked=core.seasons.is_locked(kit),
        waiting=kit_queue.players,
        fighting=core.matches.fighting[kit.id],
        estimate=_usual_wait(core, kit_queue),
        kit=kit.loadout,
        queue_type=kit.queue_type,
        pair_by="score" if kit.mode == "priority-score" else kit.elo.pair_by,
        hosted=core.servers.is_hosted(kit.loadout),
        locked_by=core.seasons.locks_on(kit),
    )


def _usual_wait(core: Core, kit_queue: KitQueue) -> float | None:
    tickets: Iterable[Ticket]
    if kit_queue.players <= _SAMPLED_WAITS:
        tickets = kit_queue.pool.tickets()
    else:
        # A pool may sort before it lists its tickets, which in a long queue would stall the daemon.
        sample = islice(core.queues.waiting, 0, None, kit_queue.players // _SAMPLED_WAITS)
        tickets = filter(None, (player.tickets.get(kit_queue.kit.id) for player in sample))
    present = [core.clock.now - ticket.since for ticket in tickets]
    return max(median(present), kit_queue.estimate or 0) if present else kit_queue.estimate


def _locks(core: Core) -> list[LockReport]:
    """Lists the types, the kits that have several queues, and then every single queue."""
    config, locked = core.settings.config, core.seasons.shared.locked_kits
    kits = config.kits.values()
    queue_counts = Counter(kit.loadout for kit in kits)
    found: dict[str, tuple[str, Literal["type", "kit", "queue"]]] = {}
    found |= {key: (kind.name, "type") for key, kind in config.queue_types.items()}
    for kit in kits:
        if queue_counts[kit.loadout] > 1 or kit.loadout in locked:
            found[kit.loadout] = kit.loadout_name, "kit"
    found |= {kit.address: (kit.name, "queue") for kit in kits}
    # A lock outlasts its kit's removal from the config, and must still be there to be lifted.
    found |= {key: (key, "kit") for key in sorted(locked - found.keys())}
    return [
        LockReport(key, owner_plain(name), scope, key in locked)
        for key, (name, scope) in found.items()
    ]


def _server_report(server: Server, now: float) -> ServerReport:
    return ServerReport(
        name=server.name,
        players=len(server.players),
        matches=len(server.matches),
        capacity=server.status.capacity if server.status else None,
        load=server.load,
        lobby_spawn=server.lobby_spawn,
        draining=server.draining,
        backed_off=now < server.backed_off_until,
        region=server.region.name,
    )


def _waiting(core: Core, ticket: Ticket) -> Waiting:
    from daemon.core.pairing.score import ticket_score  # The terminal starts sooner without it.

    now, leader = core.clock.now, ticket.members[0]
    kit = core.queues.kit_of(ticket)
    reach = core.queues.by_kit[ticket.kit].pool.reach(ticket, now)
    low, high = (edge if math.isfinite(edge) else None for edge in (reach.low, reach.high))
    size, wait = len(ticket.members), now - ticket.since
    score = ticket_score(kit, ticket) if kit.mode == "priority-score" else None
    region = leader.region.name
    return Waiting(leader.id, leader.name, size, ticket.rating, low, high, wait, score, region)
