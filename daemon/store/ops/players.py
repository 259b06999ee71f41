"""Stores players, with their skills, opponents and kept messages."""

from itertools import groupby
from operator import attrgetter
from typing import TypeVar

import msgspec

from daemon.core.model.records import Notice, Profile
from daemon.core.model.storage import (
    MAX_NOTICES,
    MAX_OPPONENTS,
    DeleteNotices,
    NoteOpponents,
    SaveNotice,
)
from daemon.core.rating.skill import Skill
from daemon.store.module import Erasure, Module, Stage, together
from daemon.store.ops.boards import CURRENT_SEASON, RATINGS, RatingRow
from daemon.store.ops.erased import NO_NAME
from daemon.store.ops.paging import scan
from daemon.store.ops.ratings import standing_of
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Query, Transaction, decode_detail, document

R = TypeVar("R")

ERASED = "erased-"
"""The alias that stands in for an erased player begins with this."""

_decode_kits = msgspec.json.Decoder(tuple[str, ...]).decode


OR_RENAME = """ON CONFLICT (player) DO UPDATE
    SET name = excluded.name, folded_name = excluded.folded_name, seen_at = excluded.seen_at"""


class PlayerRow(Row):
    player: str
    name: str = ""
    folded_name: str = ""
    seen_at: float = 0.0
    coins: int = 0
    banned: bool = False
    snapshot: str = "[]"
    """Releases up to 0.2.0 wrote this. It holds until a match has one for the player."""
    imported_wins: int = 0


class MeetingRow(Row):
    player: str
    opponent: str
    at: float


class NoticeRow(Row):
    id: str
    player: str
    at: float
    serial: int
    message: str
    detail: str


class SkillRow(Row):
    player: str
    skill: str


PLAYERS = Table(
    "players",
    PlayerRow,
    1,
    players={"player": OnErase.DELETE},
    documents={"snapshot": tuple[str, ...]},
    derived=["folded_name"],
)
MEETINGS = Table(
    "meetings", MeetingRow, 2, players={"player": OnErase.DELETE, "opponent": OnErase.DELETE}
)
NOTICES = Table(
    "notices",
    NoticeRow,
    1,
    players={"player": OnErase.DELETE},
    documents={"detail": dict[str, str]},
)
SKILLS = Table(
    "skills", SkillRow, 1, players={"player": OnErase.DELETE}, documents={"skill": Skill}
)


async def introduce(db: Transaction, names: dict[str, str]) -> None:
    """Names the players who have no name yet."""
    sql = f"""INSERT INTO players (player, name, folded_name)
        SELECT * FROM each($1: player TEXT, name TEXT, folded_name TEXT) AS t WHERE TRUE
        {OR_RENAME} WHERE players.name = ''
    """
    if rows := [(player, name, name.casefold()) for player, name in names.items()]:
        await db.execute(sql, rows)


async def _add_to_profiles(db: Transaction, profiles: dict[str, Profile]) -> None:
    def theirs(shape: type[R], select: str, rest: str = "") -> Query[R]:
        return Query(shape, f"{select} WHERE player IN each($1) {rest}", (list(profiles),))

    known, skills, ratings, meetings, notices, [(season,)] = await db.rows_of(
        theirs(PlayerRow, PLAYERS.select),
        theirs(SkillRow, SKILLS.select),
        theirs(RatingRow, RATINGS.select, "AND kit <> '' ORDER BY player, kit, season"),
        theirs(MeetingRow, MEETINGS.select, "ORDER BY at DESC, opponent"),
        theirs(NoticeRow, NOTICES.select, "ORDER BY at, serial"),
        Query(tuple[int], CURRENT_SEASON),
    )
    for row in known:
        profile = profiles[row.player]
        profile.coins = row.coins
        profile.snapshot, profile.imported_wins = _decode_kits(row.snapshot), row.imported_wins
    for row in skills:
        profiles[row.player].skill = row.skill
    for (player, kit), seasons in groupby(ratings, attrgetter("player", "kit")):
        _add_standing(profiles[player], kit, list(seasons), season)
    for met in meetings:
        if len(opponents := profiles[met.player].opponents) < MAX_OPPONENTS:
            opponents[met.opponent] = met.at
    for kept in notices:
        notice = Notice(kept.id, kept.player, kept.at, kept.message, decode_detail(kept.detail))
        profiles[kept.player].notices += (notice,)


def _add_standing(profile: Profile, kit: str, seasons: list[RatingRow], current: int) -> None:
    standing = profile.standings[kit] = standing_of(seasons, current)
    ratings = [row.rating for row in seasons if row.rating is not None]
    if ratings and standing.rating is None and not profile.skill:
        profile.past_ratings = (profile.past_ratings or {}) | {kit: ratings[-1]}


async def note_opponents(db: Transaction, ops: list[NoteOpponents]) -> None:
    met: dict[tuple[str, str], float] = {}
    for op in sorted(ops, key=lambda op: op.at):
        for one, other in op.pairs:
            met[one, other] = met[other, one] = op.at
    await db.execute("DELETE FROM meetings WHERE at < $1", min(op.forget_before for op in ops))
    await db.execute(
        f"{MEETINGS.upsert} WHERE excluded.at > meetings.at",
        [MeetingRow(*pair, at) for pair, at in met.items()],
    )
    db.announce([player for player, _ in met])


async def save_notices(db: Transaction, ops: list[SaveNotice]) -> None:
    inboxes: dict[str, list[NoticeRow]] = {op.notice.player: [] for op in ops}
    for row in await _notices(db, list(inboxes)):
        inboxes[row.player].append(row)
    new: dict[str, NoticeRow] = {}
    for notice in (op.notice for op in ops):
        inbox = inboxes[notice.player]
        if all(row.id != notice.id for row in inbox):
            serial = max((row.serial for row in inbox), default=0) + 1
            detail = document(notice.values)
            inbox.append(NoticeRow(notice.id, notice.player, notice.at, serial, notice.key, detail))
            new[notice.id] = inbox[-1]
    await db.put(NOTICES, new.values())
    by_age = (sorted(inbox, key=lambda row: (row.at, row.serial)) for inbox in inboxes.values())
    if oldest := tuple(row.id for inbox in by_age for row in inbox[:-MAX_NOTICES]):
        await delete_notices(db, [DeleteNotices(oldest)])
    db.announce(inboxes)


async def delete_notices(db: Transaction, ops: list[DeleteNotices]) -> None:
    await db.execute("DELETE FROM notices WHERE id IN each($1)", [i for op in ops for i in op.ids])


async def _notices(db: Transaction, players: list[str]) -> list[NoticeRow]:
    sql = f"{NOTICES.select} WHERE player IN each($1) ORDER BY at, serial"
    return await db.rows(NoticeRow, sql, players)


async def _erase_from_notices(db: Transaction, erasure: Erasure) -> None:
    """Removes their name from others' kept messages, whose ids begin with the match's id."""
    theirs = "SELECT match_id FROM appearances WHERE player = $1"
    played = {match for (match,) in await db.rows(tuple[str], theirs, erasure.player)}
    async for notices in scan(db, NOTICES):
        about_them = [it for it in notices if it.id.partition(":")[0] in played]
        for notice in about_them:
            values = decode_detail(notice.detail)
            if "opponents" in values:
                values["opponents"] = erasure.pattern().sub(NO_NAME, values["opponents"])
            notice.detail = document(values)
        await db.put(NOTICES, about_them)


MODULE = Module(
    tables=[PLAYERS, MEETINGS, NOTICES, SKILLS],
    handlers=[
        together(NoteOpponents, Stage.SAVE, note_opponents),
        together(SaveNotice, Stage.SAVE, save_notices),
        together(DeleteNotices, Stage.DELETE, delete_notices),
    ],
    add_to_profiles=_add_to_profiles,
    erase=_erase_from_notices,
)
