"""The log of what admins did."""

from daemon.core.model.storage import SaveAudit
from daemon.store.module import Module, Stage, singly, together
from daemon.store.ops.boards import names_of
from daemon.store.ops.paging import window
from daemon.store.reads import AuditEntry, ReadAudit
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction, decode_detail, document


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


MODULE = Module(
    tables=[AUDIT],
    handlers=[
        together(SaveAudit, Stage.SAVE, save_audit),
        singly(ReadAudit, Stage.READ, read_audit),
    ],
)
