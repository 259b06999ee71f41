"""Writes news in Discord's Markdown, with the `discord` texts of the owner's language."""

import re
from collections.abc import Iterable

from daemon.config import Voice
from daemon.config.problems import printable
from daemon.core.model.phrases import duration, say_plain
from daemon.core.model.records import shown
from daemon.web.views import MatchPlayer, StandingView
from daemon.web.webhooks.news import (
    BanNews,
    BoardNews,
    Post,
    RankNews,
    RatingChange,
    RefundNews,
    ResultNews,
    SeasonNews,
    TopNews,
    TournamentNews,
    WaitingNews,
    WinnersNews,
)

MESSAGE_LIMIT = 2000
"""A message has at most this many characters. They are counted in UTF-16, to be safe."""
_SUPPRESS_EMBEDS = 1 << 2
_MARKUP = re.compile(r"[\\*_~`|<>\[\]()#:-]")


def message(texts: list[str]) -> dict[str, object]:
    return {
        "content": "\n".join(texts),
        "allowed_mentions": {"parse": []},
        "flags": _SUPPRESS_EMBEDS,
    }


def length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def text_of(news: Post, voice: Voice) -> str:
    """Returns a text that fits one message. It is empty if the owner has emptied its lang key."""
    text = _whole_text(news, voice).strip()
    # No character is longer than two units, and only a huge free-for-all comes near the limit.
    return text if length(text) <= MESSAGE_LIMIT else f"{text[: MESSAGE_LIMIT // 2 - 1]}…"


def _whole_text(news: Post, voice: Voice) -> str:
    match news:
        case ResultNews():
            return _result(news, voice)
        case RankNews():
            rank, kit = _escaped(news.rank), _escaped(news.kit_name)
            return _say(voice, "rank", player=_escaped(news.name), rank=rank, kit=kit)
        case SeasonNews():
            return _say(voice, news.event.replace(".", "-"), season=news.season)
        case WinnersNews():
            return _board(news, news.winners, " · ", voice)
        case TopNews():
            return _board(news, news.top, "\n", voice)
        case TournamentNews():
            return _tournament(news, voice)
        case WaitingNews():
            kits = _listed(kit.name for kit in news.kits)
            return _say(voice, "waiting", player=_escaped(news.name), kits=kits)
        case BanNews():
            return _ban(news, voice)
        case RefundNews():
            key = "refund" if news.event == "refund.made" else "refund-undone"
            names = {"player": _escaped(news.name), "staff": _escaped(news.actor)}
            return _say(voice, key, **names, matches=news.matches, victims=news.victims)
    raise NotImplementedError(news.event)


def _result(news: ResultNews, voice: Voice) -> str:
    match, changes = news.match, {change.player: change for change in news.ratings}
    sides = sorted(match.sides, key=lambda side: side.placing or 0)
    is_draw = len({side.placing for side in sides}) == 1
    names = []
    for side in sides:
        players = ", ".join(_player(each, changes.get(each.player)) for each in side.players)
        # A voided match keeps its placings, but nobody has won it.
        has_won = match.state == "finished" and side.placing == 1 and not is_draw
        names.append(_say(voice, "winner", players=players) if has_won else players)
    parts = [f"**{_escaped(match.kit_name)}**", _say(voice, "versus").join(names)]
    if len(sides) == 2 and match.rounds_to_win > 1:
        parts.append(f"{sides[0].score}–{sides[1].score}")
    if match.state != "finished":
        is_judged = match.state == "resolved" and match.chance is not None
        parts.append(_say(voice, "resolved" if is_judged else "voided"))
    elif is_draw:
        parts.append(_say(voice, "draw"))
    return " · ".join(filter(None, parts))


def _player(player: MatchPlayer, change: RatingChange | None) -> str:
    if change is None:
        return _escaped(player.name)
    after = shown(change.after)
    return f"{_escaped(player.name)} {after} ({after - shown(change.before):+d})"


def _board(news: BoardNews, rows: list[StandingView], separator: str, voice: Voice) -> str:
    kit = _escaped(news.kit_name) if news.kit_name else _say(voice, "global")
    heading = _say(voice, news.topic, season=news.season, kit=kit)
    places = (f"{row.position}\\. {_escaped(row.name)} {row.rating}" for row in rows)
    return heading and separator.join([heading, *places])


def _tournament(news: TournamentNews, voice: Voice) -> str:
    tournament, kit = news.tournament, _escaped(news.tournament.kit_name)
    if tournament.state == "finished":
        players = _listed(winner.name for winner in news.winners)
        return _say(voice, "tournament-won", kit=kit, players=players, count=news.entrants)
    if tournament.state == "cancelled":
        reason = say_plain(voice, f"tournament.reason.{tournament.reason}")
        return _say(voice, "tournament-cancelled", kit=kit, reason=reason)
    # Discord shows this as a countdown, in each reader's own language.
    return _say(voice, "tournament-opened", kit=kit, when=f"<t:{tournament.starts_at:.0f}:R>")


def _ban(news: BanNews, voice: Voice) -> str:
    player, staff, reason = map(_escaped, (news.name, news.actor, news.reason))
    if news.event == "ban.ended":
        return _say(voice, "unban", player=player)
    if news.ends_at is None:
        return _say(voice, "ban", player=player, staff=staff, reason=reason)
    time = duration(round(news.ends_at - news.at))
    return _say(voice, "ban-for", player=player, staff=staff, reason=reason, time=time)


def _say(voice: Voice, key: str, /, **values: object) -> str:
    return say_plain(voice, f"discord.{key}", **values)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(_escaped, names))


def _escaped(text: str) -> str:
    """Keeps a name from becoming formatting, a link, an emoji or a mention."""
    return _MARKUP.sub(r"\\\g<0>", printable(text)).replace("@", "@\N{ZERO WIDTH SPACE}")
