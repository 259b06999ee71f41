"""Finds a season's winners on its leaderboards, to reward them or to show who would win."""

from collections.abc import AsyncIterator, Sequence

from daemon.core.features.rewards import texts
from daemon.core.features.rewards.requests import Grant, GrantRewards
from daemon.core.features.season.prizes import Judge, named
from daemon.core.features.season.requests import ReadAwards
from daemon.core.features.season.rules import all_prizes
from daemon.core.model.records import Award, Placing, Prize, SeasonRules
from daemon.core.model.storage import ReadLeaderboard
from daemon.store.ops.boards import names_of, read_leaderboard, rules_by_season
from daemon.store.ops.rewards import grant_rewards, unrivalled_names
from daemon.store.reads import MAX_PAGE
from daemon.store.tables import ALL_KITS
from daemon.store.transaction import Transaction

_FIRST_PAGE = 50
"""Most prizes have few winners, so the pages begin small and then double."""


async def _winners(
    db: Transaction, season: int, rules: SeasonRules, prizes: Sequence[Prize]
) -> AsyncIterator[tuple[Prize, tuple[Grant, ...]]]:
    """Yields each prize's winners, a page of its leaderboard at a time.

    Imported players who never came are passed over, unless the board has nobody else.
    """
    for name, prize in named(prizes):
        judge, offset = Judge(season, name, prize, rules.placement_matches), 0
        is_contested = await _has_anyone_come(db, season, prize.kit)
        while not judge.is_done:
            size = min(offset + _FIRST_PAGE, MAX_PAGE)
            page = await read_leaderboard(db, ReadLeaderboard(season, prize.kit, offset, size))
            absent = await _never_came(db, page.rows) if is_contested else ()
            rows = (row for row in page.rows if row.player not in absent)
            if grants := tuple(filter(None, map(judge.judge, rows))):
                yield prize, grants
            offset += size
            if offset >= page.total:
                break


async def _has_anyone_come(db: Transaction, season: int, kit: str | None) -> bool:
    sql = """SELECT 1 FROM ratings AS r LEFT JOIN players USING (player)
        WHERE season = $1 AND kit = $2 AND place IS NOT NULL AND (rated_matches > 0 OR seen_at > 0)
        LIMIT 1"""
    return bool(await db.rows(tuple[int], sql, season, kit or ALL_KITS))


async def _never_came(db: Transaction, rows: Sequence[Placing]) -> set[str]:
    unplayed = [row.player for row in rows if not row.rated_matches]
    sql = "SELECT player FROM players WHERE player IN each($1) AND seen_at > 0"
    return set(unplayed) - {player for (player,) in await db.rows(tuple[str], sql, unplayed)}


async def give_prizes(
    db: Transaction, season: int, rules: SeasonRules, prizes: Sequence[Prize], at: float
) -> None:
    async for _, grants in _winners(db, season, rules, prizes):
        await grant_rewards(db, GrantRewards(grants, at))


async def read_awards(db: Transaction, op: ReadAwards) -> tuple[Award, ...]:
    rules = (await rules_by_season(db)).get(op.season, SeasonRules())
    awards = []
    async for prize, grants in _winners(db, op.season, rules, all_prizes(rules, op.prizes)):
        players = [grant.player for grant in grants]
        names, safe_names = await names_of(db, players), await unrivalled_names(db, players)
        for grant in grants:
            player, message = grant.player, texts.message_of(grant)
            lines = tuple(
                texts.addressed(line, player, safe_names.get(player))
                for line in texts.commands_of(grant)
            )
            name = names.get(player) or player
            awards.append(Award(player, name, prize.kit, grant.place, grant.coins, message, lines))
    return tuple(awards)
