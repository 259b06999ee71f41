"""Carries out requests. All ops of one kind share their statements, however many there are."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from daemon.core.model import storage
from daemon.core.model.storage import Answer, Op, Request
from daemon.store import reads
from daemon.store.ops import (
    audit,
    boards,
    boosting,
    coins,
    erase,
    matches,
    players,
    ratings,
    restrictions,
    rewards,
    seasons,
    settle,
    verify,
)
from daemon.store.ops.paging import CHUNK
from daemon.store.transaction import Transaction

A = TypeVar("A")

Handler = Callable[[Transaction, list[Any]], Awaitable[Sequence[Any] | None]]
"""Takes ops of one kind. Returns an answer for each, or None if all the answers are None."""


def _singly(handle: Callable[[Transaction, Any], Awaitable[Any]]) -> Handler:
    async def handler(db: Transaction, ops: list[Any]) -> list[Any]:
        return [await handle(db, op) for op in ops]

    return handler


def _once_each(read: Callable[[Transaction, Any], Awaitable[Any]]) -> Handler:
    """For a read that a crowd may ask at one moment."""

    async def handler(db: Transaction, ops: list[Any]) -> list[Any]:
        answers = {op: await read(db, op) for op in dict.fromkeys(ops)}
        return [answers[op] for op in ops]

    return handler


_WRITES: dict[type, Handler] = {
    storage.SaveAudit: audit.save_audit,
    storage.ReserveStakes: matches.reserve_stakes,
    storage.SaveMatch: matches.save_matches,
    storage.SaveSnapshots: players.save_snapshots,
    storage.NoteOpponents: players.note_opponents,
    storage.Settle: settle.settle,
    storage.TransferCoins: coins.transfer_coins,
    storage.SaveRating: _singly(ratings.save_rating),
    storage.SaveBan: _singly(players.save_ban),
    storage.SaveBlock: _singly(players.save_block),
    storage.SaveCooldown: restrictions.save_cooldowns,
    storage.SaveNotice: players.save_notices,
    storage.DeleteNotices: players.delete_notices,
    storage.ErasePlayer: _singly(erase.erase_player),
    storage.SaveDrain: _singly(restrictions.save_drain),
    storage.SaveLock: _singly(seasons.save_lock),
    storage.SaveRules: _singly(seasons.save_rules),
    storage.BeginRotation: _singly(seasons.begin_rotation),
    storage.FinishRotation: _singly(seasons.finish_rotation),
    storage.FinishCommand: rewards.finish_commands,
    storage.TakeCommands: _singly(rewards.take_commands),
}
_READS: dict[type, Handler] = {
    storage.LoadShared: _once_each(seasons.load_shared),
    storage.LoadProfile: players.load_profiles,
    storage.LoadMatch: matches.load_matches,
    storage.FindPlayer: _singly(players.find_player),
    storage.ReadStats: _singly(boards.read_stats),
    storage.ReadStreak: _singly(boards.read_streak),
    storage.ReadLeaderboard: _once_each(boards.read_leaderboard),
    storage.ReadHistory: _singly(matches.read_history),
    storage.ReadSeasons: _once_each(seasons.read_seasons),
    reads.ReadProfile: players.read_profiles,
    reads.ReadRatingHistory: _singly(ratings.read_rating_history),
    reads.ReadMatches: _singly(matches.read_matches),
    reads.ReadRecentMatches: _singly(matches.read_recent_matches),
    reads.ReadAudit: _singly(audit.read_audit),
    reads.SearchPlayers: _singly(players.search_players),
    reads.ReadKits: _singly(boards.read_kits),
    reads.ReadAwards: _singly(rewards.read_awards),
    reads.FindBoosting: _singly(boosting.find_boosting),
    reads.Verify: _singly(verify.verify),
}
_HANDLERS = _WRITES | _READS
"""In the order in which a batch runs them."""


def is_write(op: Op[Any]) -> bool:
    return type(op) in _WRITES


async def apply(db: Transaction, requests: Sequence[Request]) -> list[Answer]:
    by_kind: dict[type, list[tuple[int | None, Op[Any]]]] = {kind: [] for kind in _HANDLERS}
    for request in requests:
        by_kind[type(request.op)].append((request.id, request.op))
        for op in request.also:
            by_kind[type(op)].append((None, op))
    answers: list[Answer] = []
    for kind, group in by_kind.items():
        for start in range(0, len(group), CHUNK):
            chunk = group[start : start + CHUNK]
            values = await _HANDLERS[kind](db, [op for _, op in chunk])
            answers += (
                Answer(asked, value)
                for (asked, _), value in zip(chunk, values or [None] * len(chunk), strict=True)
                if asked is not None
            )
    return answers


async def query(db: Transaction, op: Op[A]) -> A:
    if is_write(op) or isinstance(op, storage.LoadProfile):
        raise TypeError(f"{type(op).__name__} writes, so it must be applied.")
    [answer] = await apply(db, [Request(0, op)])
    value: A = answer.value
    return value
