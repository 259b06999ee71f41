"""Closes matches. This is the one path by which results move ratings and coins."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from daemon.core.model.records import OPEN_STATES, Change, Entry, MatchRecord
from daemon.core.model.storage import Settle, Settlement
from daemon.store.module import Module, Stage, together
from daemon.store.ops.coins import STAKE, TRANSFER, CoinBook, LedgerRow
from daemon.store.ops.hindsight import Hindsight
from daemon.store.ops.matches import APPEARANCES, MATCHES, AppearanceRow, decode_match, match_row
from daemon.store.ops.players import ERASED, introduce
from daemon.store.ops.ratings import Posting, RatingBook, reversals
from daemon.store.ops.skills import learn, stored_skills
from daemon.store.ops.wins import WinLimit, recent_wins
from daemon.store.transaction import Query, Transaction

log = logging.getLogger(__name__)

_CORRECTIONS = {("resolved", "finished"), ("resolved", "voided"), ("finished", "voided")}


async def settle(db: Transaction, ops: list[Settle]) -> list[Settlement]:
    return [answer for run in _distinct_runs(ops) for answer in await _settle_distinct(db, run)]


def _distinct_runs(ops: list[Settle]) -> Iterator[list[Settle]]:
    """Splits the ops before a match's second one, which must see what the first stored."""
    run: dict[str, Settle] = {}
    for op in ops:
        if op.match.id in run:
            yield list(run.values())
            run = {}
        run[op.match.id] = op
    yield list(run.values())


async def _settle_distinct(db: Transaction, ops: list[Settle]) -> list[Settlement]:
    sql = "SELECT id, record FROM matches WHERE id IN each($1) AND closed_at IS NOT NULL"
    wanted = [(p.player, op.match.kit) for op in ops for p in op.match.participants]
    found, recent, packed, *book = await db.rows_of(
        Query(tuple[str, str], sql, ([op.match.id for op in ops],)),
        recent_wins(ops),
        stored_skills(player for player, _ in wanted),
        *RatingBook.queries(wanted, min(op.match.season for op in ops)),
    )
    ratings, limit = RatingBook(*book), WinLimit(recent)
    closed = {match: decode_match(record) for match, record in found}
    closing = {op.match.id: op.match for op in ops if _may_close(closed.get(op.match.id), op)}
    old = [it for it in closing.values() if it.id in closed or it.season < ratings.season]
    hindsight = await _look_back(db, old)
    learnt = await learn(
        db,
        packed,
        [(closed.get(op.match.id), op) for op in ops if op.match.id in closing],
        lambda player, match: match.id in closed and hindsight.was_reset(player, match.claimed_at),
    )
    skills = dict(zip(closing, learnt, strict=True))
    staked = [op.match for op in ops if op.match.terms.stake]
    coins = await CoinBook.open(
        db, (p.player for match in staked for p in match.participants), [m.id for m in staked]
    )
    rows, appearances, answers = [], list[AppearanceRow](), []
    for op in ops:
        match = op.match
        changes: tuple[Change, ...] = ()
        if match.id in closing:
            at = match.claimed_at if match.ended_at is None else match.ended_at
            entries = [it if op.is_restored else limit.apply(match, it) for it in op.entries]
            if match.id in closed:
                undone = _sparing(hindsight, match, await _withdraw(db, closed[match.id]))
                changes = _journal(ratings, match, _sparing(hindsight, match, entries), undone, at)
            else:
                changes = _journal(ratings, match, entries, [], at)
            if old:
                changes = tuple(_carry(ratings, hindsight, match, it, at) for it in changes)
            winnings = _pay_out(coins, op, at) if match.terms.stake else {}
            rows.append(match_row(match, db.realm, at))
            appearances += _appearances(match, entries, at, winnings)
        paid = match.participants if match.terms.stake else ()
        balances = {p.player: coins.balance(p.player) for p in paid}
        answers.append(Settlement(changes, balances, skills.get(match.id, {})))
    await db.put(MATCHES, rows)
    await db.insert(APPEARANCES, appearances)
    await ratings.save(db)
    await coins.save(db)
    if ratings.newcomers:
        names = {p.player: p.name for op in ops for p in op.match.participants}
        await introduce(db, {player: names.get(player, "") for player in ratings.newcomers})
    return answers


def _may_close(closed: MatchRecord | None, op: Settle) -> bool:
    if closed is None:
        return op.match.state not in OPEN_STATES
    if op.is_restored:
        return closed.state == "voided"
    return (closed.state, op.match.state) in _CORRECTIONS


async def _look_back(db: Transaction, old: list[MatchRecord]) -> Hindsight:
    if not old:
        return Hindsight()
    wanted = ((each.player, match.kit) for match in old for each in match.participants)
    return await Hindsight.read(db, wanted, min(match.season for match in old))


def _sparing(hindsight: Hindsight, match: MatchRecord, entries: list[Entry]) -> list[Entry]:
    """Leaves alone the ratings that were reset since the match. Their counts still change."""
    return [
        replace(it, delta=None)
        if hindsight.was_reset(it.player, match.claimed_at, match.season)
        else it
        for it in entries
    ]


def _carry(
    book: RatingBook, hindsight: Hindsight, match: MatchRecord, change: Change, at: float
) -> Change:
    """Passes a change in an ended season on to the ratings that were carried over from it."""
    if change.before is None or change.after is None:
        return change
    for season, share in hindsight.carries(change.player, match.kit, match.season):
        posting = Posting(match.kit, season, match.terms.starting_rating, at, "season", match.id)
        book.post(posting, Entry(change.player, share * (change.after - change.before)))
    return replace(change, standing=book.standing(change.player, match.kit))


async def _withdraw(db: Transaction, match: MatchRecord) -> list[Entry]:
    """Takes a closed match out of its players' histories. Returns the entries that undo it."""
    players = [p.player for p in match.participants]
    await db.execute(
        "DELETE FROM appearances WHERE player IN each($1) AND match_id = $2", players, match.id
    )
    if match.state == "voided":
        return []
    return await reversals(db, players, match.kit, match.season, match.id)


def _journal(
    book: RatingBook, match: MatchRecord, entries: list[Entry], undone: list[Entry], at: float
) -> tuple[Change, ...]:
    result = Posting(match.kit, match.season, match.terms.starting_rating, at, "match", match.id)
    moved: dict[str, tuple[float | None, float | None]] = {}
    for entry in undone:
        moved[entry.player] = book.post(result._replace(cause="reversal"), entry)
    for entry in entries:
        if entry.player.startswith(ERASED):
            continue
        before, after = book.post(result, entry)
        if entry.player in moved and moved[entry.player][0] is not None:
            before, after = moved[entry.player][0], book.rating(entry.player, *result[:2])
        moved[entry.player] = before, after
    return tuple(
        Change(player, before, after, book.standing(player, match.kit))
        for player, (before, after) in moved.items()
    )


def _pay_out(book: CoinBook, op: Settle, at: float) -> dict[str, int]:
    """Pays what differs from earlier payouts. Returns what each player has gained in all."""
    stakes: Counter[str] = Counter()
    paid: Counter[str] = Counter()
    for row in book.rows(op.match.id):
        if row.cause == STAKE:
            stakes[row.player] -= row.amount
        elif row.cause != TRANSFER:
            paid[row.player] += row.amount
    payouts = Counter(op.payouts)
    players = {p.player for p in op.match.participants}
    if payouts.total() != stakes.total() or not players.issuperset(payouts):
        if stakes:
            log.error("Match %s would not pay out its pot, so its stakes go back.", op.match.id)
        payouts = stakes
    cause, earlier = str(op.match.state), book.rows(op.match.id)
    if any(row.cause == cause for row in earlier):
        # After an undone refund a match reaches a state again, and the cause is part of the key.
        cause = f"{cause}-{len(earlier)}"
    for player in payouts.keys() | paid.keys():
        book.post(LedgerRow(op.match.id, cause, player, payouts[player] - paid[player], at))
    return {player: payouts[player] - stakes[player] for player in players}


def _appearances(
    match: MatchRecord, entries: list[Entry], at: float, winnings: dict[str, int]
) -> Iterable[AppearanceRow]:
    rows = {
        p.player: AppearanceRow(
            p.player, at, match.id, match.state, None, winnings.get(p.player, 0)
        )
        for p in match.participants
    }
    for entry in entries:
        if row := rows.get(entry.player):
            row.delta = entry.delta
            if entry.wins and match.state == "finished":
                row.win_counts = not entry.friendly_wins
    return rows.values()


MODULE = Module(handlers=[together(Settle, Stage.CLOSE_MATCH, settle)])
