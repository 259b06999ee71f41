"""The contract for profiles, the audit log, erasure, locks and seasons, on every driver."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from daemon.core.features.coins.requests import TransferCoins
from daemon.core.features.season.requests import (
    BeginRotation,
    FinishRotation,
    ReadSeasons,
    SaveLock,
)
from daemon.core.features.staff.requests import SaveBan
from daemon.core.model.records import (
    BanRecord,
    Identity,
    Notice,
    Profile,
    Rotation,
    Season,
    Shared,
    Standing,
)
from daemon.core.model.storage import (
    MAX_NOTICES,
    MAX_OPPONENTS,
    DeleteNotices,
    ErasePlayer,
    FindPlayer,
    LoadMatch,
    LoadProfile,
    NoteOpponents,
    ReadHistory,
    ReadLeaderboard,
    ReadStats,
    ReserveStakes,
    SaveAudit,
    SaveMatch,
    SaveNotice,
    SaveRating,
)
from daemon.store import SyncStore
from daemon.store.drivers import connected, sqlite
from daemon.store.ops import TABLES, paging
from daemon.store.reads import AuditEntry, ReadAudit, ReadProfile, SearchPlayers
from tests.store.records import ANN, BOB, CAT, claim, uuid, void, win


async def test_a_stranger_has_an_empty_profile(db):
    assert await db.do(LoadProfile(ANN, "Annika", 0.0)) == Profile()


async def test_a_profile_has_all_that_was_saved_earlier_in_its_batch(db):
    notice = Notice("n", ANN, 3.0, "unfinished.resolved", {"kit": 'Su"mo\\ ⌚'})
    profile, *_ = await db.all(
        LoadProfile(ANN, "Annika", 9.0),
        NoteOpponents(((BOB, ANN),), 8.0, 0.0),
        SaveBan(BanRecord(ANN, 0.0)),
        SaveNotice(notice),
        TransferCoins("k", ANN, 5, 0.0),
    )
    assert profile == Profile(
        coins=5, opponents={BOB: 8.0}, notices=(notice,), ban=BanRecord(ANN, 0.0)
    )


async def test_a_snapshot_comes_from_the_last_match_that_was_found_and_started(db):
    unfinished = claim("1", at=10.0, snapshot=("boxing",))
    latest = claim("2", at=20.0, snapshot=("sumo", "archer"))
    never_started = claim("3", at=30.0, snapshot=("classic",))
    profile, *_ = await db.all(
        LoadProfile(ANN, "Annika", 99.0),
        win(latest, at=25.0),
        void(never_started, "cancelled", at=35.0),
        win(unfinished, state="resolved", at=90.0),
    )
    assert (profile.snapshot, profile.snapshot_from) == (("sumo", "archer"), "2")


async def test_a_batch_of_many_chunks_answers_each_request(db):
    count = paging.CHUNK + 5
    deposits = (TransferCoins(str(n), uuid(n), n, 0.0) for n in range(count))
    answers = await db.all(*(LoadProfile(uuid(n), f"P{n}", 0.0) for n in range(count)), *deposits)
    assert [profile.coins for profile in answers[:count]] == list(range(count))


async def test_only_the_latest_opponents_are_remembered(db):
    await db.all(*(NoteOpponents(((ANN, uuid(n)),), float(n), 0.0) for n in range(300)))
    await db.do(NoteOpponents(((ANN, uuid(299)),), 1.0, 0.0))
    opponents = (await db.query(ReadProfile(ANN))).opponents
    assert opponents == {uuid(n): n for n in range(300 - MAX_OPPONENTS, 300)}
    await db.do(NoteOpponents(((BOB, CAT),), 400.0, 299.0))
    assert (await db.query(ReadProfile(ANN))).opponents == {uuid(299): 299}


async def test_a_login_finds_recent_opponents_in_finished_duels_from_a_queue(db):
    fifth, sixth = uuid(5), uuid(6)
    await db.all(
        win(claim("too old", (ANN, fifth)), at=49.0),
        NoteOpponents(((ANN, fifth),), 49.0, 0.0),
        NoteOpponents(((ANN, BOB), (sixth, ANN)), 55.0, 0.0),
        win(claim("lost", (BOB, ANN)), at=60.0),
        win(replace(claim("challenge", (ANN, CAT)), origin="challenge")),
        win(claim("by chance", (ANN, CAT)), state="resolved"),
    )
    profile = await db.do(LoadProfile(ANN, "Annika", 70.0, met_since=50.0))
    assert profile.opponents == {BOB: 60.0, sixth: 55.0}


async def test_an_inbox_keeps_the_newest_notices_in_order(db):
    notices = [Notice(f"n{99 - n}", ANN, 1.0, "key", {}) for n in range(MAX_NOTICES + 2)]
    await db.all(*map(SaveNotice, notices[:5]))
    await db.all(*map(SaveNotice, notices[4:]))
    await db.do(DeleteNotices((notices[-1].id, "unknown")))
    assert (await db.query(ReadProfile(ANN))).notices == tuple(notices[2:-1])


async def test_an_exact_name_wins_then_a_case_a_former_name_and_a_bedrock_name(db):
    async def found(typed):
        return [each.player for each in await db.query(FindPlayer(typed))]

    await db.all(LoadProfile(BOB, "Star", 2.0), LoadProfile(ANN, "STAR", 1.0))
    await db.do(LoadProfile(CAT, ".Star", 2.5))
    assert (await found("STAR"), await found("sTaR")) == ([ANN], [BOB, ANN])
    await db.do(LoadProfile(BOB, ".Bed_Rock", 3.0))
    assert await found("Star") == [BOB]  # He had it after her.
    await db.do(LoadProfile(ANN, "Annika", 4.0))
    assert await found("Star") == [BOB]
    for typed in "bed_rock", BOB.upper(), BOB.replace("-", ""):
        assert await db.query(FindPlayer(typed)) == (Identity(BOB, ".Bed_Rock"),)
    assert await found("sta") == await found("") == []


async def test_a_search_takes_its_prefix_literally(db):
    names = ["a_b", "A_c", "axb", "a%", "b"]
    await db.all(*(LoadProfile(uuid(n), name, 0.0) for n, name in enumerate(names)))
    assert [p.name for p in await db.query(SearchPlayers("A_", 0, 10))] == ["a_b", "A_c"]
    assert [p.name for p in await db.query(SearchPlayers("", 3, 10))] == ["axb", "b"]


async def test_text_that_a_database_refuses_does_not_fail_the_batch(db):
    await db.do(LoadProfile(ANN, "\\u0000", 0.0))
    assert await db.query(FindPlayer(ANN)) == (Identity(ANN, "\\u0000"),)
    await db.do(LoadProfile(ANN, "a\0'; --$1", 0.0))
    assert await db.query(FindPlayer("a\0'; --$1")) == (Identity(ANN, "a\ufffd'; --$1"),)
    assert await db.query(FindPlayer("\ud800")) == ()


async def test_the_audit_log_keeps_each_key_once(db):
    ban = SaveAudit("a", 1.0, "console", "ban", ANN, {"why": "boosting"})
    await db.all(ban, ban, SaveAudit("b", 1.0, "web", "lock", None, {}))
    await db.do(ban)
    assert [entry.action for entry in await db.query(ReadAudit(0, 10))] == ["lock", "ban"]
    assert await db.query(ReadAudit(0, 10, ANN)) == (
        AuditEntry(1.0, "console", "ban", ANN, {"why": "boosting"}),
    )


async def everything(db):
    async def dump(session):
        return repr([await session.rows(table.row, table.select) for table in TABLES])

    store = db.store
    return store.read(dump) if isinstance(store, SyncStore) else await store.database.read(dump)


async def test_erasing_leaves_no_trace_and_keeps_the_books(db):
    match = claim("m", stake=50)
    await db.all(TransferCoins(f"shop:{ANN}", ANN, 60, 0.0), TransferCoins("b", BOB, 50, 0.0))
    await db.do(ReserveStakes(match))
    assert await db.do(ErasePlayer(ANN, 20.0)) is False
    await db.all(
        win(match, state="resolved"),
        void(claim("never", (CAT, ANN)), "cancelled"),
        NoteOpponents(((ANN, BOB),), 60.0, 0.0),
        SaveNotice(Notice("n1", ANN, 60.0, "key", {})),
        SaveNotice(
            Notice(f"m:resolved:{BOB}:0", BOB, 60.0, "key", {"opponents": "Annika, Annikas"})
        ),
        SaveAudit("a", 60.0, "player:Annika", "ban", ANN, {"name": "renamed"}),
        LoadProfile(ANN, "Renamed", 61.0),
    )
    assert await db.do(ErasePlayer(ANN, 70.0)) is True
    stored = (await everything(db)).lower().replace("annikas", "")
    assert [trace for trace in (ANN, "annika", "renamed") if trace in stored] == []
    assert (await db.query(ReadProfile(BOB))).notices[0].values == {"opponents": "?, Annikas"}
    [past] = await db.query(ReadHistory(BOB, 0, 10))
    assert (past.delta, past.coins) == (-16, -50)
    assert await db.query(ReadProfile(ANN)) == Profile()

    await db.do(win(await db.query(LoadMatch("m")), winner=1))
    board = await db.query(ReadLeaderboard(1, "sumo", 0, 10))
    assert [(row.name, row.rating) for row in board.rows] == [("Bobby", 1016)]
    assert (await db.query(ReadProfile(BOB))).coins == 100


async def test_locks_survive_a_boot_and_lift_together(db):
    await db.all(SaveLock("sumo", True), SaveLock("archer", True), SaveLock(None, True))
    await db.do(SaveLock("archer", False))
    assert (await db.boot(50.0)).shared == Shared(Season(1, 0.0), None, True, frozenset({"sumo"}))
    assert (await db.do(SaveLock(None, False))).shared == Shared(Season(1, 0.0))


async def test_a_rotation_waits_for_open_matches_and_happens_once(db):
    await db.all(win(claim("done")), SaveMatch(claim("open")))
    assert (await db.do(FinishRotation(1, 90.0, True))).season.number == 1
    assert (await db.do(BeginRotation(2, 90.0, 0.0, {}))).rotation is None
    await db.all(BeginRotation(1, 100.0, 0.0, {"sumo": 1000.0}), BeginRotation(1, 101.0, 1.0, {}))
    waiting = await db.do(FinishRotation(1, 110.0, False))
    assert waiting.rotation == Rotation(100.0, 0.0, {"sumo": 1000.0})
    for _ in range(2):
        assert await db.do(FinishRotation(1, 120.0, True)) == Shared(Season(2, 120.0))
    assert (await db.do(BeginRotation(1, 130.0, 0.0, {}))).rotation is None
    assert await db.query(ReadSeasons()) == (Season(2, 120.0), Season(1, 0.0, 120.0))

    late = (await db.do(win(claim("open")))).changes[0]
    assert (late.after, late.standing) == (1032, Standing(None, experience=2, wins=2, kills=2))
    assert (await db.query(ReadLeaderboard(1, "sumo", 0, 1))).rows[0].rating == 1032
    assert (await db.query(ReadLeaderboard(2, "sumo", 0, 1))).total == 0


async def test_a_rotation_keeps_part_of_each_named_kit(db, monkeypatch):
    monkeypatch.setattr(paging, "SHARE_ROWS", 2)
    kits = {"archer": 1400.0, "boxing": 900.0, "gone": 2000.0, "sumo": 1200.0}
    await db.all(
        *(SaveRating("k", p, kit, r, 1000.0, 0.0) for kit, r in kits.items() for p in (ANN, BOB)),
        BeginRotation(1, 5.0, 0.5, {"archer": 1000.0, "boxing": 1000.0, "sumo": 800.0}),
    )
    commits = [await db.do(FinishRotation(1, 6.0, False)) for _ in range(3)]
    assert [shared.season.number for shared in commits] == [1, 1, 2]
    standings = (await db.query(ReadProfile(BOB))).standings
    ratings = {kit: standing.rating for kit, standing in standings.items()}
    assert ratings == {"archer": 1200, "boxing": 950, "gone": None, "sumo": 1000}
    overall = (await db.query(ReadStats(ANN, 2)))[0]
    assert (overall.rating, overall.position) == (1050, None)
    assert (await db.query(ReadLeaderboard(2, None, 0, 9))).total == 0


async def test_an_erase_touches_nobody_elses_rows_and_no_placeholder_is_a_player(db):
    lock = SaveAudit("a", 1.0, "player:Sumoist", "lock", None, {"kit": "sumo"}, BOB)
    await db.all(LoadProfile(ANN, "Sumo", 0.0), LoadProfile(CAT, "Catrin", 0.0), lock)
    before = await db.query(ReadAudit(0, 9))
    assert await db.do(ErasePlayer(ANN, 2.0))
    assert await db.query(ReadAudit(0, 9)) == before
    assert await db.query(FindPlayer("erased-1")) == await db.query(FindPlayer("Sumo")) == ()
    assert await db.do(ErasePlayer(CAT, 3.0))


async def test_a_names_latest_holder_is_preferred(db):
    await db.all(LoadProfile(BOB, "Tobrik", 2.0), LoadProfile(ANN, "Tobrik", 1.0))
    for typed in "Tobrik", "TOBRIK":
        assert await db.query(FindPlayer(typed)) == (Identity(BOB, "Tobrik"),)
    await db.do(LoadProfile(BOB, "Bobby", 3.0))
    await db.do(LoadProfile(CAT, "Tobrik", 4.0))
    assert await db.query(FindPlayer("Tobrik")) == (Identity(CAT, "Tobrik"),)


async def test_a_search_lists_each_player_once_by_a_present_or_former_name(db):
    for at, (player, name) in enumerate(
        [(ANN, "Steve"), (ANN, "Steve9"), (ANN, "Hero"), (BOB, "Steve1"), (BOB, "Steve2")]
    ):
        await db.do(LoadProfile(player, name, float(at)))
    pages = [await db.query(SearchPlayers("steve", offset, 1)) for offset in range(3)]
    assert pages == [(Identity(ANN, "Hero"),), (Identity(BOB, "Steve2"),), ()]
    assert len(await db.query(SearchPlayers("", 0, 9))) == 2


@pytest.mark.parametrize("name", ["Zebulon", ".Zeb_ulon", "Zébulon"])
async def test_an_erased_name_leaves_everyones_keys_and_a_repeat_still_pays_nothing(db, name):
    audit = SaveAudit("a", 1.0, "cli", "coins", BOB, {"key": f"gift_from_{name}"})
    gift = TransferCoins(f"gift_from_{name}", BOB, 5, 1.0, audit)
    own = TransferCoins(f"refund{name.upper()}1", ANN, 40, 1.0)
    by_id = TransferCoins(f"shop:{ANN.replace('-', '')}", ANN, 1, 1.0)
    await db.all(LoadProfile(ANN, name, 0.0), gift, own, by_id)
    await db.do(LoadProfile(ANN, "Renamed", 2.0))
    await db.do(ErasePlayer(ANN, 3.0))
    stored = (await everything(db)).casefold()
    assert name.casefold() not in stored
    assert ANN.replace("-", "") not in stored
    assert [it.balance for it in await db.all(gift, own)] == [5, 0]


async def test_an_erased_player_gets_no_rating_until_they_return(db):
    rating = SaveRating("k", ANN, "sumo", 1500.0, 1000.0, 1.0)
    await db.do(rating)
    assert await db.query(FindPlayer(ANN)) == (Identity(ANN, ANN),)
    await db.do(ErasePlayer(ANN, 2.0))
    assert (await db.do(rating)).after is None
    assert ANN not in await everything(db)
    await db.do(LoadProfile(ANN, "Annika", 3.0))
    assert (await db.do(rating)).after == 1500


async def test_an_erased_name_leaves_the_files_once_a_long_read_has_ended(
    tmp_path, daemons, monkeypatch
):
    monkeypatch.setattr(sqlite, "POLL_SECONDS", 0.001)
    db = await daemons(path := tmp_path / "kitqueue.db")
    await db.do(LoadProfile(ANN, "Zebulon", 1.0))

    def is_on_disk():
        return any(b"zebulon" in file.read_bytes() for file in (path, Path(f"{path}-wal")))

    async with connected(str(path), "write") as command:

        async def erase_while_reading(session):
            await session.rows(tuple[int], "SELECT count(*) FROM players")
            await db.do(ErasePlayer(ANN, 2.0))

        await command.read(erase_while_reading)
        assert is_on_disk()
        await command.write(lambda it: it.execute("INSERT INTO locks VALUES ('sumo')"))
        await anext(db.store.changes())
        assert not is_on_disk()
