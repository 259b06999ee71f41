"""Brings a source's ratings into the current season: all of them, or none."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from daemon.config import Kit
from daemon.core.model.records import Entry, Standing
from daemon.core.model.storage import SaveAudit
from daemon.errors import KitqueueError
from daemon.store.drivers import connected
from daemon.store.errors import NoDatabaseError
from daemon.store.ops.audit import save_audit
from daemon.store.ops.paging import CHUNK
from daemon.store.ops.players import introduce
from daemon.store.ops.ratings import Posting, RatingBook
from daemon.store.ops.seasons import ensure_first_season, load_shared
from daemon.store.progress import Progress, no_progress
from daemon.store.transaction import Transaction
from daemon.store.transfer.found import COUNTS, Found
from daemon.store.transfer.kit_map import Choices, KitMap, KitMove
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.sources import Source

_SAME_RATING = 1e-9


@dataclass
class Imported:
    source: str
    dry_run: bool
    players: int
    kits: list[KitMove]
    notes: list[str]
    """All that was assumed, left behind or worth a warning."""
    added: int = 0
    replaced: int = 0
    kept: int = 0
    """Left as they were: the player has played that kit this season, or was imported before."""


async def import_ratings(
    url: str,
    path: Path,
    kits: Mapping[str, Kit],
    choices: Choices,
    progress: Progress = no_progress,
) -> Imported:
    problems, kit_map = Problems(), KitMap(kits, choices)
    source = Source(choices.start, problems, progress)
    source.read(path)
    rows = kit_map.convert(source.rows, problems)
    problems.raise_any("Nothing was imported.")
    if not source.rows:
        raise KitqueueError(f"{path} has no player who has played a kit. Nothing was imported.")
    players, notes = len({row.player for row in rows}), source.notes + kit_map.warnings
    report = Imported(source.kind, choices.dry_run, players, kit_map.moves, notes)
    work = partial(_store, rows=rows, choices=choices, report=report, progress=progress)
    try:
        async with connected(url, "read" if choices.dry_run else "write") as database:
            await (database.read if choices.dry_run else database.write)(work)
    except NoDatabaseError:
        report.added = len(rows)
    return report


async def _store(
    db: Transaction, rows: list[Found], choices: Choices, report: Imported, progress: Progress
) -> None:
    now = time.time()
    if (await load_shared(db)).rotation:
        raise KitqueueError("The season is rotating. Import once the new one has begun.")
    if not choices.dry_run:
        await ensure_first_season(db, now)
    for start in range(0, len(rows), CHUNK):
        progress("Importing", start, len(rows))
        chunk = rows[start : start + CHUNK]
        book = await RatingBook.open(db, ((row.player, row.kit) for row in chunk))
        imported = await _imported_before(db, chunk)
        for row in chunk:
            known = bool(book.find(row.player, row.kit, book.season))
            known = known or (row.player, row.kit) in imported
            entry = _entry(row, book.standing(row.player, row.kit), known=known)
            if known and (not choices.overwrite or entry == Entry(row.player, None)):
                report.kept += 1
                continue
            report.replaced += known
            report.added += not known
            book.post(Posting(row.kit, book.season, row.start or 0, now, "import", ""), entry)
        if not choices.dry_run:
            await book.save(db)
            await introduce(db, {row.player: row.name for row in chunk if row.name})
    if not choices.dry_run and (report.added or report.replaced):
        detail = {"from": report.source, "added": str(report.added)}
        detail["replaced"] = str(report.replaced)
        await save_audit(db, [SaveAudit(uuid.uuid4().hex, now, "cli", "import", None, detail)])


async def _imported_before(db: Transaction, rows: list[Found]) -> set[tuple[str, str]]:
    """In any season, so that a repeat after a rotation does not undo the reset."""
    sql = "SELECT DISTINCT player, kit FROM journal WHERE player IN each($1) AND cause = 'import'"
    return set(await db.rows(tuple[str, str], sql, list({row.player for row in rows})))


def _entry(row: Found, standing: Standing, *, known: bool) -> Entry:
    """For a known player, counts are only raised to the source's, so that none counts twice."""
    delta = None
    if row.rating is not None:
        delta = row.rating - ((row.start or 0) if standing.rating is None else standing.rating)
        if standing.rating is not None and abs(delta) < _SAME_RATING:
            delta = None
    counts = {
        count: max(0, getattr(row, count) - (getattr(standing, count) if known else 0))
        for count in ("experience", *COUNTS)
    }
    return Entry(row.player, delta, **counts)
