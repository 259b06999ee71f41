"""What any released version stored opens whole, and can be backed up and restored."""

import sqlite3
from contextlib import closing

import asyncpg
import pytest

from daemon.core.features.rewards.requests import ReadRewards, Recipient, TakeRewards
from daemon.core.features.season.requests import FinishRotation, SaveRules
from daemon.core.features.staff.requests import LiftBan, PlanUndo, ReadMembers, ReadResult
from daemon.core.features.tournament.requests import Bout, ReadTournament
from daemon.core.model.records import (
    BanRecord,
    Cooldown,
    Identity,
    Notice,
    Profile,
    RealmRules,
    Rotation,
    Season,
    SeasonRules,
    Shared,
    Standing,
)
from daemon.core.model.storage import (
    FindPlayer,
    ReadHistory,
    ReadLeaderboard,
    SaveRating,
)
from daemon.core.rating.skill import unpack
from daemon.store import migrations
from daemon.store.drivers import is_postgres
from daemon.store.drivers.postgres_link import PostgresTransaction
from daemon.store.reads import ReadAudit, ReadProfile, Verify
from daemon.store.transfer import copying, snapshots
from tests.store import sample
from tests.store.freeze import FIXTURES, write_fixtures
from tests.store.records import ANN, BOB, CAT, DAN, claim, uuid, win


@pytest.fixture
def path(tmp_path):
    return tmp_path / "kitqueue.db"


@pytest.fixture(params=["database.sql", "network.jsonl"])
def released(request, path, tmp_path, daemons):
    """Opens the fixture of a format, as a database and as an archive."""

    async def opened(version):
        folder = FIXTURES / f"v{version}"
        if version == migrations.latest() and not folder.exists():  # It is not released yet.
            write_fixtures(folder := tmp_path / "unreleased")
        fixture = folder / request.param
        if fixture.suffix == ".sql":
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(fixture.read_text(encoding="utf-8"))
        else:
            await copying.restore(str(path), fixture)
        return await daemons(path, boot=False)

    return opened


async def test_the_first_format_opens_whole(released):
    db = await released(1)
    stored = await db.boot(999.0)
    rotation = Rotation(250.0, 0.0, sample.STARTS)
    rules = SeasonRules(end_unknown=True)
    assert stored.shared == Shared(Season(2, 200.0), rotation, False, frozenset({"archer"}), rules)
    assert stored.matches == (sample.UNFINISHED,)
    assert await db.query(ReadProfile(BOB)) == Profile(
        {
            "archer": Standing(
                pytest.approx(1000 - 1 / 6), seeded=True, experience=1, losses=1, deaths=1
            ),
            "classic": Standing(None, experience=1, losses=1, deaths=1),
            "sumo": Standing(pytest.approx(992.45), seeded=True, experience=1, losses=1, deaths=1),
        },
        coins=35,
        opponents={ANN: 95.0},
        notices=(Notice("notice", BOB, 230.0, "unfinished.saved", {"kit": "Sumo ⌚"}),),
    )
    assert (await db.query(ReadProfile(ANN))).snapshot == ("sumo", "archer")
    assert (await db.query(ReadProfile(CAT))).banned
    history = await db.query(ReadHistory(ANN, 0, 9))
    assert [(p.match.id, p.coins) for p in history] == [
        ("casual", 0),
        ("voided", 0),
        ("staked", 40),
    ]
    listed = await db.query(ReadLeaderboard(1, "sumo", 0, 9))
    assert [row.name for row in listed.rows] == ["Annika", "Bobby"]
    victim = (await db.query(ReadResult("staked"))).void.effects[1]
    assert (victim.past_change, victim.rating_change) == pytest.approx((15.1, 7.55))
    await db.do(LiftBan(CAT))
    archived = await db.query(ReadLeaderboard(1, "sumo", 0, 9))
    assert [row.name for row in archived.rows] == ["Annika", "Catrin", "Bobby"]
    assert [entry.action for entry in await db.query(ReadAudit(0, 9))] == ["ban"]
    await db.do(win(sample.UNFINISHED, at=1000.0))
    assert await db.query(Verify()) == ()


async def test_the_second_format_opens_whole(released):
    db = await released(2)
    stored = await db.boot(999.0)
    assert stored.shared.rules == SeasonRules(1000.0, ("sumo:unranked",))
    assert stored.shared.locked_kits == {"ranked"}
    assert [prize.commands for prize in stored.shared.rotation.prizes] == [("crown {player}",)]
    assert (stored.cooldowns, stored.drained) == ({BOB: Cooldown(2, 1200.0, 3000.0)}, {"eu"})
    ann = await db.query(ReadProfile(ANN))
    assert (ann.coins, ann.standings["sumo"].rating) == (500, 1016)
    assert ann.blocked == (Identity(CAT, "Catrin"),)
    assert unpack(ann.skill).general == pytest.approx(108.14)
    assert await db.query(FindPlayer("Bobby")) == (Identity(BOB, "Robert"),)
    placed = await db.query(ReadLeaderboard(1, "sumo", 0, 9))
    assert [row.player for row in placed.rows] == [ANN, BOB]
    [order] = (await db.do(TakeRewards((Recipient(ANN, "lobby"),), 999.0))).orders
    assert (order.key, order.line) == ("000001-00000-ac8e64bc7bd6693a78675d82-0", "crown Annika")
    [reward] = (await db.query(ReadRewards(0, 9))).rewards
    assert (reward.source, reward.occasion, reward.at) == ("season", "1", 200.0)
    [latest, _] = await db.query(ReadHistory(ANN, 0, 9))
    assert (latest.match.terms.queue_type, latest.match.terms.by_skill) == ("ranked", True)
    assert await db.query(Verify()) == ()


async def test_the_third_format_opens_whole(released):
    db = await released(3)
    stored = await db.boot(999.0)
    assert (stored.shared.rules.starts, stored.shared.rules.inactive_days) == (sample.STARTS, 7)
    assert (stored.matches, stored.ladders) == ((sample.UNFINISHED,), {"sumo": "ranked"})
    assert (stored.cooldowns, stored.drained) == ({BOB: Cooldown(2, 1200.0, 3000.0)}, {"eu"})
    ann = await db.query(ReadProfile(ANN))
    assert (ann.coins, ann.refuses_duels, ann.blocked) == (640, True, (Identity(CAT, "Catrin"),))
    sumo = ann.standings["sumo"]
    assert (sumo.rating, sumo.rated_matches) == (pytest.approx(1055.55), 3)
    assert (sumo.wins, sumo.friendly_wins) == (4, 1)
    [overall] = (await db.query(ReadLeaderboard(2, None, 0, 9))).rows
    assert (overall.name, overall.rating) == ("Annika", pytest.approx(1027.775))
    assert await db.query(FindPlayer("Bobby")) == (Identity(BOB, "Robert"),)
    assert unpack((await db.query(ReadProfile(BOB))).skill).general > 0
    rewards = (await db.query(ReadRewards(0, 9, ANN))).rewards
    assert {(it.kind, it.state) for it in rewards} == {("coins", "paid"), ("command", "owed")}
    assert [it.name for it in await db.query(ReadMembers("0" * 64))] == ["Alex"]
    cup = await db.query(ReadTournament("cup", "main"))
    assert (cup.teams[1], cup.bouts) == ((Identity(ANN, "Annika"),), (Bout(1, "again-0", 0),))
    hax = await db.query(ReadProfile(uuid(1)))
    assert hax.ban == BanRecord(uuid(1), 263.0, 9000.0, "reach", True, "staff:Alex")
    undo = await db.query(PlanUndo(uuid(1)))
    # The winner has been reset since, so only the victim's rating would move.
    assert (undo.state, [it.rating_change for it in undo.plan.effects]) == ("refunded", [None, -16])
    assert (await db.do(SaveRating("again", DAN, "sumo", 900.0, 1000.0, 999.0))).after is None
    later = await db.do(win(claim("fourth", (ANN, CAT), season=2), at=1000.0))
    assert later.changes[0].standing.friendly_wins == 2
    assert await db.query(Verify()) == ()


@pytest.mark.parametrize("version", range(1, migrations.latest()))
async def test_an_older_store_is_backed_up_as_it_is_and_restored_upgraded(
    url, tmp_path, daemons, version
):
    old = tmp_path / "old.db"
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript((FIXTURES / f"v{version}/database.sql").read_text("utf-8"))
    source = await put_on_postgres(old, url, version) if is_postgres(url) else str(old)
    await snapshots.save_copy(source, backup := tmp_path / "backup.db")
    assert rows_of(backup) == rows_of(old)

    await copying.copy(str(backup), restored := str(tmp_path / "restored.db"))
    assert rows_of(backup) == rows_of(old)
    await copying.copy(source, direct := str(tmp_path / "direct.db"))
    await (await daemons(old, boot=False)).store.close()
    assert rows_of(restored) == rows_of(direct)
    for table in "ratings", "players", "ledger":
        assert rows_of(restored)[table] == rows_of(old)[table]


def rows_of(path):
    with closing(sqlite3.connect(path)) as connection:
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'realms'"
        tables = [name for (name,) in connection.execute(names)]
        return {name: set(connection.execute(f"SELECT * FROM {name}")) for name in tables}


async def put_on_postgres(path, url, version):
    connection = await asyncpg.connect(url, server_settings={"search_path": "kitqueue"})
    await connection.execute("CREATE SCHEMA kitqueue")
    await migrations.run_files(PostgresTransaction(connection), 0, version)
    for table, rows in rows_of(path).items():
        kinds = (await connection.prepare(f"SELECT * FROM {table}")).get_attributes()
        flags = [column.type.name == "bool" for column in kinds]
        typed = [[bool(x) if flag else x for x, flag in zip(r, flags, strict=True)] for r in rows]
        if table != "kitqueue":
            await connection.copy_records_to_table(table, records=typed)
    await connection.close()
    return url


@pytest.mark.parametrize("version", range(1, migrations.latest()))
async def test_an_older_postgres_upgrades_as_sqlite_does(
    postgres, path, tmp_path, daemons, version
):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FIXTURES / f"v{version}/database.sql").read_text("utf-8"))
    url = await put_on_postgres(path, postgres.new_database(), version)
    assert await (await daemons(url, boot=False)).query(Verify()) == ()
    await (await daemons(path, boot=False)).store.close()
    await snapshots.save_copy(url, tmp_path / "backup.db")
    assert rows_of(tmp_path / "backup.db") == rows_of(path)


async def test_the_first_rules_after_an_upgrade_change_only_the_current_season(released):
    db = await released(1)
    await db.boot(999.0)
    await db.do(FinishRotation(2, 999.0, True))
    boards = [ReadLeaderboard(season, kit, 0, 9) for season in (1, 2) for kit in (None, "sumo")]
    before = await db.all(*boards)
    await db.do(win(claim("m", season=3), at=1000.0))
    starts = sample.STARTS | {"boxing": 1000.0, "bridge": 1000.0}
    await db.do(SaveRules("main", RealmRules(3, None, (), starts, 1, None, (), None)))
    assert await db.all(*boards) == before
    assert [it.rating for it in (await db.query(ReadLeaderboard(3, None, 0, 9))).rows] == [
        1004,
        996,
    ]
    assert await db.query(Verify()) == ()
