"""What a webhook is told: one JSON object an event, or a line of Discord's Markdown."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from daemon.config import Settings, owner_plain
from daemon.config.models import Webhook
from daemon.config.problems import printable
from daemon.core.model.events import Event, MatchClosed, RotationBegan, SeasonBegan
from daemon.core.model.records import shown
from daemon.core.rating.ranks import Ladder
from daemon.web.views import MatchPlayer, MatchView, Side, StandingView, kit_name, match_view

DISCORD_LIMIT = 2000
"""Characters in one message, counted in UTF-16 to be safe."""
_SUPPRESS_EMBEDS = 1 << 2
_MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:-]")


class RatingChange(Struct, frozen=True):
    player: str
    before: float
    after: float


class ResultNews(Struct, frozen=True):
    id: str
    event: str
    """match.finished, match.resolved or match.voided."""
    at: float
    match: MatchView
    ratings: list[RatingChange]


class SeasonNews(Struct, frozen=True):
    id: str
    event: Literal["season.ending", "season.began"]
    at: float
    season: int


class RankNews(Struct, frozen=True):
    id: str
    event: Literal["rank.reached"]
    at: float
    player: str
    name: str
    kit: str
    kit_name: str
    rank: str
    rating: int


class WinnersNews(Struct, frozen=True):
    id: str
    event: Literal["season.winners"]
    at: float
    season: int
    kit: str | None
    kit_name: str | None
    winners: list[StandingView]


News = ResultNews | SeasonNews | RankNews | WinnersNews
"""`id` is the same each time that one event is sent, so a receiver can skip a repeat."""
_EVENTS = {ResultNews: "result", SeasonNews: "season", RankNews: "rank", WinnersNews: "winners"}


def news_of(event: Event, settings: Settings) -> Iterator[News]:
    match event:
        case RotationBegan(at=at, season=season):
            yield SeasonNews(f"season.ending:{season}", "season.ending", at, season)
        case SeasonBegan(at=at, season=season):
            yield SeasonNews(f"season.began:{season}", "season.began", at, season)
        case MatchClosed(at=at, match=record, changes=changes):
            name = f"match.{record.state}"
            ratings = [
                RatingChange(change.player, change.before, change.after)
                for change in changes
                if change.before is not None and change.after is not None
            ]
            yield ResultNews(f"{name}:{record.id}", name, at, match_view(record, settings), ratings)
            if record.state != "voided" and any(
                "rank" in it.events for it in settings.config.webhooks
            ):
                yield from _promotions(event, ratings, settings)


def _promotions(
    event: MatchClosed, ratings: list[RatingChange], settings: Settings
) -> Iterator[RankNews]:
    ladder, match = Ladder(settings.config.ranks), event.match
    names = {each.player: each.name for each in match.participants}
    for change in ratings:
        if (reached := ladder.division(change.after)).lowest > ladder.division(
            change.before
        ).lowest:
            yield RankNews(
                id=f"rank.reached:{match.id}:{change.player}",
                event="rank.reached",
                at=event.at,
                player=change.player,
                name=names[change.player],
                kit=match.kit,
                kit_name=kit_name(match.kit, settings),
                rank=owner_plain(reached.label),
                rating=shown(change.after),
            )


def is_for(hook: Webhook, news: News, settings: Settings) -> bool:
    kit = news.match.kit if isinstance(news, ResultNews) else getattr(news, "kit", None)
    queues = {it.id for key in hook.kits for it in settings.config.queues_named(key)}
    is_narrowed = hook.kits and not isinstance(news, SeasonNews)
    return _EVENTS[type(news)] in hook.events and (not is_narrowed or kit in queues)


def discord_line(news: News) -> str:
    if isinstance(news, RankNews):
        return f"⬆️ {_inert(news.name)} reached **{_inert(news.rank)}** in {_inert(news.kit_name)}."
    if isinstance(news, WinnersNews):
        winners = (f"{it.position}\\. {_inert(it.name)} {it.rating}" for it in news.winners)
        board = _inert(news.kit_name or "Global")
        return " · ".join([f"👑 **Season {news.season}, {board}**", *winners])
    if isinstance(news, SeasonNews):
        if news.event == "season.began":
            return f"🏁 **Season {news.season} has begun.**"
        return (
            f"⏳ **Season {news.season} is ending.** The queues are locked until the next begins."
        )
    match = news.match
    changes = {change.player: change for change in news.ratings}
    sides = sorted(match.sides, key=lambda side: side.placing or 0)
    parts = [f"**{_inert(match.kit_name)}**", " vs ".join(_side(s, sides, changes) for s in sides)]
    if len(sides) == 2 and match.rounds_to_win > 1:
        parts.append(f"{sides[0].score}–{sides[1].score}")
    if match.state != "finished":
        is_judged = match.state == "resolved" and match.chance is not None
        parts.append("resolved by winning chance" if is_judged else "voided")
    elif len({side.placing for side in sides}) == 1:
        parts.append("draw")
    line = " · ".join(parts)
    # No character is longer than two units, and only a huge free-for-all comes near the limit.
    return line if discord_length(line) <= DISCORD_LIMIT else f"{line[: DISCORD_LIMIT // 2 - 1]}…"


def discord_message(lines: list[str]) -> dict[str, object]:
    return {
        "content": "\n".join(lines),
        "allowed_mentions": {"parse": []},
        "flags": _SUPPRESS_EMBEDS,
    }


def discord_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _side(side: Side, sides: list[Side], changes: dict[str, RatingChange]) -> str:
    won = side.placing == 1 and sides[-1].placing != 1
    names = ", ".join(_player(player, changes.get(player.player)) for player in side.players)
    return f"🏆 {names}" if won else names


def _player(player: MatchPlayer, change: RatingChange | None) -> str:
    if change is None:
        return _inert(player.name)
    after = shown(change.after)
    return f"{_inert(player.name)} {after} ({after - shown(change.before):+d})"


def _inert(text: str) -> str:
    """No formatting, link or emoji; and no mention, even if `allowed_mentions` were dropped."""
    return _MARKUP.sub(r"\\\g<0>", printable(text)).replace("@", "@\N{ZERO WIDTH SPACE}")
