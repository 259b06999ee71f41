"""A season's prizes. They are given in the transaction that ends it, and so exactly once."""

from collections.abc import AsyncIterator, Sequence
from hashlib import blake2b
from itertools import count

from daemon.core.features.season.requests import FinishCommand, ReadAwards, TakeCommands
from daemon.core.model.records import Award, Notice, Prize
from daemon.core.model.storage import ReadLeaderboard, SaveNotice
from daemon.core.rating.prizes import award, is_past
from daemon.store.module import Module, Stage, singly, together
from daemon.store.ops.boards import read_leaderboard
from daemon.store.ops.coins import TRANSFER, CoinBook, LedgerRow
from daemon.store.ops.players import save_notices
from daemon.store.reads import MAX_PAGE
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction

_COMMANDS_AT_ONCE = 20


class CommandRow(Row):
    id: str
    player: str
    line: str
    realm: str | None = None
    server: str | None = None


COMMANDS = Table("commands", CommandRow, 1, players={"player": OnErase.DELETE})


async def _awards(db: Transaction, season: int, prize: Prize) -> AsyncIterator[Award]:
    awarded = 0
    for offset in count(0, MAX_PAGE):
        page = await read_leaderboard(db, ReadLeaderboard(season, prize.kit, offset, MAX_PAGE))
        for row in page.rows:
            if is_past(prize, row, awarded):
                return
            if won := award(prize, season, row):
                awarded += 1
                yield won
        if len(page.rows) < MAX_PAGE:
            return


async def read_awards(db: Transaction, op: ReadAwards) -> tuple[Award, ...]:
    return tuple([won for prize in op.prizes async for won in _awards(db, op.season, prize)])


async def give_prizes(db: Transaction, season: int, prizes: Sequence[Prize], at: float) -> None:
    for number, prize in enumerate(prizes):
        awards = [won async for won in _awards(db, season, prize)]
        source = f"season:{season}:{number}"
        book = await CoinBook.open(db, (won.player for won in awards), [source])
        notices, commands = [], list[CommandRow]()
        for won in awards:
            book.post(LedgerRow(source, TRANSFER, won.player, won.coins, at))
            # The time keeps it apart from the same season of a network that was started afresh.
            key = blake2b(f"{source}:{won.player}:{at}".encode(), digest_size=12).hexdigest()
            if won.message:
                values = {"text": won.message}
                notices.append(Notice(f"{key}:0", won.player, at, "season.reward", values))
            if won.coins:
                values = {"coins": str(won.coins), "season": str(season), "kit": prize.kit_name}
                notices.append(Notice(f"{key}:1", won.player, at, "season.reward-coins", values))
            commands += (
                CommandRow(f"{season:06}-{number:05}-{key}-{index}", won.player, line)
                for index, line in enumerate(won.commands)
            )
        await book.save(db)
        await db.insert(COMMANDS, commands)
        if notices:
            await save_notices(db, [SaveNotice(notice) for notice in notices])


async def take_commands(db: Transaction, op: TakeCommands) -> dict[str, str]:
    its_own = "SELECT id, line FROM commands WHERE realm = $1 AND server = $2 ORDER BY id"
    if not (rows := await db.rows(tuple[str, str], its_own, db.realm, op.server)):
        await db.execute(
            f"""UPDATE commands SET realm = $1, server = $2 WHERE id IN (
                SELECT id FROM commands WHERE server IS NULL ORDER BY id LIMIT {_COMMANDS_AT_ONCE}
            )""",
            *(db.realm, op.server),
        )
        rows = await db.rows(tuple[str, str], its_own, db.realm, op.server)
    return dict(rows)


async def finish_commands(db: Transaction, ops: list[FinishCommand]) -> None:
    await db.execute("DELETE FROM commands WHERE id IN each($1)", [op.key for op in ops])


MODULE = Module(
    tables=[COMMANDS],
    handlers=[
        together(FinishCommand, Stage.DELETE, finish_commands),
        singly(TakeCommands, Stage.SEASON, take_commands),
        singly(ReadAwards, Stage.READ, read_awards),
    ],
)
