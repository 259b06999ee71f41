"""Stores and reads the log of what admins did."""

from daemon.core.model.storage import SaveAudit
from daemon.store.module import Erasure, Module, Stage, singly, together
from daemon.store.ops.boards import names_of
from daemon.store.ops.erased import NO_NAME, erased_among
from daemon.store.ops.paging import window
from daemon.store.reads import AuditEntry, ReadAudit
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction, decode_detail, document

_FREE_TEXT = {"key", "reason"}
"""Admins type these details freely, so they may name any player."""


class AuditRow(Row):
    serial: int
    id: str
    at: float
    actor: str
    action: str
    player: str | None
    detail: str
    actor_id: str | None = None


AUDIT = Table(
    "audit",
    AuditRow,
    1,
    players={"player": OnErase.ALIAS, "actor_id": OnErase.ALIAS},
    documents={"detail": dict[str, str]},
)


async def save_audit(db: Transaction, ops: list[SaveAudit]) -> None:
    if not ops:
        return
    [(last,)] = await db.rows(tuple[int], "SELECT coalesce(max(serial), 0) FROM audit")
    rows = [
        AuditRow(
            serial, op.key, op.at, op.actor, op.action, op.player, document(op.detail), op.actor_id
        )
        for serial, op in enumerate(ops, last + 1)
    ]
    # A player may be erased between an admin's command and its commit.
    erased = await erased_among(db, {row.player for row in rows if row.player})
    for row in rows:
        if row.player in erased:
            row.player, row.detail = None, "{}"
    await db.execute(f"{AUDIT.insert} ON CONFLICT (id) DO NOTHING", rows)


async def read_audit(db: Transaction, op: ReadAudit) -> tuple[AuditEntry, ...]:
    filters = {
        "player = {}": op.player,
        "action = {}": op.action,
        "replace(lower(actor), lower({}), '') <> lower(actor)": op.actor,
        "replace(detail, {}, '') <> detail": op.match and f'"match":{document(op.match)}',
    }
    given = {test: value for test, value in filters.items() if value is not None}
    tests = [test.format(f"${number}") for number, test in enumerate(given, 3)]
    where, (limit, offset) = " AND ".join(tests) or "TRUE", window(op)
    sql = f"{AUDIT.select} WHERE {where} ORDER BY serial DESC LIMIT $1 OFFSET $2"
    rows = await db.rows(AuditRow, sql, limit, offset, *given.values())
    names = await names_of(db, {row.player for row in rows if row.player})
    return tuple(
        AuditEntry(
            r.at,
            r.actor,
            r.action,
            r.player,
            decode_detail(r.detail),
            names.get(r.player or "") or None,
        )
        for r in rows
    )


def without_name(actor: str, erasure: Erasure) -> str:
    """Takes an erased player's name out of an actor, if it was they who acted in the game."""
    kind, _, name = actor.partition(":")
    return f"player:{NO_NAME}" if kind == "player" and name.casefold() in erasure.names else actor


async def _erase(db: Transaction, erasure: Erasure) -> None:
    player = erasure.player
    pattern, mentions = erasure.pattern(), erasure.is_in("actor || detail", "$2")
    sql = f"{AUDIT.select} WHERE player = $1 OR actor_id = $1 OR {mentions}"
    rows = await db.rows(AuditRow, sql, player, erasure.spellings)
    for row in rows:
        # A row from format 1 has only the name of the player who acted.
        is_named = row.actor_id is None and without_name(row.actor, erasure) != row.actor
        if row.actor_id == player or is_named:
            row.actor, row.actor_id = f"player:{NO_NAME}", erasure.alias
        detail = decode_detail(row.detail)
        if row.player == player:
            detail.pop("name", None)
            detail.pop("key", None)
        for field in detail.keys() & _FREE_TEXT:
            detail[field] = pattern.sub(NO_NAME, detail[field])
        row.detail = document(detail)
    await db.put(AUDIT, rows)


MODULE = Module(
    tables=[AUDIT],
    handlers=[
        together(SaveAudit, Stage.SAVE, save_audit),
        singly(ReadAudit, Stage.READ, read_audit),
    ],
    erase=_erase,
)
