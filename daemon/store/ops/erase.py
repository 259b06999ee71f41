"""Erasing a player. What is theirs alone is deleted; in what they share, an alias replaces them."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from daemon.core.model.records import MatchRecord, Position
from daemon.core.model.storage import ErasePlayer
from daemon.store.module import Erasure, Module, Stage, singly
from daemon.store.ops import boards
from daemon.store.ops.audit import AUDIT, AuditRow, save_audit
from daemon.store.ops.matches import MATCHES, MatchRow, decode_match, open_matches
from daemon.store.ops.paging import CHUNK, scan
from daemon.store.ops.players import ERASED, NOTICES, PLAYERS, PlayerRow
from daemon.store.tables import OnErase, Table
from daemon.store.transaction import Transaction, decode_detail, document

NO_NAME = "?"
_TYPED_BY_ADMINS = ("name", "key")
"""Details of a row about the player that may hold their name."""


def module_for(modules: Sequence[Module]) -> Module:
    """The module that erases a player from all that `modules` store."""
    return Module(handlers=[singly(ErasePlayer, Stage.ERASE, partial(_erase_player, modules))])


async def _erase_player(modules: Sequence[Module], db: Transaction, op: ErasePlayer) -> bool:
    player = op.player
    if any(p.player == player for match in await open_matches(db) for p in match.participants):
        return False
    known = await db.rows(PlayerRow, f"{PLAYERS.select} WHERE player = $1", player)
    alias = await _new_alias(db, known[0].coins if known else 0)
    names = await _erase_from_matches(db, player, alias) | {row.name for row in known}
    await boards.delist(db, player)
    await db.execute(
        "UPDATE ledger SET source = replace(source, $1, $2) WHERE player = $1", player, alias
    )
    await _erase_from_audit(db, player, alias, names)
    former = await db.rows(tuple[str], "SELECT folded FROM former_names WHERE player = $1", player)
    folded = {name.casefold() for name in names} | {name for (name,) in former}
    erasure = Erasure(player, alias, frozenset(folded - {""}))
    for module in modules:
        if module.erase:
            await module.erase(db, erasure)
    for module in modules:
        for table in module.tables:
            await _erase_columns(db, table, erasure)
    await save_audit(db, [op.audit] if op.audit else [])
    db.announce([player])
    db.has_erased = True
    return True


async def _erase_columns(db: Transaction, table: Table[Any], erasure: Erasure) -> None:
    for column, action in table.players.items():
        if action is OnErase.DELETE:
            await db.execute(f"DELETE FROM {table.name} WHERE {column} = $1", erasure.player)
        else:
            sql = f"UPDATE {table.name} SET {column} = $2 WHERE {column} = $1"
            await db.execute(sql, erasure.player, erasure.alias)


async def _new_alias(db: Transaction, coins: int) -> str:
    """A nameless account that keeps their coins on the books."""
    [(taken,)] = await db.rows(
        tuple[int],
        f"SELECT coalesce(max(CAST(substr(player, {len(ERASED) + 1}) AS BIGINT)), 0) "
        "FROM players WHERE player > $1 AND player < $2",
        *(ERASED, f"{ERASED}~"),
    )
    alias = f"{ERASED}{taken + 1}"
    await db.insert(PLAYERS, [PlayerRow(alias, coins=coins)])
    return alias


async def _erase_from_matches(db: Transaction, player: str, alias: str) -> set[str]:
    """Returns the names under which they played."""
    named: dict[str, str] = {}
    theirs = "SELECT match_id FROM appearances WHERE player = $1"
    ids = [match for (match,) in await db.rows(tuple[str], theirs, player)]
    for start in range(0, len(ids), CHUNK):
        sql = f"{MATCHES.select} WHERE id IN each($1)"
        rows = await db.rows(MatchRow, sql, ids[start : start + CHUNK])
        for row in rows:
            match = decode_match(row.record)
            named[match.id] = next(p.name for p in match.participants if p.player == player)
            row.record = document(_without(match, player, alias))
        await db.put(MATCHES, rows)
    await _erase_from_notices(db, named)
    return set(named.values())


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


async def _erase_from_notices(db: Transaction, named: dict[str, str]) -> None:
    """Others may not have heard of these matches yet. `named` is the player's name in each."""
    async for notices in scan(db, NOTICES):
        changed = []
        for notice in notices:
            name, values = named.get(notice.id.partition(":")[0]), decode_detail(notice.detail)
            if name and "opponents" in values:
                whole_name = rf"(?<![\w.*]){re.escape(name)}(?!\w)"
                values["opponents"] = re.sub(whole_name, NO_NAME, values["opponents"], count=1)
                changed.append(replace(notice, detail=document(values)))
        await db.put(NOTICES, changed)


async def _erase_from_audit(db: Transaction, player: str, alias: str, names: set[str]) -> None:
    rows = await db.rows(AuditRow, f"{AUDIT.select} WHERE player = $1", player)
    for row in rows:
        detail = {k: v for k, v in decode_detail(row.detail).items() if k not in _TYPED_BY_ADMINS}
        row.player, row.detail = alias, document(detail)
    await db.put(AUDIT, rows)
    # Rows from format 1 have only the name of the player who acted.
    await db.execute(
        """UPDATE audit SET actor = $3, actor_id = $2
        WHERE actor_id = $1 OR (actor_id IS NULL AND actor IN each($4))""",
        *(player, alias, f"player:{NO_NAME}", [f"player:{name}" for name in names]),
    )
