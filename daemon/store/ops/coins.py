"""Stores the coin ledger and the balances. Every move of coins goes through a `CoinBook`."""

from collections.abc import Iterable
from typing import Self

from msgspec.structs import replace

from daemon.core.features.coins.requests import CoinsMoved, TransferCoins
from daemon.store.module import Erasure, Module, Stage, together
from daemon.store.ops.audit import save_audit
from daemon.store.ops.erased import digest_of
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction

TRANSFER = "transfer"
STAKE = "stake"


class LedgerRow(Row):
    source: str
    cause: str
    player: str
    amount: int
    at: float


LEDGER = Table("ledger", LedgerRow, 3, players={"player": OnErase.ALIAS})


class CoinBook:
    """A book reads some balances and ledger rows at once, and writes its changes at once."""

    def __init__(self, balances: dict[str, int], rows: Iterable[LedgerRow]) -> None:
        self._balances = balances
        self._by_source: dict[str, list[LedgerRow]] = {}
        self._new: list[LedgerRow] = []
        for row in rows:
            self._by_source.setdefault(row.source, []).append(row)

    @classmethod
    async def open(cls, db: Transaction, players: Iterable[str], sources: list[str]) -> Self:
        if not sources:
            return cls({}, ())
        keys = {_hashed(source): source for source in sources}
        sql = f"{LEDGER.select} WHERE source IN each($1)"
        rows = await db.rows(LedgerRow, sql, [*sources, *keys])
        for row in rows:
            row.source = keys.get(row.source, row.source)
        balances = await db.rows(
            tuple[str, int],
            "SELECT player, coins FROM players WHERE player IN each($1)",
            list({*players, *(row.player for row in rows)}),
        )
        return cls(dict(balances), rows)

    def balance(self, player: str) -> int:
        return self._balances.get(player, 0)

    def rows(self, source: str) -> list[LedgerRow]:
        return self._by_source.get(source, [])

    def post(self, row: LedgerRow) -> None:
        if row.amount:
            self._balances[row.player] = self.balance(row.player) + row.amount
            self._by_source.setdefault(row.source, []).append(row)
            self._new.append(row)

    async def save(self, db: Transaction) -> None:
        if not self._new:
            return
        balances = {row.player: self._balances[row.player] for row in self._new}
        await db.insert(LEDGER, self._new)
        await db.execute(
            """INSERT INTO players (player, coins)
            SELECT * FROM each($1: player TEXT, coins BIGINT) AS t WHERE TRUE
            ON CONFLICT (player) DO UPDATE SET coins = excluded.coins""",
            list(balances.items()),
        )
        db.announce(balances)


async def transfer_coins(db: Transaction, ops: list[TransferCoins]) -> list[CoinsMoved]:
    book = await CoinBook.open(db, (op.player for op in ops), [op.key for op in ops])
    answers, audits = [], []
    for op in ops:
        is_repeat = bool(book.rows(op.key))
        answers.append(_transfer(book, op))
        if op.audit and answers[-1].outcome == "moved" and not is_repeat:
            balance = answers[-1].balance
            detail = op.audit.detail | {"was": str(balance - op.amount), "coins": str(balance)}
            audits.append(replace(op.audit, detail=detail))
    await book.save(db)
    await save_audit(db, audits)
    return answers


def _transfer(book: CoinBook, op: TransferCoins) -> CoinsMoved:
    balance = book.balance(op.player)
    for earlier in book.rows(op.key):
        if earlier.cause == TRANSFER:
            same = (earlier.player, earlier.amount) == (op.player, op.amount)
            return CoinsMoved("moved" if same else "key-reused", balance)
    if op.amount < 0 and balance + op.amount < 0:
        return CoinsMoved("insufficient", balance)
    book.post(LedgerRow(op.key, TRANSFER, op.player, op.amount, op.at))
    return CoinsMoved("moved", balance + op.amount)


def _hashed(key: str) -> str:
    return f"erased:{digest_of(key)}"


async def _erase(db: Transaction, erasure: Erasure) -> None:
    """Replaces each payment key that names the player by its hash, by which a repeat is known."""
    sql = f"""SELECT source, player FROM ledger WHERE cause = '{TRANSFER}'
        AND source NOT LIKE 'erased:%' AND {erasure.is_in("source", "$1")}"""
    pattern = erasure.pattern()
    for key, owner in await db.rows(tuple[str, str], sql, erasure.spellings):
        if owner == erasure.player or pattern.search(key):
            update = (
                "UPDATE ledger SET source = $4 WHERE source = $1 AND cause = $2 AND player = $3"
            )
            await db.execute(update, key, TRANSFER, owner, _hashed(key))


MODULE = Module(
    tables=[LEDGER], handlers=[together(TransferCoins, Stage.SAVE, transfer_coins)], erase=_erase
)
