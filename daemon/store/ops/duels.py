"""The players who refuse all challenges."""

from daemon.core.features.challenge.requests import SaveDuelsOff
from daemon.core.model.records import Profile
from daemon.store.module import Module, Stage, singly
from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Transaction


class DuelsOffRow(Row):
    player: str


DUELS_OFF = Table("duels_off", DuelsOffRow, 1, players={"player": OnErase.DELETE})


async def _save(db: Transaction, op: SaveDuelsOff) -> None:
    if op.is_off:
        await db.put(DUELS_OFF, [DuelsOffRow(op.player)])
    else:
        await db.execute("DELETE FROM duels_off WHERE player = $1", op.player)
    db.announce([op.player])


async def _add_to_profiles(db: Transaction, profiles: dict[str, Profile]) -> None:
    sql = f"{DUELS_OFF.select} WHERE player IN each($1)"
    for row in await db.rows(DuelsOffRow, sql, list(profiles)):
        profiles[row.player].refuses_duels = True


MODULE = Module(
    tables=[DUELS_OFF],
    handlers=[singly(SaveDuelsOff, Stage.SAVE, _save)],
    add_to_profiles=_add_to_profiles,
)
