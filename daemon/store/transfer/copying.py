"""Restores a whole network from an archive, or copies one between databases."""

from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from daemon.errors import KitqueueError
from daemon.store.drivers import connected
from daemon.store.drivers.base import Database
from daemon.store.errors import NoDatabaseError
from daemon.store.ops import boards
from daemon.store.ops.boards import RATINGS
from daemon.store.ops.ladders import LADDERS
from daemon.store.ops.seasons import SEASONS
from daemon.store.ops.verify import verify
from daemon.store.progress import Progress, no_progress
from daemon.store.transaction import Transaction
from daemon.store.transfer import archive, snapshots


@dataclass
class Restored:
    target: str
    rows: dict[str, int]
    """This counts the rows of each table."""
    already_there: bool
    dry_run: bool = False


async def restore(
    url: str, path: Path, progress: Progress = no_progress, *, dry_run: bool = False
) -> Restored:
    """Fills an empty database from an archive, in one transaction, and checks its books."""
    if archive.format_of(path) < archive.VERSION:
        with TemporaryDirectory() as scratch:
            loaded, current = Path(scratch, "network.db"), Path(scratch, path.name + ".new")
            snapshots.load_archive(path, loaded)
            async with snapshots.in_latest_format(str(loaded)) as source:
                await _export(source, current, progress)
            return await restore(url, current, progress, dry_run=dry_run)
    rows = Counter(str(line["table"]) for _, line in archive.row_lines(path))
    with suppress(NoDatabaseError):
        async with connected(url, "read") as database:
            if await database.read(partial(archive.holds_exactly, path=path, progress=progress)):
                return Restored(database.label, dict(rows), True, dry_run)
            await database.read(partial(_require_empty, where=database.label))
            await _require_stopped(database)
    with TemporaryDirectory() as scratch:
        async with connected(str(Path(scratch, "trial.db")) if dry_run else url, "write") as target:
            await target.write(
                partial(_load_checked, path=path, total=rows.total(), progress=progress)
            )
    return Restored("the store" if dry_run else target.label, dict(rows), False, dry_run)


async def copy(source_url: str, target_url: str, progress: Progress = no_progress) -> Restored:
    """Copies one network to an empty database, then compares the two row for row."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "network.jsonl")
        async with connected(source_url, "copy") as source:
            await _require_stopped(source)
        async with snapshots.in_latest_format(source_url) as source:
            await _export(source, path, progress)
        restored = await restore(target_url, path, progress)
        async with connected(target_url, "read") as target:
            if not await target.read(partial(archive.holds_exactly, path=path, progress=progress)):
                raise KitqueueError(f"{target.label} differs from its source. Do not use it.")
    return restored


async def _export(source: Database, path: Path, progress: Progress) -> int:
    try:
        with path.open("wb") as file:
            return await source.read(partial(archive.write_archive, file=file, progress=progress))
    except OSError as error:
        raise KitqueueError(f"Cannot write {path}: {error.strerror}.") from error


async def _require_stopped(database: Database) -> None:
    if await database.is_served():
        raise KitqueueError(f"A daemon is running on {database.label}. Stop it first.")


async def _require_empty(db: Transaction, where: str) -> None:
    """A daemon that has merely started leaves a first season and ladders, which do not count."""
    for table in archive.ARCHIVED.values():
        if table is LADDERS:
            continue
        offset = int(table is SEASONS)
        if await db.rows(tuple[int], f"SELECT 1 FROM {table.name} LIMIT 1 OFFSET $1", offset):
            raise KitqueueError(
                f"{where} already holds a network, and was left untouched. A whole network goes "
                "only into an empty database; to merge ratings, export and import CSV."
            )


async def _load(db: Transaction, path: Path, total: int, progress: Progress) -> None:
    await db.execute("DELETE FROM seasons")
    await db.execute("DELETE FROM ladders")
    done, db.is_bulk = 0, True
    moves: list[boards.Move] = []
    async with AsyncExitStack() as filled:
        for table in archive.ARCHIVED.values():
            await filled.enter_async_context(db.filling(table))
        for table, rows in archive.in_chunks(archive.read_archive(path)):
            progress("Importing", done, total)
            done += len(rows)
            if await db.execute(f"{table.insert} ON CONFLICT DO NOTHING", rows) < len(rows):
                raise KitqueueError(
                    f"{path} has a row of {table.name} twice. Nothing was imported."
                )
            if table is RATINGS:
                moves += ((row.season, row.kit, None, row.place) for row in rows)
    await boards.recount(db, moves)


async def _load_checked(db: Transaction, path: Path, total: int, progress: Progress) -> None:
    await _require_empty(db, "The database")
    await _load(db, path, total, progress)
    progress("Checking", 0, None)
    if problems := await verify(db):
        raise KitqueueError("\n".join([*problems, "The data does not add up, so none was stored."]))
