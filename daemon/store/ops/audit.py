"""Stores and reads the log of what admins did."""

from daemon.core.model.storage import SaveAudit
from daemon.store.module import Erasure, Module, Stage, singly, together
from daemon.store.ops.boards import names_of
from daemon.store.ops.erased import NO_NAME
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
    await db.execute(f"{AUDIT.insert} ON CONFLICT (id) DO NOTHING", rows)


async def read_audit(db: Transaction, op: ReadAudit) -> tuple[AuditEntry, ...]:
    where, theirs = ("", ()) if op.player is None else ("WHERE player = $3", (op.player,))
    rows = await db.rows(
        AuditRow,
        f"{AUDIT.select} {where} ORDER BY serial DESC LIMIT $1 OFFSET $2",
        *(*window(op), *theirs),
    )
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


async def _erase(db: Transaction, erasure: Erasure) -> None:
    player, actors = erasure.player, {f"player:{name}" for name in erasure.names}
    pattern, mentions = erasure.pattern(), erasure.is_in("actor || detail", "$2")
    sql = f"{AUDIT.select} WHERE player = $1 OR actor_id = $1 OR {mentions}"
    rows = await db.rows(AuditRow, sql, player, erasure.spellings)
    for row in rows:
        # A row from format 1 has only the name of the player who acted.
        if row.actor_id == player or (row.actor_id is None and row.actor.casefold() in actors):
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
