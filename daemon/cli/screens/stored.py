"""Shows players, matches, leaderboards and seasons in the terminal."""

from collections.abc import Iterable
from zoneinfo import ZoneInfo

from rich.console import Group, RenderableType
from rich.text import Text

from daemon.cli.screens.parts import NONE, Cell, date, paged, table, text
from daemon.config import owner_plain
from daemon.core.model.records import Award, Season
from daemon.core.reports import Status
from daemon.web.views import (
    BoardView,
    MatchView,
    Page,
    PlayedMatch,
    PlayerStats,
    Side,
    StandingView,
)

_STANDING = (">Rating", "Rank", ">Won", ">Lost", ">Drawn", ">Kills", ">Deaths")
_OUTCOME_STYLES = {"win": "green", "loss": "red", "voided": "dim"}


def stats(player: PlayerStats) -> RenderableType:
    title = text(player.name, "bold") + Text.assemble(
        (f"  {player.player}\n", "not bold dim"),
        (f"Season {player.season} · {player.coins:,} coins", "not bold"),
    )
    if ban := player.ban:
        scope = "every queue" if ban.all_queues else "rated play"
        end = f" until {date(ban.ends_at)}" if ban.ends_at else ""
        title += text(
            f" · banned from {scope}{end}{ban.reason and ': '}{ban.reason}", "not bold red"
        )
    if player.former_names:
        title += Text("\n") + text(f"Formerly {', '.join(player.former_names)}", "not bold")
    if not player.standings:
        return Group(title, Text("No matches in this season."))
    rows = ([row.kit_name or "Global", row.position, *_standing(row)] for row in player.standings)
    return Group(title, Text(), table(("Kit", ">#", *_STANDING), rows))


def leaderboard(board: BoardView) -> RenderableType:
    kit = next((kit.name for kit in board.kits if kit.id == board.kit), board.kit or "Global")
    title = text(f"{kit} · season {board.season} · {board.total:,} ranked", "bold")
    rows = ([row.position, row.name, *_standing(row)] for row in board.items)
    return Group(title, paged(board, table((">#", "Player", *_STANDING), rows), "Nobody to show."))


def history(page: Page[PlayedMatch]) -> RenderableType:
    rows = (
        [
            date(played.match.ended_at),
            played.match.kit_name,
            _versus(side for n, side in enumerate(played.match.sides) if n != played.side),
            text(played.outcome, _OUTCOME_STYLES.get(played.outcome, "")),
            None if played.rating_change is None else f"{played.rating_change:+.0f}",
            f"{played.coins:+,}" if played.match.stake else None,
            played.match.id,
        ]
        for played in page.items
    )
    titles = ("Ended", "Kit", "Against", "Result", ">Rating", ">Coins", "Match")
    return paged(page, table(titles, rows), "No matches to show.")


def matches(page: Page[MatchView]) -> RenderableType:
    rows = (
        [
            match.id,
            match.kit_name,
            _versus(match.sides),
            "–".join(str(side.score) for side in match.sides) if len(match.sides) == 2 else None,
            f"unfinished until {date(match.deadline)}"
            if match.state == "unfinished"
            else match.state,
            match.server,
        ]
        for match in page.items
    )
    titles = ("Match", "Kit", "Players", ">Score", "State", "Server")
    return paged(page, table(titles, rows), "No matches to show.")


def seasons(page: Page[Season], zone: ZoneInfo | None = None) -> RenderableType:
    rows = (
        (each.number, date(each.started_at, zone), date(each.ended_at, zone)) for each in page.items
    )
    return paged(page, table((">Season", "Began", "Ended"), rows), "No seasons to show.")


def season(shown: Season, board: BoardView, status: Status) -> RenderableType:
    zone = ZoneInfo(status.time_zone)
    if shown.ended_at:
        end = f"ended on {date(shown.ended_at, zone)}"
    elif status.next_rotation:
        end = f"ends on {date(status.next_rotation, zone)}"
    else:
        end = "is under way"
    title = Text(f"Season {shown.number} began on {date(shown.started_at, zone)} and {end}.\n")
    return Group(title, leaderboard(board))


def awards(won: list[Award]) -> RenderableType:
    if not won:
        return Text(
            "Nobody would get a reward. A winner must have finished their placement matches, and "
            "hold a place that season.rewards names. Nothing was changed."
        )
    rows = (
        [
            *(it.kit or "Global", it.place, it.name, it.coins or None),
            *(it.message and owner_plain(it.message), "; ".join(it.commands) or None),
        ]
        for it in won
    )
    titles = ("Board", ">#", "Player", ">Coins", "Message", "Commands")
    return Group(table(titles, rows), Text("That is if the season ended now. Nothing was changed."))


def _standing(row: StandingView) -> list[Cell]:
    rank = text(row.rank.name, row.rank.colour) if row.rank else None
    rating = NONE if row.rating is None else str(row.rating)
    return [rating, rank, row.wins, row.losses, row.draws, row.kills, row.deaths]


def _versus(sides: Iterable[Side]) -> str:
    return " vs ".join(", ".join(player.name for player in side.players) for side in sides)
