"""These commands move data in and out. They open the store themselves."""

import codecs
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from daemon.cli.admin import SeasonOption, show
from daemon.cli.options import ConfigOption, JsonOption
from daemon.errors import KitqueueError

app = typer.Typer()
store = typer.Typer(no_args_is_help=True)
app.add_typer(
    store,
    name="store",
    help="Move a network to another database.\n\nExample: `kitqueue store copy postgresql:///pvp`",
    rich_help_panel="Data",
)

ForceOption = Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")]


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"


@app.command("import", rich_help_panel="Data")
def import_(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE", help="A plugin's folder or database, a CSV, or an export."
        ),
    ],
    kit: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Map one of its kits to yours. OLD= leaves it out."),
    ] = None,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Leave out the kits that you do not have.")
    ] = False,
    offset: Annotated[
        float | None,
        typer.Option(help="Add this to each rating. Default: your start minus the plugin's."),
    ] = None,
    start: Annotated[
        float | None,
        typer.Option(help="The rating at which its players start. Default: from its config."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace ratings that players have here.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and report, but store nothing.")
    ] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring in ratings from StrikePractice, Duels, Neptune, ZonePractice or CSV.

    It stores everything or nothing, never changes SOURCE, and is safe to repeat.

    Example: `kitqueue import plugins/Duels --kit pot=nodebuff --dry-run`
    """
    import asyncio

    from daemon.cli.screens import data
    from daemon.config import load_settings
    from daemon.store import refuse_stray_url, store_url
    from daemon.store.transfer import archive, copying, importing, kit_map

    settings = load_settings(config)
    url, pairs = store_url(settings), _kit_pairs(kit or [])
    choices = kit_map.Choices(pairs, skip_unknown, offset, overwrite, dry_run, start)
    if not archive.is_archive(source):
        refuse_stray_url(settings)
        with data.progress_bar() as bar, _without_collector():
            imported = asyncio.run(importing.import_ratings(url, source, settings, choices, bar))
        show(imported, as_json, data.imported)
    elif choices == kit_map.Choices(dry_run=dry_run):
        with data.progress_bar() as bar:
            restored = asyncio.run(copying.restore(url, source, bar, dry_run=dry_run))
        show(restored, as_json, data.restored)
    else:
        raise KitqueueError("JSON Lines is restored as it is. To map or merge ratings, use CSV.")


@contextmanager
def _without_collector() -> Iterator[None]:
    """Pauses the garbage collector. Rows form no cycles, and it would walk them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _kit_pairs(options: list[str]) -> dict[str, str]:
    pairs = [pair.rpartition("=") for option in options for pair in option.split(",")]
    if not all(old.strip() for old, _, _ in pairs):
        raise KitqueueError("--kit takes OLD=NEW, such as --kit pot=nodebuff.")
    return {old.strip(): new.strip() for old, _, new in pairs}


@app.command(rich_help_panel="Data")
def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Default: standard output.")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="Default: by FILE's ending, or csv without a FILE.")
    ] = None,
    season: SeasonOption = None,
    force: ForceOption = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write one season's ratings as CSV, or the whole network as JSON Lines.

    Example: `kitqueue export ratings.csv`
    """
    import asyncio

    from daemon.cli.screens import data
    from daemon.cli.screens.parts import count
    from daemon.config import load_settings
    from daemon.store import store_url
    from daemon.store.files import replacing
    from daemon.store.transfer.archive import write_archive
    from daemon.store.transfer.ratings_csv import write_csv
    from daemon.store.transfer.snapshots import in_latest_format

    url, as_csv = store_url(load_settings(config)), (format or _format_of(file)) is Format.CSV
    if season and not as_csv:
        raise KitqueueError("JSON Lines holds every season. --season is for CSV.")

    async def write(to: BinaryIO) -> int:
        async with in_latest_format(url) as database:
            with data.progress_bar(hidden=as_csv or file is None) as bar, _without_collector():
                if as_csv:
                    return await database.read(lambda db: write_csv(db, to, season))
                return await database.read(lambda db: write_archive(db, to, bar))

    if file is None:
        asyncio.run(write(sys.stdout.buffer))
        return
    _check_target(file, url, force)
    with replacing(file) as draft, draft.open("wb") as opened:
        if as_csv:
            opened.write(codecs.BOM_UTF8)  # Without it, Excel does not take a CSV for UTF-8.
        rows = asyncio.run(write(opened))
    show(
        {"file": str(file), "rows": rows},
        as_json,
        lambda _: f"Wrote {count(rows, 'row')} to {file}.",
    )


def _format_of(file: Path | None) -> Format:
    try:
        return Format(file.suffix.lower()[1:]) if file else Format.CSV
    except ValueError:
        raise KitqueueError(f"End {file} in .csv or .jsonl, or give --format.") from None


def _check_target(file: Path, url: str, force: bool) -> None:
    if file.resolve() in {Path(url + suffix).resolve() for suffix in ("", "-wal", "-shm")}:
        raise KitqueueError(f"{file} is the database itself. Name another file.")
    if file.exists() and not file.is_file():
        raise KitqueueError(f"{file} is not an ordinary file. Name one.")
    if file.exists() and not force:
        raise KitqueueError(f"{file} exists. Name another file, or add --force.")


@app.command(rich_help_panel="Data")
def backup(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE", help="A file or folder. Default: backups/ beside the config."
        ),
    ] = None,
    force: ForceOption = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save the whole network as one SQLite file. The daemon may be running.

    Example: `kitqueue backup /mnt/backups/`
    """
    import asyncio
    import time

    from daemon.cli.screens import data
    from daemon.config import load_settings
    from daemon.store import store_url
    from daemon.store.transfer.snapshots import save_copy

    settings = load_settings(config)
    target = Path(file) if file else settings.resolve("backups")
    if not file or file.endswith(("/", "\\")) or target.is_dir():
        target /= time.strftime("kitqueue-%Y%m%d-%H%M%S.db")
    _check_target(target, store_url(settings), force)
    with data.progress_bar() as bar:
        asyncio.run(save_copy(store_url(settings), target, bar))
    size = target.stat().st_size
    saved = f"Saved {target} ({size / 2**20:,.1f} MiB)."
    show({"file": str(target), "bytes": size}, as_json, lambda _: saved)


@store.command()
def copy(
    target: Annotated[
        str, typer.Argument(metavar="TARGET", help="An empty database: a URL or a SQLite file.")
    ],
    source: Annotated[
        str | None, typer.Option("--from", metavar="SOURCE", help="Default: `store.url`.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy the whole network to another database, and compare them row for row.

    Stop the daemon first, and set `store.url` to TARGET afterwards.

    Example: `kitqueue store copy postgresql://kitqueue@db.example.com/kitqueue`
    """
    import asyncio

    from daemon.cli.screens import data
    from daemon.config import load_settings
    from daemon.store import store_url
    from daemon.store.transfer import copying

    with data.progress_bar() as bar:
        copied = asyncio.run(copying.copy(source or store_url(load_settings(config)), target, bar))
    show(copied, as_json, data.copied)
    if source:
        _carry_over_receipts(config, target)


def _carry_over_receipts(config: Path | None, restored: str) -> None:
    """A restore must work when the present database does not, so this only warns."""
    import asyncio

    from daemon.config import load_settings
    from daemon.store import store_url
    from daemon.store.errors import NoDatabaseError
    from daemon.store.transfer import receipts

    try:
        kept = asyncio.run(receipts.carry_over(store_url(load_settings(config)), restored))
    except NoDatabaseError:
        return
    except KitqueueError as error:
        print(
            f"The copy is whole, but cannot learn which reward commands were sent since. {error}\n"
            "So that none runs twice, start every server that runs rewards before the daemon.",
            file=sys.stderr,
        )
        return
    if kept:
        print(
            f"Reward commands sent since then, which will not run again: {kept}.", file=sys.stderr
        )
