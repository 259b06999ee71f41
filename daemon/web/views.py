"""The shapes in which the API and the webhooks show stored things.

These are a promise to other programs, where the core's records may change.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from daemon.config import Settings, owner_plain
from daemon.config.colours import parse_markup
from daemon.core.model.records import BanRecord, MatchRecord, MatchState, PastMatch, Placing, shown
from daemon.core.rating.outcomes import sides_of, verdict_for
from daemon.core.rating.ranks import Ladder
from daemon.core.reports import SkillReport

T = TypeVar("T")
Outcome = Literal["win", "loss", "draw", "resolved", "voided"]

_GREY = 0xAAAAAA
_OUTCOMES: dict[str, Outcome] = {"won": "win", "lost": "loss", "drew": "draw", "voided": "voided"}


class Page(Struct, Generic[T], frozen=True):
    """Part of a list. `next_offset` is null on the last page, and `total` where it is not known."""

    items: Sequence[T]
    offset: int
    limit: int
    next_offset: int | None
    total: int | None


class KitName(Struct, frozen=True):
    id: str
    name: str


class RankView(Struct, frozen=True):
    """`colour` is #rrggbb."""

    name: str
    colour: str


class StandingView(Struct, frozen=True):
    """A player in one kit and season or, with a null `kit`, over all the kits they played.

    Without a rated match, `rating` and `rank` are null; `position` also until they are placed.
    """

    player: str
    name: str
    kit: str | None
    kit_name: str | None
    position: int | None
    rating: int | None
    rank: RankView | None
    wins: int
    losses: int
    draws: int
    kills: int
    deaths: int


class BoardView(Page[StandingView], frozen=True):
    """A page of a leaderboard, with the `kits` that have one in its season."""

    season: int
    current_season: int
    kit: str | None
    kits: list[KitName]


class PastSeason(Struct, frozen=True):
    season: int
    standings: list[StandingView]


class PlayerStats(Struct, frozen=True):
    """`coins` below 0 are a debt. `banned` is from rated and staked kits.

    `past_seasons` are those of the six before that they played in. `skills` are not for players.
    `former_names` are in lower case, the latest first.
    """

    player: str
    name: str
    season: int
    coins: int
    banned: bool
    standings: list[StandingView]
    past_seasons: list[PastSeason] = []
    skills: list[SkillReport] = []
    ban: BanRecord | None = None
    former_names: list[str] = []


class MatchPlayer(Struct, frozen=True):
    """`rating` is as it stood when the match was found."""

    player: str
    name: str
    rating: float


class Side(Struct, frozen=True):
    """`placing` is 1 for the winners, equal for a draw, and null unless it was played out."""

    players: list[MatchPlayer]
    score: int
    placing: int | None


class MatchView(Struct, frozen=True):
    """An unfinished match is resolved at `deadline`, by the first side's `chance` of winning."""

    id: str
    kit: str
    kit_name: str
    season: int
    state: MatchState
    server: str
    rated: bool
    stake: int
    rounds_to_win: int
    sides: list[Side]
    claimed_at: float
    started_at: float | None
    ended_at: float | None
    deadline: float | None
    chance: float | None
    queue_type: str | None = None
    challenge: bool = False


class PlayedMatch(Struct, frozen=True):
    """A closed match, and what it did to one player, who was on `match.sides[side]`."""

    match: MatchView
    side: int
    outcome: Outcome
    rating_change: float | None
    coins: int


class AdminAct(Struct, frozen=True):
    """A line of the audit log. `player` and `name` are whom it concerned, if anyone."""

    at: float
    actor: str
    action: str
    player: str | None
    name: str | None
    detail: dict[str, str]


def kit_name(kit: str, settings: Settings) -> str:
    """Returns a kit's name without colours. A kit that has left the config goes by its key."""
    known = settings.config.kits.get(kit)
    return owner_plain(known.name) if known else kit


def match_view(record: MatchRecord, settings: Settings) -> MatchView:
    players = [[MatchPlayer(p.player, p.name, p.rating) for p in side] for side in sides_of(record)]
    kit = settings.config.kits.get(record.kit)
    scores, placings = record.position.score, dict(enumerate(record.placings))
    return MatchView(
        id=record.id,
        kit=record.kit,
        kit_name=owner_plain(kit.name if record.is_queued else kit.loadout_name)
        if kit
        else record.kit,
        season=record.season,
        state=record.state,
        server=record.server,
        rated=record.terms.rated,
        stake=record.terms.stake,
        rounds_to_win=record.terms.rounds_to_win,
        sides=[Side(side, scores[n], placings.get(n)) for n, side in enumerate(players)],
        claimed_at=record.claimed_at,
        started_at=record.started_at,
        ended_at=record.ended_at,
        deadline=record.deadline,
        chance=record.chance,
        queue_type=record.queue_type,
        challenge=not record.is_queued,
    )


def played_view(past: PastMatch, player: str, settings: Settings) -> PlayedMatch:
    record = past.match
    side = next(each.side for each in record.participants if each.player == player)
    outcome = _OUTCOMES.get(verdict_for(record, side), "resolved")
    return PlayedMatch(match_view(record, settings), side, outcome, past.delta, past.coins)


def standing_views(placings: Sequence[Placing], settings: Settings) -> list[StandingView]:
    ladder = Ladder(settings.config.ranks)
    return [_standing_view(placing, ladder, settings) for placing in placings]


def _standing_view(placing: Placing, ladder: Ladder, settings: Settings) -> StandingView:
    rating = placing.rating
    return StandingView(
        player=placing.player,
        name=placing.name,
        kit=placing.kit,
        kit_name=placing.kit and kit_name(placing.kit, settings),
        position=placing.position,
        rating=None if rating is None else shown(rating),
        rank=None if rating is None else _rank_view(ladder.division(rating).label),
        wins=placing.wins,
        losses=placing.losses,
        draws=placing.draws,
        kills=placing.kills,
        deaths=placing.deaths,
    )


@lru_cache(maxsize=256)
def _rank_view(label: str) -> RankView:
    colours = (piece.style.colour for piece in parse_markup(label))
    colour = next((each for each in colours if each is not None), _GREY)
    return RankView(owner_plain(label), f"#{colour:06x}")
