"""The terminal's commands for ending a season and looking at past ones."""

import math
import sys
import time
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from daemon.cli.admin import LimitOption, OffsetOption, YesOption, confirm, connect, lines, show
from daemon.cli.options import ConfigOption, JsonOption

if TYPE_CHECKING:
    from daemon.cli.remote import Remote
    from daemon.core.model.records import Award

POLL_SECONDS = 0.25
_AWARDS_PER_PAGE = 10_000
"""The daemon works all the winners out again for each page."""
_AWARDS_SHOWN = 1000
"""The daemon goes through every winner for each page, so a table of thousands would be slow."""

app = typer.Typer()
seasons = typer.Typer(no_args_is_help=True)
app.add_typer(
    seasons,
    name="season",
    help="Rotate and look back at seasons.\n\nExample: `kitqueue season list`",
    rich_help_panel="Ratings",
)


@seasons.command("rotate")
def rotate(
    keep: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            metavar="SHARE",
            help="How much of each rating's distance from the start to keep, from 0 to 1. "
            "Default: `season.keep`.",
        ),
    ] = None,
    season: Annotated[
        int | None, typer.Option(min=1, help="The season to end, so that a repeat is harmless.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Return once the next has begun.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list who would get which reward.")
    ] = False,
    yes: YesOption = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """End the season: lock, let rated matches finish, archive the boards, reward, reset, unlock.

    Example: `kitqueue season rotate --keep 0.25 --wait`
    """
    from daemon.cli.screens import stored
    from daemon.core.features.season.actions import RotateSeason
    from daemon.core.model.admin import Done
    from daemon.core.reports import Status

    remote = connect(config)
    if dry_run:
        awards, total = _awards(remote, math.inf if as_json else _AWARDS_SHOWN)
        show(awards, as_json, stored.awards)
        if total > len(awards):
            print(f"Those are {len(awards):,} of {total:,}. --json lists them all.")
        return
    ending = season or remote.get(Status, "status").season
    confirm(f"End season {ending} and reset everyone's ratings? This cannot be undone.", yes)
    outcome = remote.perform(RotateSeason(keep, ending))
    if wait:
        print(lines(outcome.message), file=sys.stderr)
        outcome = Done(message=f"Season {_next_season(remote, ending)} has begun.")
    show(outcome, as_json, lambda done: lines(done.message))


def _awards(remote: "Remote", most: float) -> "tuple[list[Award], int]":
    """Returns the first awards, and how many there are in all."""
    from daemon.core.model.records import Award
    from daemon.web.views import Page

    awards: list[Award] = []
    limit = min(most, _AWARDS_PER_PAGE)
    while True:
        page = remote.get(Page[Award], "rewards", limit=limit, offset=len(awards))
        awards += page.items
        if not page.next_offset or len(awards) >= most:
            return awards, page.total or len(awards)


def _time_zone(remote: "Remote") -> ZoneInfo:
    from daemon.core.reports import Status

    return ZoneInfo(remote.get(Status, "status").time_zone)


def _next_season(remote: "Remote", ending: int) -> int:
    from daemon.core.reports import Status

    while (season := remote.get(Status, "status").season) == ending:
        time.sleep(POLL_SECONDS)
    return season


@seasons.command("list")
def list_seasons(
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the seasons, newest first.

    Example: `kitqueue season list`
    """
    from daemon.cli.screens import stored
    from daemon.core.model.records import Season
    from daemon.web.views import Page

    remote = connect(config)
    page = remote.get(Page[Season], "seasons", limit=limit, offset=offset)
    show(page, as_json, lambda _: stored.seasons(page, _time_zone(remote)))


@seasons.command("show")
def show_season(
    season: Annotated[
        int | None, typer.Argument(metavar="SEASON", min=1, help="Default: the current one.")
    ] = None,
    kit: Annotated[str | None, typer.Option(help="Default: the global rating.")] = None,
    limit: LimitOption = 10,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a season's dates and its best players.

    Example: `kitqueue season show 1 --kit sumo`
    """
    from daemon.cli.screens import stored
    from daemon.core.model.records import Season
    from daemon.core.reports import Status
    from daemon.web.views import BoardView

    remote = connect(config)
    board = remote.get(BoardView, "leaderboard", season=season, kit=kit, limit=limit, offset=offset)
    dates = remote.get(Season, "seasons", str(board.season))
    found = {"season": dates, "leaderboard": board}
    show(found, as_json, lambda _: stored.season(dates, board, remote.get(Status, "status")))
