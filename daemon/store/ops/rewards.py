"""Stores rewards, and hands them out so that each is paid once.

Coins are paid in the transaction that grants them. A command is handed to one server for good
before that server hears of it, and the server notes its key on disk, so it can be sent again after
any crash. Holding is not stored: a reward is held for exactly as long as its winner is banned.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Literal

from msgspec.structs import replace

from daemon.core.features.rewards import texts
from daemon.core.features.rewards.requests import (
    OFFLINE_PAGE,
    Backlog,
    CancelReward,
    ConfirmRewards,
    Delivery,
    FindOwed,
    Grant,
    GrantRewards,
    Order,
    ReadBacklog,
    ReadOrders,
    ReadRewards,
    Recipient,
    ResendReward,
    Reward,
    RewardChange,
    RewardKind,
    RewardPage,
    TakeRewards,
)
from daemon.core.model.records import Profile
from daemon.store.module import Module, Stage, singly, together
from daemon.store.ops.audit import save_audit
from daemon.store.ops.boards import names_of
from daemon.store.ops.coins import TRANSFER, CoinBook, LedgerRow
from daemon.store.ops.paging import window
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction, document

_ORDERS_AT_ONCE = 200
_NAME_KEPT_SECONDS = 30 * 86400
"""Mojang keeps a name for its last holder for longer than this. If two accounts were seen under one
name within it, the order of those logins does not tell who has the name."""
_RESENT = "~"
"""In a command's key, this stands between the reward's id and how often it was sent again."""
_BANNED = "EXISTS (SELECT 1 FROM players AS p WHERE p.player = rewards.player AND p.banned)"
_DUE = f"(state = 'owed' OR untold) AND NOT {_BANNED}"
_STATE = f"CASE WHEN state = 'owed' AND {_BANNED} THEN 'held' ELSE state END"


class RewardRow(Row):
    id: str
    player: str
    line: str
    realm: str | None = None
    server: str | None = None
    kind: RewardKind = "command"
    state: Literal["owed", "paid", "cancelled"] = "owed"
    source: str = ""
    occasion: str = ""
    title: str = ""
    place: int = 0
    at: float = 0.0
    serial: int = 0
    coins: int = 0
    needs_login: bool = False
    untold: bool = False
    resends: int = 0

    @property
    def key(self) -> str:
        return f"{self.id}{_RESENT}{self.resends}" if self.resends else self.id


REWARDS = Table("rewards", RewardRow, 1, players={"player": OnErase.DELETE})


# Granting.


async def founded_at(db: Transaction) -> int:
    """Returns when the first season began, which tells a network from one started afresh."""
    rows = await db.rows(tuple[float], "SELECT started_at FROM seasons WHERE number = 1")
    return int(rows[0][0]) if rows else 0


async def grant_rewards(db: Transaction, op: GrantRewards) -> None:
    founded = await founded_at(db)
    [(last,)] = await db.rows(tuple[int | None], "SELECT max(serial) FROM rewards")
    rows = {row.id: row for grant in op.grants for row in _rows_of(grant, founded)}
    stored = await db.rows(tuple[str], "SELECT id FROM rewards WHERE id IN each($1)", list(rows))
    for (reward,) in stored:
        del rows[reward]
    for serial, row in enumerate(rows.values(), (last or 0) + 1):
        row.serial, row.at = serial, op.at
    await db.insert(REWARDS, rows.values())
    if coins := [row.id for row in rows.values() if row.coins]:
        await _pay_coins(db, await _due(db, "id IN each($1)", coins), op.at)
    db.announce([row.player for row in rows.values()])


def _rows_of(grant: Grant, founded: int) -> Iterator[RewardRow]:
    def row(kind: RewardKind, line: str, *detail: object) -> RewardRow:
        identity = founded, grant.occasion, grant.prize, grant.player, kind, *detail
        digest = blake2b(document(identity).encode(), digest_size=12).hexdigest()
        return RewardRow(
            f"{grant.source}:{digest}",
            grant.player,
            line,
            kind=kind,
            source=grant.source,
            occasion=grant.occasion,
            title=grant.title,
            place=grant.place,
            coins=grant.coins if kind == "coins" else 0,
            needs_login=grant.needs_login if kind == "command" else kind == "message",
        )

    if message := texts.message_of(grant):
        yield row("message", message)
    if grant.coins:
        yield row("coins", "")
    for index, line in enumerate(texts.commands_of(grant)):
        template = grant.commands[index]
        yield row("command", line, template, grant.commands[:index].count(template))


async def _pay_coins(db: Transaction, rows: Sequence[RewardRow], at: float) -> dict[str, int]:
    """Pays those of these rewards of coins that are owed. Returns all their winners' balances."""
    book = await CoinBook.open(db, (row.player for row in rows), [row.id for row in rows])
    owed = [row for row in rows if row.state == "owed"]
    for row in owed:
        book.post(LedgerRow(row.id, TRANSFER, row.player, row.coins, at))
        row.state, row.untold = "paid", True
    await book.save(db)
    await db.put(REWARDS, owed)
    return {row.player: book.balance(row.player) for row in rows}


# Delivering.


async def _due(db: Transaction, condition: str, values: list[str]) -> list[RewardRow]:
    sql = f"{REWARDS.select} WHERE {condition} AND {_DUE} ORDER BY serial, id"
    return await db.rows(RewardRow, sql, values)


async def mark_profiles(db: Transaction, profiles: dict[str, Profile]) -> None:
    sql = f"SELECT DISTINCT player FROM rewards WHERE player IN each($1) AND {_DUE}"
    for (player,) in await db.rows(tuple[str], sql, list(profiles)):
        profiles[player].has_rewards = True


async def take_rewards(db: Transaction, op: TakeRewards) -> Delivery:
    recipients = {each.player: each for each in op.recipients}
    online = {each.player: each.name for each in op.recipients if each.name}
    rows = await _due(db, "player IN each($1)", list(recipients))
    balances = await _pay_coins(db, [row for row in rows if row.kind == "coins"], op.at)
    free = [row for row in rows if row.kind == "command" and row.server is None]
    handed = [row for row in free if _may_run(row, recipients[row.player])]
    for row in handed:
        row.realm, row.server = db.realm, recipients[row.player].server
    await db.put(REWARDS, handed)
    news = [row for row in rows if row.kind != "command" and row.player in online]
    waiting = {row.player for row in free if row.server is None and row.player in online}
    return Delivery(
        await _orders(db, handed, online),
        tuple(_reward(row, online) for row in news),
        balances,
        tuple(sorted(waiting)),
    )


def _may_run(command: RewardRow, recipient: Recipient) -> bool:
    return recipient.server is not None and (recipient.is_host or not command.needs_login)


async def read_orders(db: Transaction, op: ReadOrders) -> tuple[Order, ...]:
    rows = await db.rows(
        RewardRow,
        f"""{REWARDS.select} WHERE state = 'owed' AND realm = $1 AND server = $2 AND NOT {_BANNED}
        ORDER BY needs_login, serial, id LIMIT {_ORDERS_AT_ONCE}""",
        *(db.realm, op.server),
    )
    return await _orders(db, rows, {})


async def _orders(
    db: Transaction, rows: Sequence[RewardRow], online: Mapping[str, str]
) -> tuple[Order, ...]:
    names = {**await unrivalled_names(db, {row.player for row in rows}), **online} if rows else {}
    return tuple(
        Order(
            row.server or "",
            row.key,
            texts.addressed(row.line, row.player, names.get(row.player)),
            row.player if row.needs_login else None,
        )
        for row in rows
    )


async def unrivalled_names(db: Transaction, players: Collection[str]) -> dict[str, str]:
    """Returns the names of those players whose name no other account is likely to have now."""
    return dict(
        await db.rows(
            tuple[str, str],
            """SELECT player, name FROM players AS own WHERE player IN each($1) AND NOT EXISTS (
                SELECT 1 FROM players AS other WHERE other.folded_name = own.folded_name
                    AND other.player <> own.player AND other.seen_at + $2 >= own.seen_at
            ) AND NOT EXISTS (
                SELECT 1 FROM former_names AS former JOIN players AS other USING (player)
                WHERE former.folded = own.folded_name AND other.player <> own.player
                    AND coalesce(nullif(former.seen_at, 0), other.seen_at) >= own.seen_at
            )""",
            *(list(players), float(_NAME_KEPT_SECONDS)),
        )
    )


async def confirm_rewards(db: Transaction, ops: list[ConfirmRewards]) -> None:
    """A command that ran although it was cancelled meanwhile is recorded as what it is: paid."""
    keys = {key for op in ops for key in op.keys}
    ids = [key.partition(_RESENT)[0] for key in keys]
    rows = await db.rows(RewardRow, f"{REWARDS.select} WHERE id IN each($1)", ids)
    confirmed = [row for row in rows if row.key in keys]
    for row in confirmed:
        row.state, row.untold = "paid", False
    await db.put(REWARDS, confirmed)


async def find_owed(db: Transaction, op: FindOwed) -> tuple[str, ...]:
    rows = await db.rows(
        tuple[str],
        f"""SELECT DISTINCT player FROM rewards
        WHERE state = 'owed' AND needs_login = FALSE AND player > $1 AND server IS NULL
            AND kind IN each($2) AND NOT {_BANNED}
        ORDER BY player LIMIT {OFFLINE_PAGE}""",
        *(op.after, list(op.kinds)),
    )
    return tuple(player for (player,) in rows)


async def read_backlog(db: Transaction, op: ReadBacklog) -> Backlog:
    ready = held = overdue = 0
    handed: dict[str, int] = {}
    parked: dict[str, int] = {}
    for realm, server, is_held, needs_login, count, old in await db.rows(
        tuple[str | None, str | None, bool, bool, int, int],
        f"""SELECT realm, server, is_held, needs_login, count(*),
        count(CASE WHEN at < $1 THEN 1 END) FROM (
            SELECT realm, server, needs_login, at, {_BANNED} AS is_held FROM rewards
            WHERE state = 'owed' AND (needs_login = FALSE OR server IS NOT NULL)
        ) AS unpaid GROUP BY realm, server, is_held, needs_login""",
        op.overdue_before,
    ):
        if is_held:
            held += count
            continue
        overdue += 0 if needs_login else old
        if server is None:
            ready += count
        elif realm == db.realm:
            (parked if needs_login else handed)[server] = count
    return Backlog(ready, held, handed, overdue, parked)


# For staff.


async def read_rewards(db: Transaction, op: ReadRewards) -> RewardPage:
    filters = {"player": op.player, _STATE: op.state, "source": op.source, "occasion": op.occasion}
    given = {column: value for column, value in filters.items() if value is not None}
    where = " AND ".join(["TRUE", *(f"{column} = ${n}" for n, column in enumerate(given, 1))])
    limit, offset = window(op)
    [(total,)] = await db.rows(
        tuple[int], f"SELECT count(*) FROM rewards WHERE {where}", *given.values()
    )
    page = f"ORDER BY serial DESC, id LIMIT ${len(given) + 1} OFFSET ${len(given) + 2}"
    sql = f"{REWARDS.select} WHERE {where} {page}"
    rows = await db.rows(RewardRow, sql, *given.values(), limit, offset)
    return RewardPage(total, await _described(db, rows))


async def change_reward(db: Transaction, op: CancelReward | ResendReward) -> RewardChange:
    rows = await db.rows(RewardRow, f"{REWARDS.select} WHERE id = $1", op.reward)
    if not rows:
        return RewardChange(False, None)
    if is_made := (_cancel if isinstance(op, CancelReward) else _resend)(rows[0]):
        await db.put(REWARDS, rows)
        await save_audit(db, [replace(op.audit, player=rows[0].player)] if op.audit else [])
        db.announce([rows[0].player])
    return RewardChange(is_made, *await _described(db, rows))


def _cancel(row: RewardRow) -> bool:
    if row.state != "owed":
        return False
    row.state = "cancelled"
    return True


def _resend(row: RewardRow) -> bool:
    if row.state == "paid" and row.kind == "coins":
        return False
    if row.state == "paid" and row.kind == "command":
        row.resends += 1
    row.state, row.realm, row.server = "owed", None, None
    return True


async def _described(db: Transaction, rows: Sequence[RewardRow]) -> tuple[Reward, ...]:
    sql = f"SELECT id FROM rewards WHERE id IN each($1) AND {_STATE} = 'held'"
    held = {reward for (reward,) in await db.rows(tuple[str], sql, [row.id for row in rows])}
    names = await names_of(db, {row.player for row in rows})
    return tuple(_reward(row, names, row.id in held) for row in rows)


def _reward(row: RewardRow, names: Mapping[str, str], is_held: bool = False) -> Reward:
    return Reward(
        id=row.id,
        player=row.player,
        name=names.get(row.player) or row.player,
        kind=row.kind,
        state="held" if is_held else row.state,
        source=row.source,
        occasion=row.occasion,
        title=row.title,
        place=row.place,
        at=row.at,
        coins=row.coins,
        text=row.line,
        needs_login=row.needs_login,
        server=row.server,
    )


MODULE = Module(
    tables=[REWARDS],
    handlers=[
        singly(GrantRewards, Stage.SAVE, grant_rewards),
        together(ConfirmRewards, Stage.SAVE, confirm_rewards),
        singly(CancelReward, Stage.SAVE, change_reward),
        singly(ResendReward, Stage.SAVE, change_reward),
        singly(TakeRewards, Stage.SAVE, take_rewards),
        singly(ReadOrders, Stage.READ, read_orders),
        singly(FindOwed, Stage.READ, find_owed),
        singly(ReadBacklog, Stage.READ, read_backlog),
        singly(ReadRewards, Stage.READ, read_rewards),
    ],
    add_to_profiles=mark_profiles,
)
