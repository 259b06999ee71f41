"""These routes show what is happening now. Long queues are sampled, and long lists are paged."""

import sys
from typing import Annotated, Literal, cast

from msgspec import Meta, structs

from daemon.config.problems import quoted
from daemon.core import reports
from daemon.core.features.staff.actions import ResolveMatch, VoidMatch
from daemon.core.model.admin import PlayerField, Preview, Text
from daemon.core.model.records import OPEN_STATES, MatchRecord
from daemon.core.model.storage import FindPlayer, LoadMatch
from daemon.store.reads import MAX_PAGE, ReadMatches, ReadRecentMatches
from daemon.web.access import Privilege
from daemon.web.api.boards import known_kit
from daemon.web.api.fields import MAX_LIMIT, KitField, NoArgs, OfMatch, OfPlayer, Paging
from daemon.web.api.players import find_player
from daemon.web.backend import Backend, Call
from daemon.web.fairness import Fairness, fairness
from daemon.web.problems import RefusalError
from daemon.web.queue_health import Health, judge
from daemon.web.routing import Args, Routes
from daemon.web.trends import Trend, Trends
from daemon.web.views import MatchView, Page, match_view

routes = Routes("Live")

SampleSize = Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="The most tickets of one kit.")]


class QueuesPage(Paging, frozen=True):
    sample: SampleSize = 30


class OneQueue(Args, frozen=True):
    kit: KitField
    sample: SampleSize = 100


class TrendQuery(Args, frozen=True):
    kit: Annotated[KitField | None, Meta(description="Left out, all kits together.")] = None


class MatchesPage(Paging, frozen=True):
    state: Literal["running", "unfinished", "closed"] = "running"
    player: PlayerField | None = None
    kit: KitField | None = None
    server: Text | None = None


class RepairQuery(OfMatch, frozen=True):
    action: Literal["resolve", "void"]


async def read_status(daemon: Backend) -> reports.Status:
    status = await daemon.inspect(lambda core, _: reports.status(core))
    if keys := daemon.restart_needed:
        message = (
            f"Restart the daemon: the new {', '.join(keys)} in config.yml is not in force yet."
        )
        status.alerts.append(reports.AlertReport("restart-needed", message))
    return status


@routes.get("/api/v1/status", Privilege.READ)
async def get_status(call: Call, args: NoArgs) -> reports.Status:
    """The season, the lock, each kit and server, and what the owner should fix."""
    return await read_status(call.daemon)


@routes.get("/api/v1/queues", Privilege.READ)
async def list_queues(call: Call, args: QueuesPage) -> Page[reports.QueueSample]:
    """An even sample of those who wait in each kit, in the config's order of kits."""
    kits = list(call.daemon.settings.config.kits)
    page = args.page(kits[args.offset :])
    # Each kit is sampled in a step of its own, so that many long queues never stall the daemon.
    samples = [await _sample(call, kit, args.sample) for kit in page.items]
    return Page(samples, page.offset, page.limit, page.next_offset, len(kits))


@routes.get("/api/v1/queues/{kit}", Privilege.READ)
async def get_queue(call: Call, args: OneQueue) -> reports.QueueSample:
    """An even sample of those who wait in one kit."""
    return await _sample(call, _configured_kit(call, args.kit), args.sample)


@routes.get("/api/v1/trends", Privilege.READ)
async def get_trend(call: Call, args: TrendQuery) -> Trend:
    """Waits and rating gaps for each minute of the last hour."""
    trends = await _whole_trends(call)
    return trends.of(args.kit and _configured_kit(call, args.kit), call.daemon.now())


@routes.get("/api/v1/queue-health", Privilege.READ)
async def get_queue_health(call: Call, args: NoArgs) -> Health:
    """Which queues are slow or lopsided, with the worst first."""
    trends, status = await _whole_trends(call), await read_status(call.daemon)
    return judge(status.kits, trends, call.daemon.now())


async def _whole_trends(call: Call) -> Trends:
    """The first call reads back the matches from before the daemon started."""
    daemon = call.daemon
    if not (call.trends.has_recalled or daemon.unready()):
        recent = ReadRecentMatches(daemon.settings.config.store.realm, daemon.now() - 3600)
        call.trends.recall(await daemon.read(recent))
    return call.trends


@routes.get("/api/v1/fairness", Privilege.READ)
async def get_fairness(call: Call, args: TrendQuery) -> Fairness:
    """How even the latest 1,000 matches were by hidden skill, and how often the favourite won."""
    kit = args.kit and _configured_kit(call, args.kit)
    return fairness(await call.daemon.read(ReadMatches(0, MAX_PAGE, kit, latest_only=bool(kit))))


@routes.get("/api/v1/matches", Privilege.READ)
async def list_matches(call: Call, args: MatchesPage) -> Page[MatchView]:
    """Matches in one state, newest first. Each filter that is given narrows the list."""
    daemon, total = call.daemon, None
    player = args.player and (await find_player(call, args.player)).player
    kit = args.kit and _configured_kit(call, args.kit)

    def fits(match: MatchRecord) -> bool:
        players = (None, *(each.player for each in match.participants))
        return (
            player in players and kit in (None, match.kit) and args.server in (None, match.server)
        )

    if args.state == "closed":
        records = list(await daemon.read(ReadMatches(*args.window, kit, player, args.server)))
    else:
        is_search = bool(player or kit or args.server)
        window = (0, sys.maxsize) if is_search else args.window
        found = await daemon.inspect(
            lambda core, _: reports.open_matches(core, args.state, *window)
        )
        records, total = found.matches, found.total
        if is_search:
            records = list(filter(fits, records))
            records, total = records[args.offset :][: args.limit + 1], len(records)
    return args.page([match_view(record, daemon.settings) for record in records], total)


@routes.get("/api/v1/matches/{match}", Privilege.READ)
async def get_match(call: Call, args: OfMatch) -> MatchView:
    """One match, as it was last stored."""
    return match_view(await _stored_match(call, args.match), call.daemon.settings)


@routes.get("/api/v1/matches/{match}/preview", Privilege.READ)
async def preview_repair(call: Call, args: RepairQuery) -> Preview:
    """What resolving or voiding a match would change. It is a dry run that any token may do."""
    record = await call.daemon.inspect(lambda core, _: reports.open_match(core, args.match))
    record = record or await _stored_match(call, args.match)
    is_settled = record.state in ("finished", "resolved")
    if record.state not in OPEN_STATES and not (is_settled and args.action == "void"):
        raise RefusalError("conflict", f"That match is {record.state} already.")
    action = VoidMatch if args.action == "void" else ResolveMatch
    return cast(Preview, await call.act(action(args.match, dry_run=True)))


async def _stored_match(call: Call, match: str) -> MatchRecord:
    record = await call.daemon.read(LoadMatch(match))
    if record is None:
        raise RefusalError("unknown", f"No match has the id {quoted(match)}.")
    return record


@routes.get("/api/v1/players/{player}/explain", Privilege.READ)
async def explain(call: Call, args: OfPlayer) -> reports.Explanation:
    """What an online player is doing, and why they still wait.

    Only the admin token is told their `address`.
    """
    found = await call.daemon.inspect(lambda core, _: reports.explain(core, args.player))
    # Only the store knows former names.
    if found is None and len(fits := await call.daemon.read(FindPlayer(args.player))) == 1:
        found = await call.daemon.inspect(lambda core, _: reports.explain(core, fits[0].player))
    if found is None:
        raise RefusalError("unknown", f"No player {quoted(args.player)} is online.")
    return found if call.role is Privilege.ADMIN else structs.replace(found, address=None)


def _configured_kit(call: Call, typed: str) -> str:
    return known_kit(typed, call.daemon.settings)


async def _sample(call: Call, kit: str, size: int) -> reports.QueueSample:
    found = await call.daemon.inspect(lambda core, _: reports.queue(core, kit, size))
    return found or reports.QueueSample(kit, 0, [])  # A reload has just removed it.
