"""Keeps what closed matches teach of their players' hidden skill."""

from collections.abc import Callable, Iterable, Sequence

from daemon.core.model.records import MatchRecord
from daemon.core.rating.skill import Skill, lessons_of, pack, unpack
from daemon.store.ops.players import ERASED, SKILLS, SkillRow
from daemon.store.transaction import Query, Transaction


def stored_skills(players: Iterable[str]) -> Query[tuple[str, str]]:
    """Reads what `learn` needs for those players."""
    return Query(tuple[str, str], f"{SKILLS.select} WHERE player IN each($1)", (list(players),))


async def learn(
    db: Transaction,
    stored: list[tuple[str, str]],
    closings: Sequence[tuple[MatchRecord | None, MatchRecord]],
    is_spared: Callable[[str, MatchRecord], bool] = lambda *_: False,
) -> list[dict[str, str]]:
    """Applies each match's lessons, and returns the packed skills that each one changed.

    A closing is a match's earlier closed record, if this corrects one, and its new record.
    `is_spared` picks the players whose skill a match must not touch, as after a reset.
    """
    packed = dict(stored)
    answers: list[dict[str, str]] = []
    for earlier, match in closings:
        undone = [(player, it.undone()) for player, it in lessons_of(earlier)] if earlier else []
        answers.append({})
        for player, lesson in (*undone, *lessons_of(match)):
            if not (player.startswith(ERASED) or is_spared(player, match)):
                first = lesson.before.general, lesson.before.general_variance
                skill = unpack(packed[player]) if player in packed else Skill(*first)
                skill.learn(match.loadout, lesson, match.ended_at or match.claimed_at)
                packed[player] = answers[-1][player] = pack(skill)
    changed = {player for answer in answers for player in answer}
    await db.put(SKILLS, [SkillRow(player, packed[player]) for player in changed])
    return answers
