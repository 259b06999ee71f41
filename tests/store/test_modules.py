"""What every store module must declare, and what follows from its declaration."""

import sqlite3
from contextlib import closing

from daemon.core.features.season.requests import SaveLock
from daemon.core.model.records import Notice
from daemon.core.model.storage import DeleteNotices, LoadProfile, Op, SaveNotice
from daemon.store import SyncStore, ops
from tests.store.records import ANN


def test_every_request_has_exactly_one_handler():
    kinds = [handler.kind for module in ops.MODULES for handler in module.handlers]
    declared = {kind for kind in Op.__subclasses__() if kind.__module__.startswith("daemon.")}
    assert len(kinds) == len(set(kinds))
    assert set(kinds) == declared


def test_every_table_is_declared_with_all_its_columns(tmp_path):
    SyncStore(tmp_path / "db").close()
    with closing(sqlite3.connect(tmp_path / "db")) as connection:
        created = connection.execute(
            """SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
            WHERE t.type = 'table' AND t.name NOT IN ('kitqueue', 'realms')"""
        ).fetchall()
    assert set(created) == {(table.name, field) for table in ops.TABLES for field in table.fields}
    for table in ops.TABLES:
        assert {*table.players, *table.documents, *table.derived} <= set(table.fields)
        assert "player" in table.players or "player" not in table.fields


async def test_a_batch_runs_by_stage_and_then_in_the_order_asked(db):
    profile, _, _, locked, unlocked = await db.all(
        LoadProfile(ANN, "Annika", 0.0),
        DeleteNotices(("read",)),
        SaveNotice(Notice("read", ANN, 0.0, "key", {})),
        SaveLock("sumo", True),
        SaveLock("sumo", False),
    )
    assert profile.notices == ()
    assert (locked.shared.locked_kits, unlocked.shared.locked_kits) == ({"sumo"}, set())
