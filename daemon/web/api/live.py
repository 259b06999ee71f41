"""What is happening now. Long queues are sampled and long lists paged, here on the server."""

from typing import Annotated, Literal

from msgspec import Meta, structs

from daemon.config.problems import quoted
from daemon.core import reports
from daemon.core.model.storage import LoadMatch
from daemon.store.reads import ReadMatches
from daemon.web.access import Privilege
from daemon.web.api.boards import known_kit
from daemon.web.api.fields import MAX_LIMIT, KitField, NoArgs, OfMatch, OfPlayer, Paging
from daemon.web.backend import Backend, Call
from daemon.web.problems import RefusalError
from daemon.web.routing import Args, Routes
from daemon.web.trends import Trend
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


async def read_status(daemon: Backend) -> reports.Status:
    return await daemon.inspect(lambda core, _: reports.status(core))


@routes.get("/api/v1/status", Privilege.READ)
async def get_status(call: Call, args: NoArgs) -> reports.Status:
    """The season, the lock, each kit and server, and what the owner should fix."""
    return await read_status(call.daemon)


@routes.get("/api/v1/queues", Privilege.READ)
async def list_queues(call: Call, args: QueuesPage) -> Page[reports.QueueSample]:
    """An even sample of those who wait in each kit, in the config's order of kits."""
    kits = list(call.daemon.settings.config.kits)
    page = args.page(kits[args.offset :])
    # One look a kit, so that many long queues never hold the loop all at once.
    samples = [await _sample(call, kit, args.sample) for kit in page.items]
    return Page(samples, page.offset, page.limit, page.next_offset, len(kits))


@routes.get("/api/v1/queues/{kit}", Privilege.READ)
async def get_queue(call: Call, args: OneQueue) -> reports.QueueSample:
    """An even sample of those who wait in one kit."""
    return await _sample(call, _configured_kit(call, args.kit), args.sample)


@routes.get("/api/v1/trends", Privilege.READ)
async def get_trend(call: Call, args: TrendQuery) -> Trend:
    """Waits and rating gaps for each minute of the last hour."""
    return call.trends.of(args.kit and _configured_kit(call, args.kit), call.daemon.now())


@routes.get("/api/v1/matches", Privilege.READ)
async def list_matches(call: Call, args: MatchesPage) -> Page[MatchView]:
    """Matches in one state, newest first."""
    daemon, total = call.daemon, None
    if args.state == "closed":
        records = list(await daemon.read(ReadMatches(*args.window)))
    else:
        found = await daemon.inspect(
            lambda core, _: reports.open_matches(core, args.state, *args.window)
        )
        records, total = found.matches, found.total
    return args.page([match_view(record, daemon.settings) for record in records], total)


@routes.get("/api/v1/matches/{match}", Privilege.READ)
async def get_match(call: Call, args: OfMatch) -> MatchView:
    """One match, as it was last stored."""
    record = await call.daemon.read(LoadMatch(args.match))
    if record is None:
        raise RefusalError("unknown", f"No match has the id {quoted(args.match)}.")
    return match_view(record, call.daemon.settings)


@routes.get("/api/v1/players/{player}/explain", Privilege.READ)
async def explain(call: Call, args: OfPlayer) -> reports.Explanation:
    """What an online player is doing, and why they still wait.

    Only the admin token is told their `address`.
    """
    found = await call.daemon.inspect(lambda core, _: reports.explain(core, args.player))
    if found is None:
        raise RefusalError("unknown", f"No player {quoted(args.player)} is online.")
    return found if call.role is Privilege.ADMIN else structs.replace(found, address=None)


def _configured_kit(call: Call, typed: str) -> str:
    return known_kit(typed, list(call.daemon.settings.config.kits))


async def _sample(call: Call, kit: str, size: int) -> reports.QueueSample:
    found = await call.daemon.inspect(lambda core, _: reports.queue(core, kit, size))
    return found or reports.QueueSample(kit, 0, [])  # A reload has just removed it.
