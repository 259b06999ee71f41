"""Stores the staff's named tokens, by their hashes."""

from typing import Literal

from daemon.core.features.staff.requests import (
    MAX_STAFF,
    DeleteMember,
    Member,
    ReadMembers,
    SaveMember,
)
from daemon.core.model.admin import Role
from daemon.store.module import Module, Stage, shared_read, singly
from daemon.store.ops.audit import save_audit
from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction


class StaffRow(Row):
    folded: str
    name: str
    role: Role
    digest: str
    added_at: float


STAFF = Table("staff", StaffRow, 1, players={})


async def _save(db: Transaction, op: SaveMember) -> Literal["added", "exists", "full"]:
    member = op.member
    row = StaffRow(member.name.casefold(), member.name, member.role, op.digest, member.added_at)
    digests = dict(await db.rows(tuple[str, str], "SELECT folded, digest FROM staff"))
    if row.folded in digests:
        return "added" if digests[row.folded] == op.digest else "exists"
    if len(digests) >= MAX_STAFF:
        return "full"
    await db.insert(STAFF, [row])
    await save_audit(db, [op.audit] if op.audit else [])
    return "added"


async def _delete(db: Transaction, op: DeleteMember) -> bool:
    deleted = await db.execute("DELETE FROM staff WHERE folded = $1", op.name.casefold())
    await save_audit(db, [op.audit] if op.audit and deleted else [])
    return bool(deleted)


async def _read(db: Transaction, op: ReadMembers) -> tuple[Member, ...]:
    sql = f"{STAFF.select} WHERE digest = coalesce($1, digest) ORDER BY folded"
    return tuple(
        Member(it.name, it.role, it.added_at) for it in await db.rows(StaffRow, sql, op.digest)
    )


MODULE = Module(
    tables=[STAFF],
    handlers=[
        singly(SaveMember, Stage.SAVE, _save),
        singly(DeleteMember, Stage.SAVE, _delete),
        shared_read(ReadMembers, _read),
    ],
)
