"""The news that a webhook can be sent. Each class is the JSON body of one kind of post.

A post's `id` is the same each time that it is sent, so a receiver can skip a repeat.
"""

from typing import ClassVar

from msgspec import Struct

from daemon.config import Settings
from daemon.config.models import Webhook
from daemon.core.features.staff.events import BanChanged, Refunded
from daemon.core.features.tournament.events import TournamentEnded, TournamentOpened
from daemon.core.model.events import Event, MatchClosed, RotationBegan, SeasonBegan
from daemon.core.model.records import Identity
from daemon.web.brackets import TournamentView, tournament_view
from daemon.web.views import KitName, MatchView, StandingView, match_view


class Post(Struct, frozen=True):
    topic: ClassVar[str]
    """This is the word in a webhook's `events` that asks for such news."""
    is_frequent: ClassVar[bool] = False
    """Frequent news waits behind the rest, and a flood of it cannot push the rest out."""

    id: str
    event: str
    at: float

    def is_about(self, queues: set[str]) -> bool:
        """Returns whether a webhook that is narrowed to these queues should hear of it."""
        return True


class RatingChange(Struct, frozen=True):
    player: str
    before: float
    after: float


class ResultNews(Post, frozen=True):
    topic = "result"
    is_frequent = True

    match: MatchView
    ratings: list[RatingChange]
    is_correction: bool

    def is_about(self, queues: set[str]) -> bool:
        return self.match.kit in queues


class SeasonNews(Post, frozen=True):
    topic = "season"

    season: int


class RankNews(Post, frozen=True):
    topic = "rank"
    is_frequent = True

    player: str
    name: str
    kit: str
    kit_name: str
    rank: str
    rating: int

    def is_about(self, queues: set[str]) -> bool:
        return self.kit in queues


class BoardNews(Post, frozen=True):
    """This is news of one leaderboard. Its `kit` is None for the global one."""

    season: int
    kit: str | None
    kit_name: str | None

    def is_about(self, queues: set[str]) -> bool:
        return self.kit in queues


class WinnersNews(BoardNews, frozen=True):
    topic = "winners"

    winners: list[StandingView]


class TopNews(BoardNews, frozen=True):
    topic = "top"

    top: list[StandingView]


class TournamentNews(Post, frozen=True):
    topic = "tournament"

    tournament: TournamentView
    entrants: int
    winners: tuple[Identity, ...]

    def is_about(self, queues: set[str]) -> bool:
        return self.tournament.kit in queues


class WaitingNews(Post, frozen=True):
    topic = "waiting"

    player: str
    name: str
    kits: list[KitName]
    since: float


class StaffNews(Post, frozen=True):
    """This is news of what the `actor` did about a player. It belongs to no kit."""

    player: str
    name: str
    actor: str


class BanNews(StaffNews, frozen=True):
    """A ban that has ended has no `reason` or `ends_at`, and no `actor` if it ended by itself."""

    topic = "ban"

    reason: str = ""
    ends_at: float | None = None


class RefundNews(StaffNews, frozen=True):
    topic = "refund"

    matches: int
    victims: int


def queues_of(hook: Webhook, settings: Settings) -> set[str]:
    """Returns the ids of the queues that a webhook's `kits` name."""
    return {kit.id for key in hook.kits for kit in settings.config.queues_named(key)}


def is_for(hook: Webhook, news: Post, settings: Settings) -> bool:
    if news.topic not in hook.events:
        return False
    return not hook.kits or news.is_about(queues_of(hook, settings))


def news_of(event: Event, settings: Settings) -> Post | None:
    """Returns the news that an event holds by itself. `lookups` finds what needs the store."""
    match event:
        case RotationBegan(at=at, season=season):
            return SeasonNews(f"season.ending:{season}", "season.ending", at, season)
        case SeasonBegan(at=at, season=season):
            return SeasonNews(f"season.began:{season}", "season.began", at, season)
        case MatchClosed(at=at, match=match):
            name, view = f"match.{match.state}", match_view(match, settings)
            # An undone refund brings a match back to a state that it has been in before.
            key = f"{name}:{match.id}:{at:.3f}" if event.is_correction else f"{name}:{match.id}"
            return ResultNews(key, name, at, view, _rating_changes(event), event.is_correction)
        case TournamentOpened():
            return _tournament_news(event, "tournament.opened", ())
        case TournamentEnded():
            return _tournament_news(event, f"tournament.{event.tournament.state}", event.winners)
        case BanChanged():
            return _ban_news(event)
        case Refunded():
            name = "refund.undone" if event.is_undone else "refund.made"
            who = event.player, event.name, event.actor
            return RefundNews(
                f"{name}:{event.id}", name, event.at, *who, event.matches, event.victims
            )
    return None


def _rating_changes(event: MatchClosed) -> list[RatingChange]:
    return [
        RatingChange(change.player, change.before, change.after)
        for change in event.changes
        if change.before is not None and change.after is not None
    ]


def _ban_news(event: BanChanged) -> BanNews:
    ban, name = event.ban, "ban.began" if event.ban else "ban.ended"
    key, who = f"{name}:{event.player}:{event.at:.3f}", (event.player, event.name, event.actor)
    if ban is None:
        return BanNews(key, name, event.at, *who)
    return BanNews(key, name, ban.at, *who, ban.reason, ban.ends_at)


def _tournament_news(
    event: TournamentOpened | TournamentEnded, name: str, winners: tuple[Identity, ...]
) -> TournamentNews:
    record = event.tournament
    view = tournament_view(record)
    return TournamentNews(f"{name}:{record.id}", name, event.at, view, len(record.seeds), winners)
