"""Erases a player. What is theirs alone is deleted, and in what they share an alias replaces them.

Each table says what becomes of its player columns, and each module cleans its own JSON and text.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from daemon.core.model.storage import ErasePlayer
from daemon.store.module import Erasure, Module, Stage, singly
from daemon.store.ops.audit import save_audit
from daemon.store.ops.erased import ERASED_PLAYERS, ErasedRow, digest_of
from daemon.store.ops.matches import names_in_matches, open_matches
from daemon.store.ops.players import ERASED, PLAYERS, PlayerRow
from daemon.store.tables import OnErase, Table
from daemon.store.transaction import Transaction


def module_for(modules: Sequence[Module]) -> Module:
    """Returns the module that erases a player from all that `modules` store."""
    handler = singly(ErasePlayer, Stage.ERASE, partial(_erase_player, modules))
    return Module(tables=[ERASED_PLAYERS], handlers=[handler])


async def _erase_player(modules: Sequence[Module], db: Transaction, op: ErasePlayer) -> bool:
    player = op.player
    if any(p.player == player for match in await open_matches(db) for p in match.participants):
        return False
    erasure = Erasure(player, await _new_alias(db, player), await _all_names(db, player))
    for module in modules:
        if module.erase:
            await module.erase(db, erasure)
    for module in modules:
        for table in module.tables:
            await _erase_columns(db, table, erasure)
    await db.put(ERASED_PLAYERS, [ErasedRow(digest_of(player))])
    await save_audit(db, [op.audit] if op.audit else [])
    db.announce([player])
    db.has_erased = True
    return True


async def _all_names(db: Transaction, player: str) -> frozenset[str]:
    sql = """SELECT folded_name FROM players WHERE player = $1
        UNION SELECT folded FROM former_names WHERE player = $1"""
    names = {name for (name,) in await db.rows(tuple[str], sql, player)}
    names.update(map(str.casefold, await names_in_matches(db, player)))
    return frozenset(names - {""})


async def _erase_columns(db: Transaction, table: Table[Any], erasure: Erasure) -> None:
    for column, action in table.players.items():
        if action is OnErase.DELETE:
            await db.execute(f"DELETE FROM {table.name} WHERE {column} = $1", erasure.player)
        else:
            sql = f"UPDATE {table.name} SET {column} = $2 WHERE {column} = $1"
            await db.execute(sql, erasure.player, erasure.alias)


async def _new_alias(db: Transaction, player: str) -> str:
    """Opens the nameless account that keeps the player's coins on the books."""
    [(taken, coins)] = await db.rows(
        tuple[int, int | None],
        f"""SELECT coalesce(max(CAST(substr(player, {len(ERASED) + 1}) AS BIGINT)), 0),
            (SELECT coins FROM players WHERE player = $3)
        FROM players WHERE player > $1 AND player < $2""",
        *(ERASED, f"{ERASED}~", player),
    )
    alias = f"{ERASED}{taken + 1}"
    await db.insert(PLAYERS, [PlayerRow(alias, coins=coins or 0)])
    return alias
