"""`kitqueue audit`. It reads the store itself, so the daemon need not be running."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from daemon.cli.admin import LimitOption, OffsetOption, show
from daemon.cli.options import ConfigOption, JsonOption
from daemon.errors import KitqueueError

if TYPE_CHECKING:
    from daemon.core.model.storage import Op
    from daemon.store.transaction import Work

A = TypeVar("A")

app = typer.Typer()
audit = typer.Typer(no_args_is_help=True)
app.add_typer(
    audit,
    name="audit",
    help="Look for traded wins, and see what admins did.\n\nExample: `kitqueue audit boosting`",
    rich_help_panel="Ratings",
)


def _read(config: Path | None, work: "Work[A]") -> A:
    import asyncio

    from daemon.config import load_settings
    from daemon.store import store_url
    from daemon.store.drivers import read_once

    if "KITQUEUE_URL" in os.environ and config is None and not Path("config.yml").exists():
        raise KitqueueError(
            "This command reads the database, so KITQUEUE_URL does not reach it. Run it in the "
            "daemon's folder, or open the dashboard's Audit log."
        )
    return asyncio.run(read_once(store_url(load_settings(config)), work))


def _query(config: Path | None, op: "Op[A]") -> A:
    from daemon.store import ops

    return _read(config, lambda db: ops.query(db, op))


@audit.command()
def boosting(
    days: Annotated[int, typer.Option(min=1, max=36500, help="How far back to look.")] = 30,
    min_matches: Annotated[int, typer.Option(min=2, help="Matches a pair must have played.")] = 6,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List pairs whose matches look traded: one-sided, very short, or fed by a ring of alts.

    Example: `kitqueue audit boosting --days 7`
    """
    from daemon.cli.screens import data
    from daemon.store.ops.boosting import find_boosting
    from daemon.store.reads import FindBoosting

    op = FindBoosting(time.time() - days * 86400, min_matches, offset, limit + 1)
    with data.progress_bar() as progress:
        pairs = _read(config, lambda db: find_boosting(db, op, progress))
    show(data.page(pairs, offset, limit), as_json, lambda page: data.boosting(page, days))


@audit.command()
def log(
    player: Annotated[str | None, typer.Option(help="Only about this name or UUID.")] = None,
    actor: Annotated[str | None, typer.Option(help="Only by an actor with this in it.")] = None,
    action: Annotated[str | None, typer.Option(help="Only this action, such as ban.")] = None,
    match: Annotated[str | None, typer.Option(help="Only about the match with this id.")] = None,
    limit: LimitOption = 50,
    offset: OffsetOption = 0,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what admins did, newest first.

    Example: `kitqueue audit log --player Steve`
    """
    from daemon.cli.screens import data
    from daemon.core.model.names import why_not_one
    from daemon.core.model.storage import FindPlayer
    from daemon.store.reads import ReadAudit

    fits = () if player is None else _query(config, FindPlayer(player))
    if player is not None and len(fits) != 1:
        raise KitqueueError(why_not_one(player, fits))
    about = fits[0].player if fits else None
    entries = _query(config, ReadAudit(offset, limit + 1, about, actor, action, match))
    show(data.page(entries, offset, limit), as_json, data.audit_log)
