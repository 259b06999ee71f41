"""Looking up players, matches and leaderboards."""

from enum import StrEnum
from typing import Annotated

import typer

from daemon.cli.admin import LimitOption, OffsetOption, PlayerArgument, SeasonOption, connect, show
from daemon.cli.options import ConfigOption, JsonOption

app = typer.Typer()


class Which(StrEnum):
    RUNNING = "running"
    UNFINISHED = "unfinished"
    CLOSED = "closed"


@app.command(rich_help_panel="Ratings")
def stats(
    player: PlayerArgument,
    season: SeasonOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a player's ratings, wins and losses.

    Example: `kitqueue stats Steve`
    """
    from daemon.cli.screens import stored
    from daemon.web.views import PlayerStats

    show(connect(config).get(PlayerStats, "players", player, season=season), as_json, stored.stats)


@app.command(rich_help_panel="Ratings")
def history(
    player: PlayerArgument,
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a player's matches, newest first.

    Example: `kitqueue history Steve --limit 5`
    """
    from daemon.cli.screens import stored
    from daemon.web.views import Page, PlayedMatch

    remote = connect(config)
    page = remote.get(Page[PlayedMatch], "players", player, "matches", limit=limit, offset=offset)
    show(page, as_json, stored.history)


@app.command(rich_help_panel="Ratings")
def leaderboard(
    kit: Annotated[
        str | None, typer.Argument(metavar="KIT", help="Default: the global rating.")
    ] = None,
    season: SeasonOption = None,
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a leaderboard.

    Example: `kitqueue leaderboard sumo --season 1`
    """
    from daemon.cli.screens import stored
    from daemon.web.views import BoardView

    remote = connect(config)
    board = remote.get(BoardView, "leaderboard", kit=kit, season=season, limit=limit, offset=offset)
    show(board, as_json, stored.leaderboard)


@app.command(rich_help_panel="Operate")
def matches(
    state: Annotated[Which, typer.Option(help="Which to list.")] = Which.RUNNING,
    player: Annotated[str | None, typer.Option(help="Only this name's or UUID's.")] = None,
    kit: Annotated[str | None, typer.Option(help="Only those in this kit.")] = None,
    server: Annotated[str | None, typer.Option(help="Only those on this server.")] = None,
    limit: LimitOption = 20,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List matches, with the ids that `match`, `void` and `resolve` take.

    Example: `kitqueue matches --state unfinished`
    """
    from daemon.cli.screens import stored
    from daemon.web.views import MatchView, Page

    filters = {"state": state, "player": player, "kit": kit, "server": server}
    page = connect(config).get(Page[MatchView], "matches", limit=limit, offset=offset, **filters)
    show(page, as_json, stored.matches)
