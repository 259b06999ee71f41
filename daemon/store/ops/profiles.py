"""A profile is all that is loaded when a player logs in. Each module adds its own part."""

from collections.abc import Sequence
from heapq import nlargest
from operator import itemgetter

from daemon.core.model.records import Profile
from daemon.core.model.storage import MAX_OPPONENTS, LoadProfile
from daemon.core.rating.outcomes import rival_pairs
from daemon.store.module import Module, Stage, together
from daemon.store.ops.bans import reattach
from daemon.store.ops.matches import decode_match
from daemon.store.ops.names import note_names
from daemon.store.reads import ReadProfile
from daemon.store.transaction import Query, Transaction


def module_for(modules: Sequence[Module]) -> Module:
    """Returns the module that reads profiles, with the parts that `modules` add to them."""

    async def read(db: Transaction, ops: Sequence[LoadProfile | ReadProfile]) -> list[Profile]:
        profiles = {op.player: Profile() for op in ops}
        for module in modules:
            if module.add_to_profiles:
                await module.add_to_profiles(db, profiles)
        return [profiles[op.player] for op in ops]

    async def load(db: Transaction, ops: list[LoadProfile]) -> list[Profile]:
        await note_names(db, ops)
        profiles = await read(db, ops)
        await reattach(db, {op.player: it for op, it in zip(ops, profiles, strict=True) if it.ban})
        await _add_recent_play(db, ops, profiles)
        return profiles

    return Module(
        handlers=[together(LoadProfile, Stage.LOGIN, load), together(ReadProfile, Stage.READ, read)]
    )


async def _add_recent_play(db: Transaction, ops: list[LoadProfile], loaded: list[Profile]) -> None:
    """Fills in when the players' latest rated matches were, and whom they have met lately."""
    profiles = {op.player: profile for op, profile in zip(ops, loaded, strict=True)}
    rated_since = {op.player: op.rated_since for op in ops if op.rated_since is not None}
    met_since = {op.player: op.met_since for op in ops if op.met_since is not None}
    recent = """FROM each($1: who TEXT, since FLOAT) AS t CROSS JOIN appearances
        WHERE player = who AND closed_at >= since"""
    rated, finished = await db.rows_of(
        Query(
            tuple[str, float],
            f"SELECT player, closed_at {recent} AND delta IS NOT NULL ORDER BY closed_at",
            (list(rated_since.items()),),
        ),
        Query(
            tuple[str, float, str],
            f"""SELECT player, closed_at, (SELECT record FROM matches WHERE id = match_id)
            {recent} AND state IN ('finished', 'voided')""",
            (list(met_since.items()),),
        ),
    )
    for player, at in rated:
        profiles[player].rated_at += (at,)
    for player, at, record in finished:
        met, match = profiles[player].opponents, decode_match(record)
        # A match that was played to its end stays a meeting when it is voided.
        for one, other in rival_pairs(match) if match.placings else ():
            if player in (one, other):
                rival = other if player == one else one
                met[rival] = max(at, met.get(rival, at))
    for player, since in met_since.items():
        if met := profiles[player].opponents:
            latest = nlargest(MAX_OPPONENTS, met.items(), key=itemgetter(1))
            profiles[player].opponents = {rival: at for rival, at in latest if at >= since}
