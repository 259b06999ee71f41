"""Keeps what closed matches teach of their players' hidden skill."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import Settle
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.skill import Lesson, Skill, lessons_of, pack, unpack
from daemon.core.rating.windfalls import ACTIVE_DAYS, Census
from daemon.store.ops.players import ERASED, SKILLS, SkillRow
from daemon.store.transaction import Query, Transaction

_DAY = 86_400
_SAMPLE = 256
"""Java's UUIDs are random, so the last so many are a fair sample. Floodgate's all sort first."""


def stored_skills(players: Iterable[str]) -> Query[tuple[str, str]]:
    """Reads what `learn` needs for those players."""
    return Query(tuple[str, str], f"{SKILLS.select} WHERE player IN each($1)", (list(players),))


async def learn(
    db: Transaction,
    stored: list[tuple[str, str]],
    closings: Sequence[tuple[MatchRecord | None, Settle]],
    is_spared: Callable[[str, MatchRecord], bool] = lambda *_: False,
) -> list[dict[str, str]]:
    """Applies each match's lessons, and returns the packed skills that each one changed.

    A closing is a match's earlier closed record, if this corrects one, and the op that closes it.
    `is_spared` picks the players whose skill a match must not touch, as after a reset.
    """
    skills = {player: unpack(text) for player, text in stored}
    answers: list[dict[str, str]] = []
    census: Census | None = None
    for earlier, op in closings:
        match, taught = op.match, {}
        for player, lesson in _lessons(earlier, op):
            if not (player.startswith(ERASED) or is_spared(player, match)):
                if player not in skills:
                    skills[player] = Skill(lesson.before.general, lesson.before.general_variance)
                skills[player].learn(match.loadout, lesson, match.ended_at or match.claimed_at)
                taught[player] = lesson
        for player, lesson in taught.items():
            skill = skills[player]
            if skill.is_waiting and not lesson.is_reversal:
                census = census or await _take_census(db, skill.at)
                if census.are_enough(len(skill.references or ())):
                    skill.references = None
        answers.append({player: pack(skills[player]) for player in taught})
    changed = {player: text for answer in answers for player, text in answer.items()}
    await db.put(SKILLS, [SkillRow(*each) for each in changed.items()])
    return answers


def _lessons(earlier: MatchRecord | None, op: Settle) -> Iterator[tuple[str, Lesson]]:
    for player, lesson in lessons_of(earlier, entries_for(earlier)) if earlier else ():
        yield player, lesson.undone()
    # Restored entries come from the journal, which keeps no windfalls.
    yield from lessons_of(op.match, entries_for(op.match) if op.is_restored else op.entries)


async def _take_census(db: Transaction, now: float) -> Census:
    since = now - ACTIVE_DAYS * _DAY
    sql = f"""SELECT skill FROM players CROSS JOIN skills
        WHERE skills.player = players.player AND seen_at > $1
        ORDER BY players.player DESC LIMIT {_SAMPLE}"""
    sample = await db.documents(Skill, sql, since)
    known = sum(not it.is_new and it.at > since for it in sample)
    return Census(known, sum(it.is_new and it.at > now - _DAY for it in sample))
