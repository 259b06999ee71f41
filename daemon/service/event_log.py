"""Logs a readable line for each of the core's events."""

import logging
from operator import attrgetter

from daemon.core.features.staff.events import BanChanged
from daemon.core.features.tournament.events import TournamentEnded, TournamentOpened
from daemon.core.model import events as e
from daemon.core.model.records import MatchRecord, shown
from daemon.core.rating.outcomes import sides_of

log = logging.getLogger(__name__)

_NAME = attrgetter("name")


def log_event(event: e.Event) -> None:
    match event:
        case e.MatchStarted():
            _about(event.match, "match-started", "started", logging.DEBUG)
        case e.MatchClosed():
            _about(event.match, "match-closed", _outcome(event))
        case e.MatchFound() if event.match.origin == "tournament":
            _about(event.match, "match-found", f"meet in the tournament, on {event.server}")
        case e.MatchFound() if not event.match.is_queued:
            _about(event.match, "match-found", f"agreed to a match, for {event.server}")
        case e.MatchFound():
            wait = max(event.waits, default=0)
            _about(event.match, "match-found", f"paired after {wait:.0f} s, for {event.server}")
        case e.ClaimCancelled():
            _about(event.match, "match-cancelled", f"did not start ({event.reason})")
        case e.MatchSuspended():
            _about(event.match, "match-unfinished", "is unfinished")
        case e.Alert():
            log.warning("%s", event.message, extra={"event": "alert", "code": event.code})
        case e.LockChanged():
            queues = "All queues are" if event.kit is None else f"The {event.kit} queue is"
            facts = {"event": "lock", "kit": event.kit, "locked": event.locked}
            log.info("%s %s", queues, "locked" if event.locked else "unlocked", extra=facts)
        case e.RotationBegan():
            log.info("Season %d is ending", event.season, extra={"event": "season-ending"})
        case e.SeasonBegan():
            log.info("Season %d has begun", event.season, extra={"event": "season-began"})
        case TournamentOpened():
            seconds = event.tournament.starts_at - event.at
            _about_tournament(event, "tournament-opened", f"takes entries for {seconds:.0f} s")
        case TournamentEnded() if event.winners:
            winners = ", ".join(each.name for each in event.winners)
            news = f"of {len(event.tournament.seeds)} entrants was won by {winners}"
            _about_tournament(event, "tournament-finished", news)
        case TournamentEnded():
            news = f"was cancelled ({event.tournament.reason})"
            _about_tournament(event, "tournament-cancelled", news)
        case BanChanged(ban=None, actor=""):
            ended = {"event": "ban-ended", "player": event.player}
            log.info("The ban of %s has run out", event.name, extra=ended)
        case e.AdminActed():
            detail = "".join(f" {key}={value}" for key, value in event.detail.items())
            facts = {"event": "admin", "actor": event.actor, "action": event.action}
            log.info("%s: %s%s", event.actor, event.action, detail, extra=facts)
        case e.JoinRefused():
            facts = {"event": "refused", "player": event.player, "reason": event.reason}
            kit = event.kit or "a queue"
            log.debug("%s may not join %s: %s", event.name, kit, event.reason, extra=facts)
        case e.CoinsChanged():
            facts = {"event": "coins", "player": event.player}
            log.debug("%s has %d coins", event.player, event.balance, extra=facts)


def _about(match: MatchRecord, kind: str, news: str, level: int = logging.INFO) -> None:
    if not log.isEnabledFor(level):
        return
    players = " vs ".join([", ".join(map(_NAME, side)) for side in sides_of(match)])
    text = f"{match.kit}: {players} {news} [{match.id}]"
    facts = {"event": kind, "match": match.id, "kit": match.kit}
    # This is `log.log` without its search for the caller's file and line, which no line shows.
    log.handle(log.makeRecord(log.name, level, "", 0, text, (), None, extra=facts))


def _about_tournament(event: TournamentOpened | TournamentEnded, kind: str, news: str) -> None:
    record = event.tournament
    facts = {"event": kind, "tournament": record.id, "kit": record.kit}
    log.info("%s: a tournament %s [%s]", record.kit, news, record.id, extra=facts)


def _outcome(event: e.MatchClosed) -> str:
    match = event.match
    names = {each.player: each.name for each in match.participants}
    parts: list[str] = [match.state]
    if match.state == "finished":
        best = min(match.placings)
        winners = [each.name for each in match.participants if match.placings[each.side] == best]
        parts.append("a draw" if len(winners) == len(names) else f"won by {', '.join(winners)}")
    parts += [
        f"{names.get(change.player, change.player)} {shown(change.before)} → {shown(change.after)}"
        for change in event.changes
        if change.before is not None and change.after is not None
    ]
    return "; ".join(parts)
