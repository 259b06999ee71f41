"""Erasing a player. What is theirs alone is deleted; in what they share, an alias replaces them."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from daemon.core.model.records import MatchRecord, Position
from daemon.core.model.storage import ErasePlayer
from daemon.store.ops import boards
from daemon.store.ops.audit import save_audit
from daemon.store.ops.matches import decode_match, open_matches
from daemon.store.ops.paging import CHUNK, scan
from daemon.store.ops.players import ERASED
from daemon.store.tables import AUDIT, MATCHES, NOTICES, PLAYERS, MatchRow, PlayerRow
from daemon.store.transaction import Transaction, decode_detail, document

NO_NAME = "?"


async def erase_player(db: Transaction, op: ErasePlayer) -> bool:
    player = op.player
    if any(p.player == player for match in await open_matches(db) for p in match.participants):
        return False
    known = await db.rows(PlayerRow, f"{PLAYERS.select} WHERE player = $1", player)
    alias = await _new_alias(db, known[0].coins if known else 0)
    names = await _erase_from_matches(db, player, alias) | {row.name for row in known}
    await _delete_ratings(db, player)
    for table in "players", "notices", "cooldowns":
        await db.execute(f"DELETE FROM {table} WHERE player = $1", player)
    await db.execute("DELETE FROM meetings WHERE player = $1 OR opponent = $1", player)
    await db.execute(
        "UPDATE ledger SET player = $2, source = replace(source, $1, $2) WHERE player = $1",
        *(player, alias),
    )
    await _erase_mentions(db, _scrubber(player, alias, names))
    await save_audit(db, [op.audit] if op.audit else [])
    db.announce([player])
    return True


async def _new_alias(db: Transaction, coins: int) -> str:
    """A nameless account that keeps their coins on the books."""
    [(taken,)] = await db.rows(
        tuple[int],
        "SELECT count(*) FROM players WHERE player > $1 AND player < $2",
        *(ERASED, f"{ERASED}~"),
    )
    alias = f"{ERASED}{taken + 1}"
    await db.insert(PLAYERS, [PlayerRow(alias, coins=coins)])
    return alias


async def _delete_ratings(db: Transaction, player: str) -> None:
    sql = "SELECT season, kit, place FROM ratings WHERE player = $1"
    places = await db.rows(tuple[int, str, int | None], sql, player)
    await db.execute("DELETE FROM ratings WHERE player = $1", player)
    await db.execute("DELETE FROM journal WHERE player = $1", player)
    await boards.recount(db, [(*place, None) for place in places])


async def _erase_from_matches(db: Transaction, player: str, alias: str) -> set[str]:
    """Returns the names under which they played."""
    names: set[str] = set()
    theirs = "SELECT match_id FROM appearances WHERE player = $1"
    ids = [match for (match,) in await db.rows(tuple[str], theirs, player)]
    for start in range(0, len(ids), CHUNK):
        sql = f"{MATCHES.select} WHERE id IN each($1)"
        rows = await db.rows(MatchRow, sql, ids[start : start + CHUNK])
        for row in rows:
            match = decode_match(row.record)
            names.update(p.name for p in match.participants if p.player == player)
            row.record = document(_without(match, player, alias))
        await db.put(MATCHES, rows)
    await db.execute("UPDATE appearances SET player = $2 WHERE player = $1", player, alias)
    return names


def _without(match: MatchRecord, player: str, alias: str) -> MatchRecord:
    def rekeyed(position: Position) -> Position:
        by_player = {
            field: {alias if k == player else k: v for k, v in getattr(position, field).items()}
            for field in ("health", "kills", "deaths")
        }
        out = tuple(alias if other == player else other for other in position.out)
        return replace(position, out=out, **by_player)

    return replace(
        match,
        participants=tuple(
            replace(p, player=alias, name=NO_NAME) if p.player == player else p
            for p in match.participants
        ),
        position=rekeyed(match.position),
        earlier=match.earlier and rekeyed(match.earlier),
    )


def _scrubber(player: str, alias: str, names: set[str]) -> Callable[[str], str]:
    words = "|".join(map(re.escape, sorted({player, *names} - {""}, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{words})(?!\w)", re.IGNORECASE)
    return lambda text: pattern.sub(NO_NAME, text.replace(player, alias))


async def _erase_mentions(db: Transaction, scrub: Callable[[str], str]) -> None:
    """Rewrites the audit log, and the messages that wait for others."""

    def scrub_detail(detail: str) -> str:
        return document({key: scrub(text) for key, text in decode_detail(detail).items()})

    async for entries in scan(db, AUDIT):
        scrubbed = (
            replace(
                entry,
                actor=scrub(entry.actor),
                player=entry.player and scrub(entry.player),
                detail=scrub_detail(entry.detail),
            )
            for entry in entries
        )
        await db.put(AUDIT, [new for new, old in zip(scrubbed, entries, strict=True) if new != old])
    async for notices in scan(db, NOTICES):
        cleaned = (replace(notice, detail=scrub_detail(notice.detail)) for notice in notices)
        await db.put(
            NOTICES, [new for new, old in zip(cleaned, notices, strict=True) if new != old]
        )
