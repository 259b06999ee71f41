"""Reads what anyone may know of a player.

These shapes are built field by field, and share none of the staff's views of a player or a
match. So whatever is added for staff, such as skill, coins or a ban, stays private.
"""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from daemon.config import Settings
from daemon.core.features.tournament.requests import ERASED
from daemon.core.model.names import why_not_one
from daemon.core.model.records import Identity, PastMatch, Placing, shown
from daemon.core.model.storage import FindPlayer, ReadHistory, ReadStats
from daemon.store.ops.players import ERASED as ERASED_PREFIX
from daemon.store.reads import ReadRatingHistory, SearchPlayers
from daemon.web.api.boards import ChosenSeason, choose_season
from daemon.web.api.fields import KitField, OfPlayer
from daemon.web.backend import Backend
from daemon.web.problems import RefusalError
from daemon.web.views import Outcome, StandingView, played_view, standing_views

PAST_SEASONS = 6
MAX_FOUND = 30
_MATCHES = 15
_CHART_POINTS = 100


class PublicPlayerQuery(OfPlayer, frozen=True):
    season: ChosenSeason = None
    kit: Annotated[
        KitField | None, Meta(description="The chart's kit. Left out, the one played most.")
    ] = None


class Placement(Struct, frozen=True):
    played: int
    needed: int


class PublicStanding(StandingView, frozen=True):
    """A standing. During the placement matches it has a `placement` and no `rank`."""

    placement: Placement | None


class PublicSeason(Struct, frozen=True):
    season: int
    standings: list[PublicStanding]


class RatingChart(Struct, frozen=True):
    """A rating's latest values in one kit, the oldest first."""

    kit: str
    kit_name: str
    ratings: list[int]


class PublicMatch(Struct, frozen=True):
    """A closed match as one player saw it. An erased opponent has an empty `player`."""

    kit: str
    kit_name: str
    ended_at: float | None
    outcome: Outcome
    rating_change: int | None
    opponents: list[Identity]


class PublicPlayer(Struct, frozen=True):
    """`past_seasons` are those of the six before `season` in which they played."""

    player: str
    name: str
    season: int
    standings: list[PublicStanding]
    chart: RatingChart | None
    matches: list[PublicMatch]
    past_seasons: list[PublicSeason]


async def search(daemon: Backend, text: str) -> Sequence[Identity]:
    """Finds players by how a name begins or, failing that, by a UUID or a Bedrock name."""
    found = await daemon.read(SearchPlayers(text, 0, MAX_FOUND))
    return found or await daemon.read(FindPlayer(text))


async def read_player(daemon: Backend, query: PublicPlayerQuery) -> PublicPlayer:
    fits = await daemon.read(FindPlayer(query.player))
    if len(fits) != 1:
        raise RefusalError("conflict" if fits else "unknown", why_not_one(query.player, fits))
    settings, player = daemon.settings, fits[0].player
    season, current = await choose_season(daemon, query.season)
    seasons = []
    for number in range(season, max(0, season - 1 - PAST_SEASONS), -1):
        rows = await daemon.read(ReadStats(player, number))
        seasons.append(PublicSeason(number, _standings(rows, settings)))
    history = await daemon.read(ReadHistory(player, 0, _MATCHES)) if season == current else ()
    return PublicPlayer(
        player=player,
        name=fits[0].name,
        season=season,
        standings=seasons[0].standings,
        chart=await _chart(daemon, player, seasons[0], query.kit),
        matches=[_match(past, player, settings) for past in history],
        past_seasons=[past for past in seasons[1:] if past.standings],
    )


def _standings(rows: Sequence[Placing], settings: Settings) -> list[PublicStanding]:
    needed, standings = settings.config.season.placement_matches, []
    for row, view in zip(rows, standing_views(rows, settings), strict=True):
        fields, placement = asdict(view), None
        if row.unlisted:
            fields["rank"] = None
        if row.unlisted == "placing" and needed > 1:
            placement = Placement(min(row.rated_matches, needed - 1), needed)
        standings.append(PublicStanding(**fields, placement=placement))
    return standings


async def _chart(
    daemon: Backend, player: str, season: PublicSeason, wanted: str | None
) -> RatingChart | None:
    rated = [row for row in season.standings if row.kit and row.rating is not None]
    row = max(rated, key=lambda it: (it.kit == wanted, it.wins + it.losses), default=None)
    if row is None or row.kit is None:
        return None
    points = await daemon.read(ReadRatingHistory(player, row.kit, season.season, 0, _CHART_POINTS))
    ratings = [point.rating for point in reversed(points)]
    if points and points[-1].cause == "match":
        ratings.insert(0, points[-1].rating - points[-1].delta)
    return RatingChart(row.kit, row.kit_name or row.kit, [shown(each) for each in ratings])


def _match(past: PastMatch, player: str, settings: Settings) -> PublicMatch:
    played = played_view(past, player, settings)
    opponents = [
        ERASED if each.player.startswith(ERASED_PREFIX) else Identity(each.player, each.name)
        for each in past.match.participants
        if each.side != played.side
    ]
    has_change = past.delta is not None and played.outcome != "voided"
    return PublicMatch(
        kit=past.match.kit,
        kit_name=played.match.kit_name,
        ended_at=past.match.ended_at,
        outcome=played.outcome,
        rating_change=shown(past.delta or 0) if has_change else None,
        opponents=opponents,
    )
