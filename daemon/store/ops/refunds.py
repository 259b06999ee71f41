"""Takes back a player's wins by voiding them, and undoes that, a few matches in each commit.

A refund first stores the list of its matches. Each step then voids some and marks them, in one
transaction, so a crash loses nothing and repeats nothing, and any realm can carry on. Once no match
is left, further steps tell the players and write what each got back to the audit log.

Teammates share their wins, so several refunds may hold one match. It stays void until all are
undone, and one of them has its shares.
"""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from daemon.core.features.staff import amounts
from daemon.core.features.staff.requests import (
    MAX_REFUNDED,
    AdvanceRefund,
    BeginRefund,
    BeginUndo,
    ChangePlan,
    CheckLateResult,
    CorrectRefunded,
    FindOpenRefunds,
    PlanRefund,
    PlanUndo,
    RefundState,
    RefundStep,
    RefundTotals,
    Share,
    UndoPlan,
)
from daemon.core.features.staff.wins import covers, is_win
from daemon.core.model.admin import Effect
from daemon.core.model.records import BanRecord, Identity, MatchRecord, Notice
from daemon.core.model.storage import LoadMatch, SaveAudit, SaveNotice, Settle
from daemon.core.rating.outcomes import side_of
from daemon.core.rating.stakes import payouts_for
from daemon.store.errors import OvertakenError
from daemon.store.module import Erasure, Module, Stage, singly
from daemon.store.ops.audit import save_audit, without_name
from daemon.store.ops.bans import BANS, BanRow
from daemon.store.ops.boards import names_of
from daemon.store.ops.effects import RESTORE, VOID, plan_of, shares_of
from daemon.store.ops.erased import NO_NAME, erased_among
from daemon.store.ops.matches import decode_match, load_matches
from daemon.store.ops.players import ERASED, save_notices
from daemon.store.ops.ratings import last_results
from daemon.store.ops.settle import settle
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction

MATCHES_A_STEP = 10
PLAYERS_A_STEP = 40
_READ_AT_ONCE = 200


class RefundRow(Row):
    id: str
    player: str
    at: float
    actor: str
    state: RefundState


class RefundMatchRow(Row):
    refund: str
    match_id: str
    is_voided: bool = False


class ShareRow(Row):
    refund: str
    player: str
    match_id: str
    kit: str
    season: int
    claimed_at: float
    delta: float | None
    coins: int
    is_victim: bool = False
    is_told: bool = False

    @property
    def share(self) -> Share:
        return Share(*astuple(self)[1:-2])


REFUNDS = Table("refunds", RefundRow, 1, players={"player": OnErase.ALIAS})
REFUND_MATCHES = Table("refund_matches", RefundMatchRow, 2, players={})
SHARES = Table("refund_shares", ShareRow, 3, players={"player": OnErase.ALIAS})


async def _plan(db: Transaction, op: PlanRefund) -> ChangePlan | None:
    sql = f"""SELECT closed_at, match_id, (SELECT record FROM matches WHERE id = match_id)
        FROM appearances WHERE player = $1 AND (closed_at, match_id) > ($2, $3)
            AND state IN ('finished', 'resolved')
        ORDER BY closed_at, match_id LIMIT {_READ_AT_ONCE}"""
    after, count, shares = (op.since, ""), 0, list[Share]()
    while rows := await db.rows(tuple[float, str, str], sql, op.player, *after):
        after, played = rows[-1][:2], (decode_match(record) for _, _, record in rows)
        wins = [match for match in played if is_win(match, op.player)]
        if (count := count + len(wins)) > MAX_REFUNDED:
            return None
        shares += await shares_of(db, wins)
    return replace(await plan_of(db, shares, VOID), held=await _lost_with_teammates(db, op))


async def _lost_with_teammates(db: Transaction, op: PlanRefund) -> tuple[str, ...]:
    """Finds the player's wins that only others' refunds have voided."""
    sql = f"""SELECT match_id FROM refunds CROSS JOIN refund_shares AS s CROSS JOIN matches AS m
        WHERE refunds.state IN ('refunding', 'refunded') AND s.refund = refunds.id
            AND s.player = $1 AND NOT is_victim AND m.id = match_id AND closed_at > $2
        EXCEPT SELECT match_id FROM refunds CROSS JOIN refund_matches
        WHERE player = $1 AND refund = id AND is_voided
        ORDER BY match_id LIMIT {MAX_REFUNDED}"""
    return tuple(match for (match,) in await db.rows(tuple[str], sql, op.player, op.since))


async def _other_holders(db: Transaction, refund: str) -> dict[str, str]:
    """Maps each of the refund's matches that another one keeps void to that other refund."""
    sql = """SELECT own.match_id, min(id)
        FROM refunds CROSS JOIN refund_matches AS other CROSS JOIN refund_matches AS own
        WHERE id <> $1 AND state IN ('refunding', 'refunded') AND other.refund = id
            AND other.is_voided AND own.refund = $1 AND own.match_id = other.match_id
        GROUP BY own.match_id"""
    return dict(await db.rows(tuple[str, str], sql, refund))


async def _plan_undo(db: Transaction, op: PlanUndo) -> UndoPlan | None:
    sql = f"""{REFUNDS.select} WHERE player = $1 AND state <> 'undone'
        ORDER BY at DESC, id DESC LIMIT 1"""
    for refund in await db.rows(RefundRow, sql, op.player):
        rows = await db.rows(ShareRow, f"{SHARES.select} WHERE refund = $1", refund.id)
        held = await _other_holders(db, refund.id)
        plan = await plan_of(db, [row.share for row in rows if row.match_id not in held], RESTORE)
        return UndoPlan(refund.id, refund.state, replace(plan, held=tuple(sorted(held))))
    return None


async def _begin(db: Transaction, op: BeginRefund) -> bool:
    if await erased_among(db, [op.player]):
        return False
    row = RefundRow(op.refund, op.player, op.audit.at, op.audit.actor, "refunding")
    if await db.execute(f"{REFUNDS.insert} ON CONFLICT DO NOTHING", [row]):
        rows = [RefundMatchRow(op.refund, match) for match in op.matches]
        rows += (RefundMatchRow(op.refund, match, is_voided=True) for match in op.held)
        await db.insert(REFUND_MATCHES, rows)
        await save_audit(db, [op.audit])
    return True


async def _begin_undo(db: Transaction, op: BeginUndo) -> bool:
    sql = "UPDATE refunds SET state = 'undoing', actor = $2 WHERE id = $1 AND state = 'refunded'"
    if not await db.execute(sql, op.refund, op.audit.actor):
        return False
    await _hand_over(db, op.refund)
    await db.execute("UPDATE refund_shares SET is_told = FALSE WHERE refund = $1", op.refund)
    await save_audit(db, [op.audit])
    return True


async def _hand_over(db: Transaction, refund: str) -> None:
    """Leaves the matches that other refunds hold too to those refunds."""
    holders, theirs = await _other_holders(db, refund), "WHERE refund = $1 AND match_id IN each($2)"
    for holder in set(holders.values()):
        matches = [match for match, other in holders.items() if other == holder]
        await db.execute(f"UPDATE refund_shares SET refund = $3 {theirs}", refund, matches, holder)
        await db.execute(f"DELETE FROM refund_matches {theirs}", refund, matches)


async def _advance(db: Transaction, op: AdvanceRefund) -> RefundStep:
    found = await db.rows(RefundRow, f"{REFUNDS.select} WHERE id = $1", op.refund)
    if not found:  # Another realm has completed it, and found nothing left to void.
        return RefundStep(totals=RefundTotals(Identity("", NO_NAME), "", 0, 0, is_undone=False))
    refund = found[0]
    if refund.state in ("refunded", "undone"):
        return RefundStep(totals=await _totals(db, refund))
    is_undo = refund.state == "undoing"
    sql = f"""SELECT match_id FROM refund_matches WHERE refund = $1 AND is_voided = $2
        ORDER BY match_id LIMIT {MATCHES_A_STEP}"""
    if due := [match for (match,) in await db.rows(tuple[str], sql, refund.id, is_undo)]:
        matches = [it for it in await load_matches(db, list(map(LoadMatch, due))) if it]
        ops = await (_restore(db, matches) if is_undo else _void(db, refund, matches))
        await _mark(db, refund.id, due, [each.match.id for each in ops], is_voided=not is_undo)
        settlements = await settle(db, ops) if ops else []
        return RefundStep(tuple(zip((each.match for each in ops), settlements, strict=True)))
    if told := await _tell_some(db, refund, op):
        return RefundStep(told=told)
    refund.state = "undone" if is_undo else "refunded"
    totals = await _totals(db, refund)
    await db.put(REFUNDS, [refund])
    await _drop_empty(db, [refund.id])
    return RefundStep(totals=totals, is_last=True)


async def _void(db: Transaction, refund: RefundRow, matches: list[MatchRecord]) -> list[Settle]:
    """Skips the matches that something else has voided or corrected since the refund began."""
    wins = {match.id: match for match in matches if is_win(match, refund.player)}
    rows = []
    for share in await shares_of(db, list(wins.values())):
        match = wins[share.match]
        is_victim = side_of(match, share.player) != side_of(match, refund.player)
        rows.append(replace(ShareRow(refund.id, *astuple(share)), is_victim=is_victim))
    await db.insert(SHARES, rows)
    voided = (replace(match, state="voided") for match in wins.values())
    return [Settle(match, (), payouts_for(match)) for match in voided]


async def _restore(db: Transaction, matches: list[MatchRecord]) -> list[Settle]:
    """A voided record keeps its placings or its chance, and the journal has what it gave."""
    ops = []
    for voided in matches:
        match = replace(voided, state="finished" if voided.chance is None else "resolved")
        entries = await last_results(db, match)
        ops.append(Settle(match, entries, payouts_for(match), is_restored=True))
    return ops


async def _mark(
    db: Transaction, refund: str, due: list[str], done: list[str], is_voided: bool
) -> None:
    theirs = "WHERE refund = $1 AND match_id IN each($2)"
    await db.execute(f"UPDATE refund_matches SET is_voided = $3 {theirs}", refund, done, is_voided)
    if skipped := [match for match in due if match not in done]:
        await db.execute(f"DELETE FROM refund_matches {theirs}", refund, skipped)


async def _correct(db: Transaction, op: CorrectRefunded) -> RefundStep | None:
    match = op.result.match
    sql = f"""{REFUNDS.select} WHERE EXISTS (
        SELECT 1 FROM refund_matches WHERE refund = refunds.id AND match_id = $1 AND is_voided
    )"""
    refunds = await db.rows(RefundRow, sql, match.id)
    if not refunds:
        [stored] = await load_matches(db, [LoadMatch(match.id)])
        return None if stored and stored.state == "resolved" else RefundStep()
    theirs, ids = "WHERE refund IN each($1) AND match_id = $2", [it.id for it in refunds]
    await db.execute(f"DELETE FROM refund_shares {theirs}", ids, match.id)
    [settlement] = await settle(db, [op.result])
    if voids := await _void(db, refunds[0], [match]):
        await settle(db, voids)
        return RefundStep()
    await db.execute(f"DELETE FROM refund_matches {theirs}", ids, match.id)
    await _drop_empty(db, ids)
    await save_notices(
        db, [SaveNotice(it) for it in op.notices if not it.player.startswith(ERASED)]
    )
    return RefundStep(((match, settlement),), tuple(it.player for it in match.participants))


async def _check_late(db: Transaction, op: CheckLateResult) -> None:
    [match] = await load_matches(db, [LoadMatch(op.match)])
    assert match
    if match.state == "voided":
        raise OvertakenError(f"Match {op.match} was just refunded. Its server will ask again.")
    players = [each.player for each in match.participants]
    for row in await db.rows(BanRow, f"{BANS.select} WHERE player IN each($1)", players):
        ban = BanRecord(*astuple(row)[1:])
        if ban.at >= match.claimed_at and covers(ban, match) and is_win(match, ban.player):
            refund = f"{match.id}-late"
            detail = {"refund": refund, "match": match.id}
            audit = SaveAudit(refund, op.at, ban.actor, "refund", ban.player, detail)
            await _begin(db, BeginRefund(refund, ban.player, (match.id,), audit))


async def _drop_empty(db: Transaction, refunds: list[str]) -> None:
    sql = """DELETE FROM refunds WHERE id IN each($1)
        AND NOT EXISTS (SELECT 1 FROM refund_matches WHERE refund = refunds.id)"""
    await db.execute(sql, refunds)


async def _tell_some(db: Transaction, refund: RefundRow, op: AdvanceRefund) -> tuple[str, ...]:
    """Leaves a message and an audit row for the next few players. Returns who they are."""
    sql = f"""SELECT DISTINCT player FROM refund_shares WHERE refund = $1 AND NOT is_told
        ORDER BY player LIMIT {PLAYERS_A_STEP}"""
    players = [player for (player,) in await db.rows(tuple[str], sql, refund.id)]
    if not players:
        return ()
    theirs, is_undo = "WHERE refund = $1 AND player IN each($2)", refund.state == "undoing"
    rows = await db.rows(ShareRow, f"{SHARES.select} {theirs}", refund.id, players)
    await db.execute(f"UPDATE refund_shares SET is_told = TRUE {theirs}", refund.id, players)
    plan = await plan_of(db, [row.share for row in rows], RESTORE if is_undo else VOID)
    victims = {row.player for row in rows if row.is_victim}
    action = "refund-undone" if is_undo else "refunded"
    [(last,)] = await db.rows(tuple[int], "SELECT coalesce(max(serial), 0) FROM audit")
    audits, notices = [], list[SaveNotice]()
    for serial, effect in enumerate(plan.effects, last + 1):
        detail = {"refund": refund.id, "matches": str(effect.matches), **amounts.audited(effect)}
        key = f"{refund.id}:{serial}"
        audits.append(SaveAudit(key, op.at, refund.actor, action, effect.player, detail))
    for player in (each for each in players if not each.startswith(ERASED)):
        heading = "undone" if is_undo else "given-back" if player in victims else "taken-back"
        lines = _lines(heading, [it for it in plan.effects if it.player == player], op.kit_names)
        notices += (
            SaveNotice(Notice(f"{refund.id}:{action}:{player}:{index}", player, op.at, *line))
            for index, line in enumerate(lines)
        )
    await save_audit(db, audits)
    await save_notices(db, notices)
    return tuple(players)


def _lines(heading: str, effects: Sequence[Effect], kits: dict[str, str]) -> list[amounts.Line]:
    lines = [(f"refund.{heading}", {"count": str(sum(effect.matches for effect in effects))})]
    for effect in effects:
        lines += amounts.rating_lines(effect, kits.get(effect.kit, effect.kit))
    if coins := sum(effect.coins for effect in effects):
        lines.append(("refund.coins", {"coins": f"{coins:+}"}))
    return lines


async def _totals(db: Transaction, refund: RefundRow) -> RefundTotals:
    [(matches, victims)] = await db.rows(
        tuple[int, int],
        """SELECT count(DISTINCT match_id), count(DISTINCT CASE WHEN is_victim THEN player END)
        FROM refund_shares WHERE refund = $1""",
        refund.id,
    )
    name = (await names_of(db, [refund.player])).get(refund.player) or NO_NAME
    who = Identity(refund.player, name)
    return RefundTotals(who, refund.actor, matches, victims, refund.state == "undone")


async def _find_open(db: Transaction, _: FindOpenRefunds) -> tuple[str, ...]:
    sql = "SELECT id FROM refunds WHERE state IN ('refunding', 'undoing') ORDER BY id"
    return tuple(refund for (refund,) in await db.rows(tuple[str], sql))


async def _erase(db: Transaction, erasure: Erasure) -> None:
    sql = f"{REFUNDS.select} WHERE {erasure.is_in('actor', '$1')}"
    rows = await db.rows(RefundRow, sql, erasure.spellings)
    for row in rows:
        row.actor = without_name(row.actor, erasure)
    await db.put(REFUNDS, rows)


MODULE = Module(
    tables=[REFUNDS, REFUND_MATCHES, SHARES],
    handlers=[
        singly(BeginRefund, Stage.SAVE, _begin),
        singly(BeginUndo, Stage.SAVE, _begin_undo),
        singly(AdvanceRefund, Stage.SAVE, _advance),
        singly(CorrectRefunded, Stage.SAVE, _correct),
        singly(CheckLateResult, Stage.SAVE, _check_late),
        singly(PlanRefund, Stage.READ, _plan),
        singly(PlanUndo, Stage.READ, _plan_undo),
        singly(FindOpenRefunds, Stage.READ, _find_open),
    ],
    erase=_erase,
)
