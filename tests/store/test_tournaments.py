"""Tournaments and ladders in the store, and what an upgrade learns from older matches."""

import sqlite3
from contextlib import closing

from msgspec.structs import replace

from daemon.core.features.queue.requests import RememberLadders
from daemon.core.features.tournament.requests import (
    ERASED,
    Bout,
    DecideBout,
    ReadTournament,
    ReadTournaments,
    SaveBouts,
    SaveTeam,
    SaveTournament,
    TournamentRecord,
)
from daemon.core.model.records import Identity
from daemon.core.model.storage import ErasePlayer, LoadMatch, LoadProfile
from tests.store.freeze import FIXTURES
from tests.store.records import ANN, BOB, CAT

CUP = TournamentRecord("b", "b", "sumo", "sumo", "Sumo", 1, 10.0, 130.0)


async def test_a_tournament_is_read_back_with_todays_names_and_its_decided_bouts(db):
    await db.all(LoadProfile(ANN, "Ann", 1.0), LoadProfile(BOB, "Bob", 1.0))
    running = replace(CUP, state="running", seeds=(2, 1))
    teams = [SaveTeam("b", team, (player,)) for team, player in enumerate((ANN, BOB, CAT), 1)]
    await db.all(*teams, SaveTeam("b", 3, ()), SaveTournament(running))
    await db.all(SaveBouts("b", (Bout(1, "final"),)), DecideBout("final", 1))
    await db.all(DecideBout("final", 0), LoadProfile(ANN, "Anna", 2.0), ErasePlayer(BOB, 3.0))
    stored = await db.do(ReadTournament())
    assert stored.record == running
    assert stored.teams == {1: (Identity(ANN, "Anna"),), 2: (ERASED,)}
    assert stored.bouts == (Bout(1, "final", 1),)


async def test_the_tournament_under_way_is_the_latest_even_after_the_clock_was_set_back(db):
    await db.all(SaveTournament(replace(CUP, state="cancelled", ended_at=20.0)))
    await db.all(SaveTournament(replace(CUP, id="a")))
    assert [each.id for each in await db.do(ReadTournaments(0, 5))] == ["a", "b"]
    assert (await db.do(ReadTournament())).record.id == "a"


async def test_the_first_type_to_take_a_kits_key_keeps_it(db):
    await db.do(RememberLadders({"sumo": "ranked"}))
    ladders = await db.do(RememberLadders({"sumo": "premium", "boxing": "premium"}))
    assert ladders == (await db.boot()).ladders == {"boxing": "premium", "sumo": "ranked"}


async def test_an_upgrade_learns_the_ladders_and_which_matches_were_challenges(tmp_path, daemons):
    path = tmp_path / "kitqueue.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript((FIXTURES / "v2" / "database.sql").read_text(encoding="utf-8"))
        flag = """replace(record, '"challenge":false', '"challenge":true')"""
        connection.execute(f"UPDATE matches SET record = {flag} WHERE id = 'first'")
    db = await daemons(path, boot=False)
    assert (await db.boot()).ladders == {"sumo": "ranked"}
    matches = await db.all(LoadMatch("first"), LoadMatch("second"))
    assert [match.origin for match in matches] == ["challenge", "queue"]
