"""`kitqueue backtest`."""

from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.admin import show
from daemon.cli.options import ConfigOption, JsonOption
from daemon.errors import KitqueueError

app = typer.Typer()

MAX_K_FACTORS = 50


@app.command(rich_help_panel="Lab")
def backtest(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A CSV, oldest first. Default: your own matches."),
    ] = None,
    columns: Annotated[
        str,
        typer.Option(
            metavar="A,B,RESULT",
            help="FILE's two players, then the winner, A's result (1, 0 or 0.5), or both scores.",
        ),
    ] = "team1,team2,result1",
    kit_column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="FILE's kit. Each has its own ratings.")
    ] = None,
    date_column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="FILE's date, by which skill ages.")
    ] = None,
    kit: Annotated[
        str | None, typer.Option(help="Only this kit's matches; with FILE, this kit's settings.")
    ] = None,
    k_factors: Annotated[
        list[float] | None,
        typer.Option("--k", metavar="K", help="A K to try; repeat it. Default: 8 to 96."),
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rate past results again, and show which K, or the hidden skill, predicts them best.

    Example: `kitqueue backtest games.csv --columns team1,team2,result1`
    """
    import asyncio

    from daemon.cli.screens import data
    from daemon.config import load_settings, settings_from
    from daemon.config.problems import quoted
    from daemon.core.rating.models import terms_of
    from daemon.lab.backtest import scoring as lab
    from daemon.lab.backtest.history import MatchLog, own_history
    from daemon.lab.backtest.results_file import Columns, csv_history
    from daemon.store import store_url
    from daemon.store.drivers import read_once
    from daemon.store.ops.ladders import load_ladders
    from daemon.store.transaction import Transaction

    if k_factors and not (
        len(k_factors) <= MAX_K_FACTORS and all(0 < k <= 1000 for k in k_factors)
    ):
        raise KitqueueError(f"--k takes up to {MAX_K_FACTORS} numbers, above 0 and up to 1000.")
    settings = load_settings(config)
    kits, only = settings.config.kits, kit and kit.lower()
    if only and only not in kits:
        raise KitqueueError(f"There is no kit {quoted(kit)}. Yours are {', '.join(kits)}.")
    if file is None and (kit_column or date_column):
        raise KitqueueError("--kit-column and --date-column are for a FILE.")
    if file is None:

        async def read(db: Transaction) -> MatchLog:
            named = settings.with_ladders(await load_ladders(db))
            return await own_history(db, named.config.kits, only)

        history = asyncio.run(read_once(store_url(settings), read))
    else:
        plain_kit = settings_from({"kits": {"plain": {}}}, settings).config.kits["plain"]
        usual = kits[only] if only else plain_kit
        terms_in = cache(lambda name: terms_of(usual if only else kits.get(name, usual)))
        history = csv_history(file, Columns(columns, kit_column, date_column), terms_in)
    show(lab.backtest(history, k_factors or lab.K_FACTORS), as_json, data.backtest)
