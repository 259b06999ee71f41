"""What an owner may see of a running core. The field names are the HTTP API's, so they stay."""

import ipaddress
import math
from collections.abc import Mapping
from heapq import nsmallest
from itertools import islice

from msgspec import Struct

from daemon.config import Kit, owner_plain, plain
from daemon.core.engine import Core
from daemon.core.features.queue.state import KitQueue
from daemon.core.model.player import Ticket
from daemon.core.model.records import MatchRecord, Profile
from daemon.core.pairing.score import ticket_score
from daemon.core.rating.estimates import as_rating, belief_in
from daemon.core.rating.models import points_per_skill
from daemon.core.state.servers import Server

_LONGEST = 10


class KitStatus(Struct, frozen=True):
    id: str
    name: str
    mode: str
    rated: bool
    open: bool
    """Enabled, with its queue on."""
    locked: bool
    waiting: int
    fighting: int
    estimate: float | None
    """Seconds that those matched lately had waited."""
    kit: str = ""
    """The kit's key, which all its types share."""
    queue_type: str | None = None
    pair_by: str = "rating"
    hosted: bool = True
    """Whether a connected server has arenas for it. If not, nobody can join."""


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
    """All kits, by an admin or a rotation."""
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
    """Tickets in the queue, of which `waiting` is an even sample in rating order."""
    waiting: list[Waiting]
    longest: list[Waiting] = []
    """The ten who have waited longest, of all."""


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
    """One for each kit, since its types share a skill. A rated type gives the scale."""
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
    """It may be ahead of the store."""
    found = core.matches.live(match)
    return found.record if found else None


def explain(core: Core, player: str) -> Explanation | None:
    """By name or UUID. None if they are not online."""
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
        estimate=kit_queue.estimate,
        kit=kit.loadout,
        queue_type=kit.queue_type,
        pair_by="score" if kit.mode == "priority-score" else kit.elo.pair_by,
        hosted=core.servers.is_hosted(kit.loadout),
    )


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
    now, leader = core.clock.now, ticket.members[0]
    kit = core.queues.kit_of(ticket)
    reach = core.queues.by_kit[ticket.kit].pool.reach(ticket, now)
    low, high = (edge if math.isfinite(edge) else None for edge in (reach.low, reach.high))
    size, wait = len(ticket.members), now - ticket.since
    score = ticket_score(kit, ticket) if kit.mode == "priority-score" else None
    region = leader.region.name
    return Waiting(leader.id, leader.name, size, ticket.rating, low, high, wait, score, region)
