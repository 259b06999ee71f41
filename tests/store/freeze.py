"""Writes the fixtures of the latest store format: `python -m tests.store.freeze`.

Run it once, when that format is released. `test_fixtures.py` opens them from then on.
"""

import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from daemon.core.features.block.requests import SaveBlock
from daemon.core.features.challenge.requests import SaveDuelsOff
from daemon.core.features.health.requests import Outage, SaveOutage
from daemon.core.features.queue.requests import RememberLadders
from daemon.core.features.rewards.requests import Grant, GrantRewards
from daemon.core.features.season.requests import SaveRules
from daemon.core.features.staff import requests as staff
from daemon.core.features.tournament import requests as tournaments
from daemon.core.model import storage
from daemon.core.model.records import BanRecord, Belief, Cooldown, RealmRules
from daemon.store import SyncStore, migrations, ops
from daemon.store.progress import no_progress
from daemon.store.transfer.archive import write_archive
from tests.store import sample
from tests.store.records import ANN, BOB, CAT, claim, uuid, win

FIXTURES = Path(__file__).parents[1] / "fixtures"

_WINNER = {"source": "season", "occasion": "1", "prize": "0", "player": ANN, "place": 1}
_CROWN = Grant(**_WINNER, board="sumo", title="Sumo", coins=500, commands=("crown {player}",))
_CASUAL = claim("skilled", (BOB, CAT), "classic", season=2, at=201.0)
_SKILLED = tuple(replace(it, skill=Belief(0.0, 2e4, 0.0, 3600.0)) for it in _CASUAL.participants)
_HAX, _VIC = uuid(1), uuid(2)
_REFUNDED = storage.SaveAudit("refund", 263.0, "staff:Alex", "refund", _HAX, {})
_CUP = tournaments.TournamentRecord(
    "cup", "cup", "sumo", "sumo", "Sumo", 1, 200.0, 210.0, state="finished", seeds=(1, 2)
)
BATCHES = [
    [SaveRules("main", RealmRules(1, None, ("classic",), sample.STARTS, 1, 7.0, (), None))],
    *sample.BATCHES[:-1],
    [win(claim(f"again-{n}", (ANN, CAT), season=2, at=201.0), at=205.0 + n) for n in range(3)],
    [win(replace(_CASUAL, participants=_SKILLED), delta=None, at=209.0)],
    sample.BATCHES[-1],
    [
        storage.LoadProfile(BOB, "Robert", 260.0),
        storage.SaveCooldown(BOB, Cooldown(2, 1200.0, 3000.0), 260.0),
        storage.SaveDrain("eu", True),
        SaveBlock(ANN, CAT, True),
        SaveDuelsOff(ANN, True),
        RememberLadders({"sumo": "ranked"}),
        GrantRewards((_CROWN,), 200.0),
        SaveOutage("eu", Outage(255.0, (sample.UNFINISHED.id,))),
        tournaments.SaveTournament(_CUP),
        tournaments.SaveTeam("cup", 1, (ANN,)),
        tournaments.SaveTeam("cup", 2, (CAT,)),
        tournaments.SaveBouts("cup", (tournaments.Bout(1, "again-0", 0),)),
    ],
    [win(claim("cheated", (_HAX, _VIC), season=2, at=261.0), at=262.0)],
    [
        staff.SaveMember(staff.Member("Alex", "moderator", 263.0), "0" * 64),
        staff.SaveBan(BanRecord(_HAX, 263.0, 9000.0, "reach", True, "staff:Alex")),
        staff.BeginRefund("refund", _HAX, ("cheated",), _REFUNDED),
        *[staff.AdvanceRefund("refund", 263.0, {})] * 3,
        staff.SaveReset("reset", _HAX, 264.0),
    ],
]
"""These give every table a row. A new store module adds a request of its own."""


def write_fixtures(folder):
    """Returns the names of the tables that stayed empty."""
    folder.mkdir(parents=True)
    with TemporaryDirectory() as scratch, SyncStore(path := Path(scratch, "network.db")) as store:
        store.boot(0.0)
        for number, batch in enumerate(BATCHES):
            store.apply([storage.Request(100 * number + n, op) for n, op in enumerate(batch)])
        with (folder / "network.jsonl").open("wb") as file:
            store.read(partial(write_archive, file=file, progress=no_progress))
        with closing(sqlite3.connect(path)) as connection:
            dump = "\n".join(connection.iterdump())
    heading = (
        f"-- A database of format {migrations.latest()}, which every later version must open. "
        "Never change this file."
    )
    (folder / "database.sql").write_text(f"{heading}\n{dump}\n", encoding="utf-8", newline="")
    return [it.name for it in ops.TABLES if it.archived and f'INSERT INTO "{it.name}"' not in dump]


if __name__ == "__main__":
    target = FIXTURES / f"v{migrations.latest()}"
    if target.exists():
        sys.exit(f"{target} exists, and a released format's fixtures never change.")
    empty = write_fixtures(target)
    print(f"Wrote {target}.", f"These tables have no rows: {', '.join(empty)}." if empty else "")
