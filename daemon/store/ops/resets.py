"""Makes a player's ratings and hidden skill begin again. Their history and counts stay."""

from daemon.core.features.staff.requests import ChangePlan, PlanReset, SaveReset
from daemon.core.model.admin import Effect
from daemon.core.model.records import Entry
from daemon.core.rating.skill import Skill, pack
from daemon.store.module import Module, Stage, singly
from daemon.store.ops.audit import save_audit
from daemon.store.ops.boards import RATINGS, RatingRow, names_of, rules_by_season
from daemon.store.ops.erased import erased_among
from daemon.store.ops.hindsight import RESETS, ResetRow
from daemon.store.ops.matches import open_matches
from daemon.store.ops.players import SKILLS, SkillRow
from daemon.store.ops.ratings import Posting, RatingBook
from daemon.store.transaction import Transaction


async def _plan(db: Transaction, op: PlanReset) -> ChangePlan | None:
    player = op.player
    if any(it.player == player for match in await open_matches(db) for it in match.participants):
        return None
    [(season, rules)] = (await rules_by_season(db, since=None)).items()
    sql = f"{RATINGS.select} WHERE player = $1 AND season + 0 = $2 AND kit <> '' ORDER BY kit"
    name = (await names_of(db, [player])).get(player) or player
    effects = (
        Effect(
            player,
            name,
            row.kit,
            None,
            rules.starts.get(row.kit, row.start) - row.rating,
            matches=0,
        )
        for row in await db.rows(RatingRow, sql, player, season)
        if row.rating is not None and row.start is not None
    )
    return ChangePlan(effects=tuple(effects))


async def _reset(db: Transaction, op: SaveReset) -> bool:
    player = op.player
    if (plan := await _plan(db, PlanReset(player))) is None:
        return False
    if await erased_among(db, [player]):
        return True
    book = await RatingBook.open(db, [(player, effect.kit) for effect in plan.effects])
    for effect in plan.effects:
        posting = Posting(effect.kit, book.season, 0.0, op.at, "reset", op.key)
        book.post(posting, Entry(player, effect.rating_change))
    await book.save(db)
    # With no skill at all, one would be estimated from their ratings of earlier seasons.
    await db.put(SKILLS, [SkillRow(player, pack(Skill()))])
    await db.put(RESETS, [ResetRow(player, book.season, op.at)])
    await save_audit(db, list(op.audits))
    db.announce([player])
    return True


MODULE = Module(
    tables=[RESETS],
    handlers=[singly(SaveReset, Stage.SAVE, _reset), singly(PlanReset, Stage.READ, _plan)],
)
