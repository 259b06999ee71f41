"""Stores bans. `players.banned` mirrors them, for the leaderboards and rewards to join on.

A ban is keyed by a hash of the UUID. An erasure leaves it under the player's alias, and their next
login finds it by that hash and makes it theirs again.
"""

from collections.abc import Mapping

from msgspec.structs import astuple, replace

from daemon.core.features.staff.requests import (
    EndBans,
    EndedBans,
    LiftBan,
    ListedBan,
    ReadBans,
    SaveBan,
)
from daemon.core.model.records import BanRecord, Identity, Profile
from daemon.store.module import Erasure, Module, Stage, singly
from daemon.store.ops import boards
from daemon.store.ops.audit import save_audit, without_name
from daemon.store.ops.erased import NO_NAME, digest_of, erased_among
from daemon.store.ops.paging import window
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction

_ENDED_AT_ONCE = 20


class BanRow(Row):
    digest: str
    player: str
    at: float
    ends_at: float | None = None
    reason: str = ""
    all_queues: bool = False
    actor: str = ""


BANS = Table("bans", BanRow, 1, players={"player": OnErase.ALIAS})


async def _mirror(db: Transaction, player: str, is_banned: bool) -> None:
    await db.execute("UPDATE players SET banned = $2 WHERE player = $1", player, is_banned)
    await (boards.delist if is_banned else boards.relist)(db, player)
    db.announce([player])


async def _save(db: Transaction, op: SaveBan) -> None:
    player = op.ban.player
    row = BanRow(digest_of(player), *astuple(op.ban))
    if await erased_among(db, [player]):  # They were erased while the ban was on its way.
        row.player = row.reason = NO_NAME
    else:
        await db.execute("INSERT INTO players (player) VALUES ($1) ON CONFLICT DO NOTHING", player)
        await _mirror(db, player, is_banned=True)
    await db.put(BANS, [row])


async def _lift(db: Transaction, op: LiftBan) -> bool:
    if not await db.execute("DELETE FROM bans WHERE digest = $1", digest_of(op.player)):
        return False
    await _mirror(db, op.player, is_banned=False)
    await save_audit(db, [op.audit] if op.audit else [])
    return True


async def _end(db: Transaction, op: EndBans) -> EndedBans:
    sql = f"{BANS.select} WHERE ends_at IS NOT NULL ORDER BY ends_at LIMIT {_ENDED_AT_ONCE + 1}"
    soonest = await db.rows(BanRow, sql)
    due = [row for row in soonest[:_ENDED_AT_ONCE] if (row.ends_at or 0) <= op.at]
    for row in due:
        await db.execute("DELETE FROM bans WHERE digest = $1", row.digest)
        await _mirror(db, row.player, is_banned=False)
    names = await boards.names_of(db, (row.player for row in due)) if due else {}
    freed = tuple(Identity(row.player, names.get(row.player) or NO_NAME) for row in due)
    return EndedBans(freed, next((row.ends_at for row in soonest[len(due) :]), None))


async def _read(db: Transaction, op: ReadBans) -> tuple[ListedBan, ...]:
    rows = await db.rows(
        BanRow,
        f"""{BANS.select} WHERE digest = coalesce($1, digest)
        ORDER BY at DESC, digest LIMIT $2 OFFSET $3""",
        *(op.player and digest_of(op.player), *window(op)),
    )
    names = await boards.names_of(db, (row.player for row in rows))
    return tuple(
        replace(ListedBan(*astuple(row)[1:]), name=names.get(row.player) or NO_NAME) for row in rows
    )


async def _add_to_profiles(db: Transaction, profiles: dict[str, Profile]) -> None:
    by_digest = {digest_of(player): profile for player, profile in profiles.items()}
    for row in await db.rows(BanRow, f"{BANS.select} WHERE digest IN each($1)", list(by_digest)):
        by_digest[row.digest].ban = BanRecord(*astuple(row)[1:])


async def reattach(db: Transaction, logged_in: Mapping[str, Profile]) -> None:
    """Gives each player who is back after an erasure the ban that was kept under their alias."""
    for player, profile in logged_in.items():
        if profile.ban and profile.ban.player != player:
            profile.ban = replace(profile.ban, player=player)
            await _save(db, SaveBan(profile.ban))


async def _erase(db: Transaction, erasure: Erasure) -> None:
    sql = f"{BANS.select} WHERE {erasure.is_in('actor || reason', '$1')}"
    rows, pattern = await db.rows(BanRow, sql, erasure.spellings), erasure.pattern()
    for row in rows:
        row.reason, row.actor = pattern.sub(NO_NAME, row.reason), without_name(row.actor, erasure)
    await db.put(BANS, rows)


async def _from_flags(db: Transaction) -> None:
    """Earlier formats knew only that a player was banned, so those bans have no end or reason."""
    banned = await db.rows(
        tuple[str, float],
        """SELECT player, coalesce(
            (SELECT max(at) FROM audit WHERE audit.player = players.player AND action = 'ban'), 0
        ) FROM players WHERE banned""",
    )
    await db.insert(BANS, [BanRow(digest_of(player), player, at) for player, at in banned])


MODULE = Module(
    tables=[BANS],
    handlers=[
        singly(SaveBan, Stage.SAVE, _save),
        singly(LiftBan, Stage.SAVE, _lift),
        singly(EndBans, Stage.SAVE, _end),
        singly(ReadBans, Stage.READ, _read),
    ],
    add_to_profiles=_add_to_profiles,
    erase=_erase,
    upgrades={3: _from_flags},
)
