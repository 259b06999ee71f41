"""A replay's events as lines for a person to read."""

import re
from collections.abc import Iterable, Iterator

from rich.text import Text

from daemon.config import plain, to_rich
from daemon.config.styled import RESET
from daemon.lab.replay.events import Happening

_CLOCK = re.compile(r"\d+(:\d\d)+")
_STYLES = {
    "match": "bold green",
    "start": "green",
    "result": "bold cyan",
    "resolved": "bold cyan",
    "tournament": "bold cyan",
    "rating": "cyan",
    "coins": "cyan",
    "refused": "red",
    "cancelled": "red",
    "voided": "red",
    "alert": "bold yellow",
    "unfinished": "yellow",
    "admin": "magenta",
    "lock": "magenta",
    "ban": "magenta",
    "unban": "magenta",
    "refund": "magenta",
    "season": "magenta",
    "command": "magenta",
}


def without_repeats(happenings: Iterable[Happening]) -> Iterator[Happening]:
    """Drops the action bars in which only the clock moved, and the teaser's later rounds."""
    bars: dict[str, str] = {}
    teasers: dict[str | None, str] = {}
    for happening in happenings:
        if happening["event"] in ("action-bar", "teaser"):
            text = _CLOCK.sub("", plain(happening["text"]))
            if happening["event"] == "action-bar":
                is_new, bars[happening["player"]] = bars.get(happening["player"], "") != text, text
            elif happening["featured"] is None:
                is_new, teasers = True, {}
            else:
                is_new = teasers.get(happening["featured"]) != text
                teasers[happening["featured"]] = text
            if not (is_new and (text or happening["event"] == "teaser")):
                continue
        yield happening


def describe(happening: Happening) -> Text:
    event = happening["event"]
    return Text.assemble(
        (f"{clock(happening['at']):>11}  ", "dim"),
        (f"{event:<11}", _STYLES.get(event, "dim")),
        to_rich(_detail(happening)),
    )


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if days:
        return f"{days}d {hour:02}:{minute:02}:{second:02}"
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute:02}:{second:02}"


def _detail(it: Happening) -> str:
    queue = f"{it['kit']} ({it['queue-type']})" if "queue-type" in it else it.get("kit")
    fight = f"{queue}: " + " vs ".join(" + ".join(side) for side in it.get("sides", ()))
    match it["event"]:
        case "match" if not it["waits"]:  # Nobody queued for a challenge.
            return f"{fight}, on {it['server']}"
        case "match":
            waited = f"longest wait {max(it['waits']):.0f} s"
            return f"{fight}, on {it['server']} (gap {it['gap']:.0f}, {waited})"
        case "start" | "voided":
            return fight
        case "cancelled":
            return f"{fight} ({it['reason']})"
        case "unfinished":
            return f"{fight}, to be resolved at {clock(it['deadline'])}"
        case "result":
            return (
                f"{fight}, won by {' + '.join(it['winners'])}"
                if it["winners"]
                else f"{fight}, a draw"
            )
        case "resolved":
            return fight if it["chance"] is None else f"{fight}, at {it['chance']:.0%} to the first"
        case "tournament":
            return f"{queue}, " + (
                f"won by {' + '.join(it['winners'])}" if it["winners"] else "off"
            )
        case "ban":
            end = "for good" if it["until"] is None else f"until {clock(it['until'])}"
            return f"{it['player']}, {end}" + (f": {it['reason']}" if it["reason"] else "")
        case "unban":
            return str(it["player"])
        case "refund":
            fate = "that count again" if it["undone"] else "taken back"
            return f"wins of {it['player']} {fate}: {it['matches']}"
        case "rating":
            change = f"{it['before']:.1f} → {it['after']:.1f} ({it['after'] - it['before']:+.1f})"
            return f"{it['player']} in {queue}: {change}"
        case "coins":
            return f"{it['player']} has {it['balance']}"
        case "refused":
            return f"{it['player']}: {it['reason']}" + (f" in {queue}" if queue else "")
        case "teaser":
            return f"{it['text']}{RESET} (seen by {len(it['viewers'])})" if it["text"] else "hidden"
        case "title":
            return f"{it['player']}: {it['text']}{RESET}  {it['subtitle']}"
        case "menu":
            return f"{it['player']}: {it['text']}{RESET} [{f'{RESET}, '.join(it['items'])}{RESET}]"
        case "chat" | "command" if it.get("player") is None:
            return f"console of {it['server']}: {it['text']}"
        case "transfer":
            return f"{it['player']} to {it['server']}"
        case "lock":
            return f"{it['kit'] or 'all kits'} {'locked' if it['locked'] else 'unlocked'}"
        case "season":
            return f"season {it['season']} begins"
    return f"{it['player']}: {it['text']}" if "player" in it else str(it["text"])
