"""These routes read what is stored about players, and the audit log."""

from typing import Annotated

from msgspec import Meta

from daemon.core import reports
from daemon.core.model.names import why_not_one
from daemon.core.model.records import Identity
from daemon.core.model.storage import FindPlayer, ReadHistory, ReadStats
from daemon.store import reads
from daemon.web.access import Privilege
from daemon.web.api.boards import ChosenSeason, choose_season, known_kit
from daemon.web.api.fields import KitField, OfPlayer, Paging, PlayerField, Text
from daemon.web.backend import Call
from daemon.web.problems import RefusalError
from daemon.web.routing import Routes
from daemon.web.views import (
    AdminAct,
    Page,
    PastSeason,
    PlayedMatch,
    PlayerStats,
    played_view,
    standing_views,
)

routes = Routes("Players")

_PAST_SEASONS = 6


class Search(Paging, frozen=True):
    prefix: Annotated[Text | None, Meta(description="How the name begins, in any case.")] = None


class StatsQuery(OfPlayer, frozen=True):
    season: ChosenSeason = None


class PlayerPage(Paging, frozen=True):
    player: PlayerField


class RatingsPage(PlayerPage, frozen=True):
    kit: KitField
    season: ChosenSeason = None


class AuditPage(Paging, frozen=True):
    player: PlayerField | None = None
    actor: Annotated[Text | None, Meta(description="Any part of who acted, in any case.")] = None
    action: Annotated[Text | None, Meta(description="Such as `ban` or `void`.")] = None
    match: Text | None = None


@routes.get("/api/v1/players", Privilege.READ)
async def search_players(call: Call, args: Search) -> Page[Identity]:
    """Players by name. If no name has that prefix, those whom it fits as a UUID or a spelling."""
    found = await call.daemon.read(reads.SearchPlayers(args.prefix or "", *args.window))
    if args.prefix and not (found or args.offset):
        found = await call.daemon.read(FindPlayer(args.prefix))
    return args.page(found)


@routes.get("/api/v1/players/{player}", Privilege.READ)
async def get_player(call: Call, args: StatsQuery) -> PlayerStats:
    """A player's ratings, counts and coins."""
    found = await find_player(call, args.player)
    season, _ = await choose_season(call.daemon, args.season)
    profile = await call.daemon.read(reads.ReadProfile(found.player))
    settings = call.daemon.settings
    seasons = [
        PastSeason(
            it, standing_views(await call.daemon.read(ReadStats(found.player, it)), settings)
        )
        for it in range(season, max(0, season - 1 - _PAST_SEASONS), -1)
    ]
    return PlayerStats(
        *(found.player, found.name, season, profile.coins, profile.banned, seasons[0].standings),
        past_seasons=[past for past in seasons[1:] if past.standings],
        ban=profile.ban,
        former_names=list(await call.daemon.read(reads.ReadFormerNames(found.player))),
        skills=reports.skills(profile, settings.config.kits, call.daemon.now()),
    )


@routes.get("/api/v1/players/{player}/matches", Privilege.READ)
async def list_player_matches(call: Call, args: PlayerPage) -> Page[PlayedMatch]:
    """A player's closed matches, newest first."""
    player = (await find_player(call, args.player)).player
    history = await call.daemon.read(ReadHistory(player, *args.window))
    return args.page([played_view(past, player, call.daemon.settings) for past in history])


@routes.get("/api/v1/players/{player}/ratings", Privilege.READ)
async def list_player_ratings(call: Call, args: RatingsPage) -> Page[reads.RatingPoint]:
    """Each change of a player's rating in one kit and season, newest first."""
    player = (await find_player(call, args.player)).player
    season, _ = await choose_season(call.daemon, args.season)
    played = await call.daemon.read(reads.ReadKits(season))
    kit = known_kit(args.kit, call.daemon.settings, played)
    history = reads.ReadRatingHistory(player, kit, season, *args.window)
    return args.page(await call.daemon.read(history))


@routes.get("/api/v1/audit", Privilege.READ)
async def list_audit(call: Call, args: AuditPage) -> Page[AdminAct]:
    """What admins did, newest first: each filter that is given narrows it."""
    player = args.player and (await find_player(call, args.player)).player
    entries = await call.daemon.read(
        reads.ReadAudit(*args.window, player, args.actor, args.action, args.match)
    )
    acts = [AdminAct(it.at, it.actor, it.action, it.player, it.name, it.detail) for it in entries]
    return args.page(acts)


async def find_player(call: Call, typed: str) -> Identity:
    fits = await call.daemon.read(FindPlayer(typed))
    if len(fits) != 1:
        raise RefusalError("conflict" if fits else "unknown", why_not_one(typed, fits))
    return fits[0]
