"""`kitqueue coins balance`. Deposits and withdrawals are declared actions that join this group."""

import typer

from daemon.cli.admin import PlayerArgument, connect, show
from daemon.cli.options import ConfigOption, JsonOption

app = typer.Typer()
coins = typer.Typer(no_args_is_help=True)
app.add_typer(
    coins,
    name="coins",
    help="Give, take and count players' coins.\n\nExample: `kitqueue coins balance Steve`",
    rich_help_panel="Ratings",
)


@coins.command()
def balance(
    player: PlayerArgument, config: ConfigOption = None, as_json: JsonOption = False
) -> None:
    """Show a player's coins, without those staked on a match.

    Example: `kitqueue coins balance Steve`
    """
    from daemon.config.problems import printable
    from daemon.web.views import PlayerStats

    stats = connect(config).get(PlayerStats, "players", player)
    figures = {"player": stats.player, "name": stats.name, "coins": stats.coins}
    show(figures, as_json, lambda _: f"{printable(stats.name)} has {stats.coins:,} coins.")
