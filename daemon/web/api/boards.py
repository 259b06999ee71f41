"""The routes that read seasons and their leaderboards."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from daemon.config import Settings
from daemon.config.problems import quoted, suggest
from daemon.core.features.season.requests import ReadAwards, ReadSeasons
from daemon.core.features.season.rules import realm_rules
from daemon.core.model.records import Award, Season
from daemon.core.model.storage import LoadShared, ReadLeaderboard
from daemon.store.reads import ReadKits
from daemon.web.access import Privilege
from daemon.web.api.fields import KitField, Paging, SeasonField
from daemon.web.backend import Backend, Call
from daemon.web.problems import RefusalError
from daemon.web.routing import Args, Routes
from daemon.web.views import BoardView, KitName, Page, kit_name, standing_views

routes = Routes("Seasons")

ChosenSeason = Annotated[SeasonField | None, Meta(description="Left out, the current one.")]


class BoardPage(Paging, frozen=True):
    kit: Annotated[KitField | None, Meta(description="Left out, the global board.")] = None
    season: ChosenSeason = None


class AwardsPage(Paging, frozen=True, kw_only=True):
    limit: Annotated[
        int, Meta(ge=1, le=50_000, description="Each page works all winners out again.")
    ] = 50


class OfSeason(Args, frozen=True):
    season: SeasonField


@routes.get("/api/v1/seasons", Privilege.READ)
async def list_seasons(call: Call, args: Paging) -> Page[Season]:
    """The seasons, newest first."""
    seasons = await call.daemon.read(ReadSeasons())
    return args.page(seasons[args.offset :], len(seasons))


@routes.get("/api/v1/seasons/{season}", Privilege.READ)
async def get_season(call: Call, args: OfSeason) -> Season:
    """One season."""
    for season in await call.daemon.read(ReadSeasons()):
        if season.number == args.season:
            return season
    raise RefusalError("unknown", f"There is no season {args.season}.")


@routes.get("/api/v1/rewards", Privilege.READ)
async def list_rewards(call: Call, args: AwardsPage) -> Page[Award]:
    """Who would get what of `season.rewards`, if the season ended now."""
    settings, (season, _) = call.daemon.settings, await choose_season(call.daemon, None)
    awards = await call.daemon.read(ReadAwards(season, realm_rules(settings, season).prizes))
    return args.page(awards[args.offset :], len(awards))


@routes.get("/api/v1/leaderboard", Privilege.READ)
async def get_leaderboard(call: Call, args: BoardPage) -> BoardView:
    """A leaderboard, best first."""
    return await read_board(call.daemon, args)


async def read_board(daemon: Backend, args: BoardPage) -> BoardView:
    settings = daemon.settings
    season, current = await choose_season(daemon, args.season)
    played = await daemon.read(ReadKits(season))
    rated = [key for key, kit in settings.config.kits.items() if kit.rated and kit.enabled]
    kits = list(dict.fromkeys([*(rated if season == current else ()), *played]))
    kit = args.kit and known_kit(args.kit, settings, played)
    board = await daemon.read(ReadLeaderboard(season, kit, *args.window))
    page = args.page(standing_views(board.rows, settings))
    return BoardView(
        items=page.items,
        offset=page.offset,
        limit=page.limit,
        next_offset=page.next_offset,
        total=board.total,
        season=season,
        current_season=current,
        kit=kit,
        kits=[KitName(each, kit_name(each, settings)) for each in kits],
    )


async def choose_season(daemon: Backend, wanted: int | None) -> tuple[int, int]:
    """Returns the season to read, and the current one."""
    current = (await daemon.read(LoadShared())).season.number
    if wanted is not None and wanted > current:
        raise RefusalError("unknown", f"There is no season {wanted}: this is season {current}.")
    return wanted or current, current


def known_kit(typed: str, settings: Settings, former: Sequence[str] = ()) -> str:
    """Finds a queue by its id or as `kit:type`. The ids in `former` may have left the config."""
    kits = settings.config.kits
    ids = {kit.address: kit.id for kit in kits.values()} | {it: it for it in (*kits, *former)}
    if typed.lower() not in ids:
        raise RefusalError("unknown", f"There is no kit {quoted(typed)}. {suggest(typed, ids)}")
    return ids[typed.lower()]
