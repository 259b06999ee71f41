"""Brings a source's ratings into the current season: all of them, or none."""

import time
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from daemon.config import Settings
from daemon.config.models import SeasonConfig
from daemon.config.settings import ladders_of
from daemon.core.features.queue.requests import RememberLadders
from daemon.core.features.season.requests import SaveRules
from daemon.core.features.season.rules import realm_rules
from daemon.core.model.records import COUNTS, Entry, SeasonRules, Standing
from daemon.core.model.storage import SaveAudit
from daemon.core.rating.calendar import season_schedule
from daemon.errors import KitqueueError
from daemon.store.drivers import connected
from daemon.store.errors import NoDatabaseError
from daemon.store.ops import ladders
from daemon.store.ops.audit import save_audit
from daemon.store.ops.erased import erased_among
from daemon.store.ops.paging import CHUNK
from daemon.store.ops.players import introduce
from daemon.store.ops.ratings import Posting, RatingBook
from daemon.store.ops.seasons import ensure_first_season, load_shared, save_rules
from daemon.store.progress import Progress, no_progress
from daemon.store.store import stored_settings
from daemon.store.transaction import Transaction
from daemon.store.transfer.found import Found
from daemon.store.transfer.kit_map import Choices, KitMap, KitMove
from daemon.store.transfer.newcomers import add_newcomers
from daemon.store.transfer.problems import Problems
from daemon.store.transfer.sources import Source

T = TypeVar("T")

_SAME_RATING = 1e-9
_ROWS_AT_ONCE = 20_000
"""Each share rewrites most of the boards' pages, so few large shares are quicker."""


@dataclass
class Imported:
    source: str
    dry_run: bool
    players: int
    kits: list[KitMove]
    notes: list[str]
    """These say what was assumed, left behind or worth a warning."""
    added: int = 0
    replaced: int = 0
    kept: int = 0
    """These were left alone: the player has played that kit this season, or was imported before."""


async def import_ratings(
    url: str,
    path: Path,
    settings: Settings,
    choices: Choices,
    progress: Progress = no_progress,
) -> Imported:
    settings = await stored_settings(url, settings)
    problems, kit_map = Problems(), KitMap(settings.config.kits, choices)
    source = Source(choices.start, problems, progress)
    source.read(path)
    rows = kit_map.convert(source.rows, problems)
    problems.raise_any("Nothing was imported.")
    if not (source.rows or source.other_wins):
        raise KitqueueError(f"{path} has no player who has played a kit. Nothing was imported.")
    players, notes = {row.player for row in rows}, source.notes + kit_map.warnings
    if source.other_wins:
        notes.append(
            "Players whose other wins count toward wins-for-rated, and in no kit: "
            f"{len(source.other_wins):,}."
        )
    notes += _coming_reset(settings.config.season)
    report = Imported(source.kind, choices.dry_run, len(players), kit_map.moves, notes)

    async def work(db: Transaction) -> None:
        now, db.is_bulk = time.time(), True
        if (await load_shared(db)).rotation:
            raise KitqueueError("The season is rotating. Import once the new one has begun.")
        if not choices.dry_run:
            await _prepare_season(db, settings, now)
        other_wins = list(source.other_wins.values())
        erased = await _erased(db, players | source.other_wins.keys())
        if erased:
            notes.append(f"Players left out as they were erased here: {len(erased):,}.")
        kept = [row for row in rows if row.player not in erased] if erased else rows
        rated = await _rated(db, players)
        to_merge = [row for row in kept if row.player in rated] if rated else []
        for number, some in enumerate(_chunks(to_merge, _ROWS_AT_ONCE)):
            progress("Merging", number * _ROWS_AT_ONCE, len(to_merge))
            await _merge(db, some, choices, report, now)
        report.added += len(kept) - len(to_merge)
        if not choices.dry_run:
            new = [row for row in kept if row.player not in rated] if rated else kept
            await add_newcomers(db, new, now, progress)
            await _store_wins(db, [row for row in other_wins if row.player not in erased])
            await _audit(db, report, now)

    try:
        async with connected(url, "read" if choices.dry_run else "write") as database:
            await (database.read if choices.dry_run else database.write)(work)
    except NoDatabaseError:
        report.added = len(rows)
    return report


def _coming_reset(season: SeasonConfig) -> list[str]:
    """Returns a note on the next scheduled end of the season, if it would change the ratings."""
    end = season_schedule(season).after(time.time())
    if end is None or season.keep == 1:
        return []
    day = datetime.fromtimestamp(end.at, season.time_zone).date()
    effect = "moves these ratings toward the start" if season.keep else "resets these ratings"
    return [f"The season ends on {day}, and season.keep: {season.keep:g} then {effect}."]


async def _prepare_season(db: Transaction, settings: Settings, now: float) -> None:
    """Stores what a daemon's first start would, so that the ratings stay where they land."""
    await ensure_first_season(db, now)
    await ladders.remember(db, RememberLadders(ladders_of(settings.config, {})))
    shared = await load_shared(db)
    if shared.rules == SeasonRules():
        rules = realm_rules(settings, shared.season.number)
        await save_rules(db, SaveRules(settings.config.store.realm, rules))


async def _erased(db: Transaction, players: set[str]) -> set[str]:
    if not await db.rows(tuple[int], "SELECT 1 FROM erased LIMIT 1"):
        return set()
    return {player for some in _chunks(players) for player in await erased_among(db, some)}


async def _rated(db: Transaction, players: set[str]) -> set[str]:
    """Returns those of the players who have a rating or counts here, in any season."""
    if not await db.rows(tuple[int], "SELECT 1 FROM ratings LIMIT 1"):
        return set()
    sql = "SELECT DISTINCT player FROM ratings WHERE player IN each($1)"
    return {it for some in _chunks(players) for (it,) in await db.rows(tuple[str], sql, some)}


def _chunks(items: Collection[T], size: int = CHUNK) -> list[list[T]]:
    listed = list(items)
    return [listed[start : start + size] for start in range(0, len(listed), size)]


async def _merge(
    db: Transaction, rows: list[Found], choices: Choices, report: Imported, now: float
) -> None:
    book = await RatingBook.open(db, [(row.player, row.kit) for row in rows])
    stored = [row for row in rows if book.has(row.player, row.kit)]
    known = await _imported_before(db, stored) if stored else set()
    known.update((it.player, it.kit) for it in stored if book.find(it.player, it.kit, book.season))
    starts = {row.kit: row.start or 0.0 for row in rows}
    postings = {kit: Posting(kit, book.season, it, now, "import", "") for kit, it in starts.items()}
    for row in rows:
        if (row.player, row.kit) in known:
            entry = _difference(row, book.standing(row.player, row.kit))
            if not choices.overwrite or entry == Entry(row.player, None):
                report.kept += 1
                continue
            report.replaced += 1
        else:
            entry = _difference(row, Standing())
            report.added += 1
        book.post(postings[row.kit], entry)
    if not choices.dry_run:
        await book.save(db)
        await introduce(db, {row.player: row.name for row in rows if row.name})


async def _store_wins(db: Transaction, rows: list[Found]) -> None:
    """Keeps the larger number, so that a repeated import adds nothing."""
    for chunk in _chunks(rows):
        await introduce(db, {row.player: row.name for row in chunk})
        await db.execute(
            """UPDATE players SET imported_wins = wins FROM each($1: who TEXT, wins BIGINT) AS found
            WHERE player = who AND imported_wins < wins""",
            [(row.player, row.other_wins) for row in chunk],
        )
        db.announce([row.player for row in chunk])


async def _audit(db: Transaction, report: Imported, now: float) -> None:
    if report.added or report.replaced:
        counts = {"added": str(report.added), "replaced": str(report.replaced)}
        detail = {"from": report.source, **counts}
        await save_audit(db, [SaveAudit(uuid.uuid4().hex, now, "cli", "import", None, detail)])


async def _imported_before(db: Transaction, rows: list[Found]) -> set[tuple[str, str]]:
    """Looks in every season, so that a repeat after a rotation does not undo the reset."""
    sql = "SELECT DISTINCT player, kit FROM journal WHERE player IN each($1) AND cause = 'import'"
    return set(await db.rows(tuple[str, str], sql, list({row.player for row in rows})))


def _difference(row: Found, standing: Standing) -> Entry:
    """Returns the entry that overwrites a standing. Counts only rise, so that none counts twice."""
    delta = None
    if row.rating is not None:
        delta = row.rating - ((row.start or 0) if standing.rating is None else standing.rating)
        if standing.rating is not None and abs(delta) < _SAME_RATING:
            delta = None
    counts = {count: max(0, getattr(row, count) - getattr(standing, count)) for count in COUNTS}
    return Entry(row.player, delta, **counts)
