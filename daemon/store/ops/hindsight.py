"""Works out how far a change to an old match reaches, given what has happened since.

A rating that was carried into later seasons passes a share of the change on to each of them. A
reset cuts that chain: what a player won or lost before it no longer shows in their rating or skill,
so there is nothing there to correct.
"""

from collections.abc import Iterable, Iterator
from typing import Self

from daemon.store.tables import OnErase, Row, Table
from daemon.store.transaction import Query, Transaction


class ResetRow(Row):
    player: str
    season: int
    at: float


RESETS = Table("resets", ResetRow, 2, players={"player": OnErase.DELETE})


class Hindsight:
    def __init__(
        self,
        seasons: Iterable[tuple[int, float | None]] = (),
        carried: Iterable[tuple[str, str, int]] = (),
        resets: Iterable[ResetRow] = (),
    ) -> None:
        self._carried = set(carried)
        self._resets: dict[str, dict[int, float]] = {}
        for reset in resets:
            self._resets.setdefault(reset.player, {})[reset.season] = reset.at
        self._kept = {number: kept or 0.0 for number, kept in seasons}
        self.season = max(self._kept, default=1)

    @classmethod
    async def read(cls, db: Transaction, wanted: Iterable[tuple[str, str]], since: int) -> Self:
        """Reads what concerns those pairs of a player and a kit, from that season on."""
        pairs = set(wanted)
        seasons = "SELECT number, kept FROM seasons WHERE number >= $1"
        # The lookup by the whole key spares a walk through each player's journal.
        carried = """SELECT player, kit, season FROM each($1: who TEXT, what TEXT) AS wanted
            CROSS JOIN ratings AS r WHERE player = who AND kit = what AND season > $2
            AND 'season' = (
                SELECT cause FROM journal AS j WHERE j.player = r.player AND j.kit = r.kit
                    AND j.season = r.season AND j.serial = 1
            )"""
        players = list({player for player, _ in pairs})
        found = await db.rows_of(
            Query(tuple[int, float | None], seasons, (since,)),
            Query(tuple[str, str, int], carried, (list(pairs), since)),
            Query(ResetRow, f"{RESETS.select} WHERE player IN each($1)", (players,)),
        )
        return cls(*found)

    def was_reset(self, player: str, since: float, season: int | None = None) -> bool:
        """Whether the player was reset after that time, in that season or in any."""
        resets = self._resets.get(player)
        if not resets:
            return False
        return any(at >= since and season in (None, number) for number, at in resets.items())

    def carries(self, player: str, kit: str, season: int) -> Iterator[tuple[int, float]]:
        """Yields each later season that a change in this one reaches, and the share that does."""
        share, resets = 1.0, self._resets.get(player, {})
        # The `RatingBook` sees to a season that has not begun.
        for later in range(season + 1, self.season + 1):
            if (player, kit, later) not in self._carried or later in resets:
                return
            share *= self._kept[later - 1]
            yield later, share
