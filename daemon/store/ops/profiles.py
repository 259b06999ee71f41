"""A profile is all that is loaded when a player logs in. Each module adds its own part."""

from collections.abc import Sequence

from daemon.core.model.records import Profile
from daemon.core.model.storage import LoadProfile
from daemon.store.module import Module, Stage, together
from daemon.store.ops.bans import reattach
from daemon.store.ops.names import note_names
from daemon.store.reads import ReadProfile
from daemon.store.transaction import Transaction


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
        await _add_rated_times(db, ops, profiles)
        return profiles

    return Module(
        handlers=[together(LoadProfile, Stage.LOGIN, load), together(ReadProfile, Stage.READ, read)]
    )


async def _add_rated_times(db: Transaction, ops: list[LoadProfile], loaded: list[Profile]) -> None:
    profiles = {op.player: profile for op, profile in zip(ops, loaded, strict=True)}
    if wanted := {op.player: op.rated_since for op in ops if op.rated_since is not None}:
        for player, at in await db.rows(
            tuple[str, float],
            """SELECT player, closed_at FROM each($1: who TEXT, since FLOAT) AS t
            CROSS JOIN appearances WHERE player = who AND closed_at >= since AND delta IS NOT NULL
            ORDER BY closed_at""",
            list(wanted.items()),
        ):
            profiles[player].rated_at += (at,)
