import json
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from daemon.config import settings_from
from daemon.core.features.season.requests import BeginRotation, FinishRotation
from daemon.core.model.records import Standing
from daemon.core.model.storage import ErasePlayer, FindPlayer, ReadStats
from daemon.errors import KitqueueError
from daemon.store import open_reader
from daemon.store.reads import ReadAudit, ReadProfile, Verify
from daemon.store.transfer import importing, newcomers
from daemon.store.transfer.kit_map import Choices
from tests.store.records import ANN, BOB, CAT, claim, win

SETTINGS = settings_from({})


imported = partial(Standing, seeded=True)


def run(url, path, progress=lambda *_: None, **choices):
    return importing.import_ratings(str(url), path, SETTINGS, Choices(**choices), progress)


@pytest.fixture
def target(tmp_path_factory):
    return tmp_path_factory.mktemp("target") / "kitqueue.db"


async def standings(url, player):
    async with await open_reader(str(url)) as reader:
        assert await reader.query(Verify()) == ()
        known = await reader.query(FindPlayer(player))
        return known[0].name if known else None, (await reader.query(ReadProfile(player))).standings


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


async def test_strikepractice(tmp_path, target):
    (tmp_path / "sqlite").mkdir()
    with closing(sqlite3.connect(tmp_path / "sqlite" / "database.db")) as source:
        source.executescript(f"""
            CREATE TABLE stats (uuid, username, kills, deaths, global_elo,
                elo_nodebuffelo INT DEFAULT 1000, elo_Sumo INT DEFAULT '1200');
            INSERT INTO stats VALUES ('{ANN}', 'Annika', 9, 2, 1150, 1100, 1250),
                ('{BOB}', 'Bobby', 0, 0, 1100, 1000, 1200);
            CREATE TABLE fights (id, started BIGINT, kit);
            INSERT INTO fights VALUES (1, 1700000000001, 'nodebuffelo');
            CREATE TABLE fight_players (uuid, fight VARCHAR(20), is_winner);
            INSERT INTO fight_players VALUES ('{ANN}', '1700000000001', 1);""")
    assert (await run(target, tmp_path)).source == "StrikePractice"
    assert await standings(target, ANN) == (
        "Annika",
        {"nodebuff": imported(1100, experience=1, wins=1), "sumo": imported(1050)},
    )
    assert await standings(target, BOB) == (None, {})


async def test_duels(tmp_path, target):
    users = {ANN: {"-": 1300, "Pot": 1500, "Sumo": 1400}, BOB: None}
    for player, rating in users.items():
        user = {"uuid": player, "name": "Annika", "wins": 3, "losses": 1, "rating": rating}
        write(tmp_path / "users" / f"{player}.json", json.dumps(user))
    report = await run(target, tmp_path, kits={"pot": "NoDebuff"})
    assert [(m.source, m.kit, m.offset) for m in report.kits] == [
        ("-", None, 0),
        ("Pot", "nodebuff", -400),
    ]
    assert await standings(target, ANN) == ("Annika", {"nodebuff": imported(1100)})
    await run(target, tmp_path, kits={"pot": "", "-": "boxing"}, offset=0)
    assert (await standings(target, ANN))[1]["boxing"] == imported(1300)


async def test_neptune_is_read_with_its_wal_and_left_as_it_was(tmp_path, target):
    played = {"ELO": 64, "WINS": 3, "LOSSES": 1, "KILLS": 5, "DEATHS": 2, "kit": ""}
    kit_data = {"Bridge": played, "Sumo": {"ELO": 0, "WINS": 0}, "lastPlayedKit": "Bridge"}
    with closing(sqlite3.connect(tmp_path / "neptune.db", isolation_level=None)) as source:
        source.execute("PRAGMA journal_mode = WAL")
        source.execute("CREATE TABLE playerData (uuid, data)")
        data = json.dumps({"username": "Annika", "kitData": kit_data})
        source.execute("INSERT INTO playerData VALUES (?, ?)", (ANN, data))
        before = {file: file.read_bytes() for file in tmp_path.iterdir()}
        assert len(before) == 3
        await run(target, tmp_path / "neptune.db")
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert await standings(target, ANN) == (
        "Annika",
        {"bridge": imported(1064, experience=12, wins=3, losses=1, kills=5, deaths=2)},
    )


async def test_zonepractice_takes_names_from_the_servers_cache(tmp_path, target):
    write(tmp_path / "usercache.json", json.dumps([{"name": "Annika", "uuid": ANN}]))
    plugin = tmp_path / "plugins" / "ZonePracticePro"
    ladders = """
    sumo: {ranked: {elo: 1130, wins: 9, losses: 2}, global: {kills: 12, deaths: 4}}
    no: {ranked: {elo: 990, wins: 0, losses: 1}}
    boxing: {ranked: {elo: 0}, global: {kills: 3}}
    archer: {unranked: {wins: 4}}"""
    write(plugin / "profiles" / f"{ANN}.yml", f"stats:\n  ladder-stats:{ladders}")
    write(plugin / "profiles" / f"{BOB}.yml", "")
    await run(target, plugin, kits={"no": "nodebuff"})
    assert await standings(target, ANN) == (
        "Annika",
        {
            "sumo": imported(1130, experience=11, wins=9, losses=2, kills=12, deaths=4),
            "nodebuff": imported(990, experience=1, losses=1),
        },
    )


async def test_strikepractices_table_as_csv(tmp_path, target):
    text = f"uuid,username,kills,global_elo,elo_sumoelo,elo_gone\n{ANN},Annika,4,1100,1200,1000\n"
    await run(target, write(tmp_path / "stats.csv", text))
    assert await standings(target, ANN) == ("Annika", {"sumo": imported(1200)})


CLEAN = f"uuid,name,kit,rating,wins\n{ANN},Zoë,sumo,1234.5,1200\n{BOB},Bobby,sumo,1016,\n"
SPREADSHEETS = {
    "clean": CLEAN.encode(),
    "excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "german": (
        f"sep=;\nRatings 2026;;\n;;\nUUID;Name;Kit;Elo;Wins;;\n"
        f"{ANN};Zoë;Sumo;1.234,5;1.200;;\n;;;;\n{BOB};Bobby;SUMO;1.016;-\n"
    ).encode(),
    "formatted": (
        "Kit, Player UUID, Rating, Username, Wins\n"
        f'sumo, {ANN.upper()}, "1,234.50", Zoë\xa0, "1,200"\n'
        f'sumo, ="{BOB.replace("-", "")}", "1,016", \'Bobby, 0.0'
    ).encode(),
    "typed": CLEAN.replace("ë", "e\u0308").replace("sumo,1016", "ｓｕｍｏ,１０１６").encode(),
    "joined": (CLEAN + CLEAN).encode(),
}


@pytest.mark.parametrize("saved_as", SPREADSHEETS)
async def test_csv_reads_alike_however_it_was_saved(tmp_path, target, saved_as):
    (tmp_path / "in.csv").write_bytes(SPREADSHEETS[saved_as])
    await run(target, tmp_path / "in.csv")
    assert await standings(target, ANN) == (
        "Zoë",
        {"sumo": imported(1234.5, experience=1200, wins=1200)},
    )
    assert await standings(target, BOB) == ("Bobby", {"sumo": imported(1016)})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Steve,Steve,sumo,1000,1", '"Steve" is not a UUID'),
        (f"{CAT},C,sumo,high,1", 'rating: "high" is not a number'),
        (f"{CAT},C,sumo,nan,1", "is not a number"),
        (f"{CAT},C,sumo,1e9,1", "is beyond"),
        (f"{CAT},C,sumo,,", "the rating is missing"),
        (f"{CAT},C,sumo,n/a,3", "the rating is missing"),
        (f"{CAT},C,sumo,1000,-1", 'wins: "-1" is not a whole number'),
        (f"{CAT},C,sumo,1000,5,1", "6 cells under 5 titles"),
        (f"{CAT},C,,1000,1", "the kit is missing"),
        (f"{CAT},\x1b[2J,sumo,1000,1", r'"\x1b[2J" is not a player'),
        (f"{CAT},C,smuo,1000,1", 'no kit "smuo". Add --kit "smuo=sumo"'),
        (f"{BOB},Bobby,Sumo,900,", "already has other figures for sumo"),
    ],
)
async def test_a_bad_row_is_named_and_nothing_is_stored(tmp_path, target, row, cause):
    with pytest.raises(KitqueueError) as failure:
        await run(target, write(tmp_path / "in.csv", f"{CLEAN}{row}\n"))
    assert str(failure.value).startswith(f"{tmp_path / 'in.csv'}, line 4: ")
    assert cause in str(failure.value)
    assert not target.exists()


@pytest.mark.parametrize(
    ("name", "text", "sentence"),
    [
        ("in.csv", f"uuid;kit;rating\n{ANN};sumo;1.016", "a whole number or a fraction"),
        ("in.csv", "name,elo\nSteve,1000", "needs a row of titles"),
        ("in.csv", "uuid,kit,rating,rating", "two columns are called rating"),
        ("in.csv", "uuid,kit,rating\n" + "x,y,z\n" * 30, "and 10 more"),
        ("in.csv", "uuid,kit,rating", "no player who has played"),
        ("in.csv", f'uuid,kit,elo,note\n{ANN},sumo,9,"a\n{BOB},sumo,8,b', "closing quote"),
        ("in.sql", "-- MySQL dump 10.13\n", "mysql --batch"),
        ("in.json", '{"_id": 1, "uuid": "x"}', "document 1: it has no kitData"),
        ("in.json", '{"_id": 1, "kitData": {}}\n{"_id', "not JSON .*line 2"),
        ("in.xlsx", "PK\x03\x04", "Save the sheet as CSV"),
        ("in.db", "SQLite format 3\0" + "x" * 200, "Cannot read"),
        (f"{ANN}.json", '{"rating": {"sumo": 1', "not JSON"),
        (f"{ANN}.json", '{"rating": [1]}', "rating should hold keys"),
        (f"{ANN}.json", '{"rating": {"sumo": true}}', "is not a number"),
        (f"{ANN}.json", '{"rating": {"sumo": NaN}}', "is beyond"),
        (f"{ANN}.json", '{"rating": {"sumo": 1, "sumo": 2}}', "there twice"),
        (f"{ANN}.yml", "stats: [", "not YAML"),
    ],
)
async def test_a_bad_file_gets_a_sentence(tmp_path, target, name, text, sentence):
    with pytest.raises(KitqueueError, match=sentence):
        await run(target, write(tmp_path / name, text))


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16-le", 1)])
async def test_an_encoding_that_no_mark_declares_is_refused(tmp_path, target, encoding, line):
    (tmp_path / "in.csv").write_bytes(CLEAN.replace("ë", "é" * (line - 1)).encode(encoding))
    with pytest.raises(KitqueueError, match=rf"in\.csv:{line}: .* Save the file as UTF-8"):
        await run(target, tmp_path / "in.csv")


async def test_a_dry_run_creates_nothing(tmp_path, target):
    report = await run(target, write(tmp_path / "in.csv", CLEAN), dry_run=True)
    assert (report.added, list(target.parent.iterdir())) == (2, [])


async def test_a_repeat_changes_nothing_even_after_play_and_a_rotation(tmp_path, url, daemons):
    db, path = await daemons(url), write(tmp_path / "in.csv", CLEAN)
    assert (await run(url, path, dry_run=True)).added == (await run(url, path)).added == 2
    await db.do(win(claim("m")))
    assert (await run(url, path)).kept == 2
    assert (await standings(url, ANN))[1]["sumo"].rating == 1250.5
    await db.do(BeginRotation(1, 70.0, 0.0, {}))
    with pytest.raises(KitqueueError, match="rotating"):
        await run(url, path)
    await db.do(FinishRotation(1, 80.0, False))
    assert (await run(url, path)).kept == 2
    assert (await standings(url, ANN))[1]["sumo"] == Standing(
        None, experience=1201, wins=1201, kills=1
    )
    assert len(await db.query(ReadAudit(0, 9))) == 1


async def test_overwriting_corrects_ratings_without_doubling_counts(tmp_path, target):
    path = write(tmp_path / "in.csv", CLEAN)
    await run(target, path)
    reports = [await run(target, path, offset=-100, overwrite=True) for _ in range(2)]
    assert [(report.replaced, report.kept) for report in reports] == [(2, 0), (0, 2)]
    assert (await standings(target, ANN))[1]["sumo"] == imported(1134.5, experience=1200, wins=1200)


async def test_an_import_that_is_interrupted_stores_nothing(tmp_path, url, monkeypatch):
    def fail_halfway(step, done, _total):
        if step == "Importing" and done:
            raise RuntimeError("interrupted")

    monkeypatch.setattr(newcomers, "_PLAYERS_AT_ONCE", 1)
    with pytest.raises(RuntimeError):
        await run(url, write(Path(tmp_path, "in.csv"), CLEAN), fail_halfway)
    assert await standings(url, ANN) == (None, {})


LADDER_STATS = (
    "id\tusername\tuuid\tladder\tunrankedWins\trankedWins\trankedLosses\telo\trank\tkills\n"
    f"1\tAnnika\t{ANN}\tSumo\t3\t4\t1\t550\tNULL\t6\n"
    f"2\tAnnika\t{ANN}\tBoxing\t9\t0\t0\t500\tNULL\t9\n"
    f"3\tAnnika\t{ANN}\tBridge\t0\t0\t0\t0\tNULL\t0\n"
)
NEPTUNE_PLAYER = {
    "_id": {"$oid": "0" * 24},
    "uuid": ANN,
    "username": "Annika",
    "kitData": {"Sumo": {"ELO": {"$numberInt": "550"}}, "Boxing": {"ELO": 500}},
}
NEPTUNE_CONFIG = "settings.yml", "STARTING_ELO: 500"
ZONEPRACTICE_CONFIG = "config.yml", "QUEUE: {RANKED: {DEFAULT-ELO: 500}}"


@pytest.mark.parametrize(
    ("config", "name", "text"),
    [
        (
            ("config.yml", "rating:\n  default-rating: 500"),
            f"users/{ANN}.json",
            '{"rating": {"sumo": 550, "boxing": 500}}',
        ),
        (
            ZONEPRACTICE_CONFIG,
            f"profiles/{ANN}.yml",
            "stats: {ladder-stats: {sumo: {ranked: {elo: 550}}, boxing: {ranked: {elo: 500}}}}",
        ),
        (ZONEPRACTICE_CONFIG, "ladder_stats.tsv", LADDER_STATS),
        (NEPTUNE_CONFIG, "players.json", f"{json.dumps(NEPTUNE_PLAYER)}\n" * 2),
        (NEPTUNE_CONFIG, "players.json", json.dumps([NEPTUNE_PLAYER] * 2, indent=2)),
    ],
    ids=["Duels", "ZonePractice", "its MySQL table", "mongoexport", "mongoexport --jsonArray"],
)
async def test_a_plugins_start_comes_from_its_own_config(tmp_path, target, config, name, text):
    source = write(tmp_path / name, text)
    guessed = await run(target, source, dry_run=True)
    assert "give --start" in " ".join(guessed.notes)
    given = await run(target, source, dry_run=True, start=500)

    write(tmp_path / config[0], config[1])
    report = await run(target, source)
    assert report.kits == given.kits
    assert "starts at 500" in " ".join(report.notes)
    assert "left out as still at the start" in " ".join(report.notes)
    stored = (await standings(target, ANN))[1]
    assert {kit: standing.rating for kit, standing in stored.items()} == {"sumo": 1050}


async def test_neptunes_database_starts_where_its_settings_say(tmp_path, target):
    with closing(sqlite3.connect(tmp_path / "neptune.db", isolation_level=None)) as source:
        source.execute("CREATE TABLE playerData (uuid, data)")
        source.execute("INSERT INTO playerData VALUES (?, ?)", (ANN, json.dumps(NEPTUNE_PLAYER)))
    write(tmp_path / "settings.yml", "STARTING_ELO: high")
    with pytest.raises(KitqueueError, match=r"settings\.yml.*--start"):
        await run(target, tmp_path)
    write(tmp_path / "settings.yml", "STARTING_ELO: 500")
    await run(target, tmp_path)
    assert (await standings(target, ANN))[1] == {"sumo": imported(1050)}


async def test_ranked_counts_are_read_and_every_other_column_is_named(tmp_path, target):
    report = await run(target, write(tmp_path / "ladder_stats.tsv", LADDER_STATS), start=500)
    assert "Columns not imported: id, rank." in report.notes
    sumo = imported(1050, experience=5, wins=4, losses=1, kills=6)
    assert (await standings(target, ANN))[1] == {"sumo": sumo}


async def test_ratings_bound_for_an_unrated_kit_get_a_warning(tmp_path, target):
    settings = settings_from({"kits": {"sumo": {"rated": False}}})
    path = write(tmp_path / "in.csv", CLEAN)
    [note] = (await importing.import_ratings(str(target), path, settings, Choices())).notes
    assert note.startswith("Your kit sumo is not rated")
    assert (await run(target, path)).notes == []


async def imported_wins(url, player):
    async with await open_reader(str(url)) as reader:
        return (await reader.query(ReadProfile(player))).imported_wins


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (f"{ANN}.json", '{"name": "Annika", "wins": 58, "rating": {"sumo": 1520}}'),
        (f"{ANN}.json", '{"name": "Annika", "wins": 58, "rating": {}}'),
        (
            f"{ANN}.yml",
            "stats: {ladder-stats: {sumo: {unranked: {wins: 50}}, x: {unranked: {wins: 8}}}}",
        ),
        ("stats.csv", f"uuid,kills,elo_sumo\n{ANN},58,1100\n"),
        ("ladders.csv", f"uuid,ladder,elo,rankedWins,unrankedWins\n{ANN},sumo,1100,1,58\n"),
    ],
)
async def test_wins_that_belong_to_no_rating_are_kept_once(tmp_path, url, file, text):
    source = write(tmp_path / "plugin" / "users" / file, text)
    for _ in range(2):
        await run(url, source)
        assert await imported_wins(url, ANN) == 58


async def test_an_import_does_not_bring_an_erased_player_back(tmp_path, url, daemons):
    source = write(
        tmp_path / "old.csv",
        f"uuid,name,kit,rating\n{ANN},Annika,sumo,1200\n{BOB},Bobby,sumo,900\n",
    )
    await run(url, source)
    db = await daemons(url)
    await db.do(ErasePlayer(ANN, 1.0))
    report = await run(url, source, overwrite=True)
    assert report.notes == ["Players left out as they were erased here: 1."]
    assert await standings(url, ANN) == (None, {})


async def test_an_import_before_the_first_start_follows_the_configs_rules(tmp_path, url):
    await run(url, write(tmp_path / "old.csv", f"uuid,kit,rating\n{ANN},sumo,1600\n"))
    rated = sum(kit.rated for kit in SETTINGS.config.kits.values())
    async with await open_reader(url) as reader:
        overall, _ = await reader.query(ReadStats(ANN, 1))
    assert overall.rating == pytest.approx(1000 + 600 / rated)


def with_types(*types):
    offered = {"ranked": {}, "cup": {}, "casual": {"rated": False}, "fun": {"rated": False}}
    return settings_from({"queue-types": offered, "kits": {"sumo": {"types": list(types)}}})


async def test_a_kit_lands_on_its_first_ladder_after_its_types_are_reordered(
    tmp_path, url, daemons
):
    for player, types in (ANN, ("ranked", "cup")), (BOB, ("cup", "ranked")):
        path = write(tmp_path / "old.csv", f"uuid,kit,rating\n{player},sumo:ranked,1200\n")
        await importing.import_ratings(url, path, with_types(*types), Choices())
        assert list((await standings(url, player))[1]) == ["sumo"]
    assert (await (await daemons(url, boot=False)).boot()).ladders == {"sumo": "ranked"}


async def test_a_kit_with_no_rated_type_lands_on_its_first(tmp_path, url):
    path = write(tmp_path / "old.csv", f"uuid,kit,rating\n{ANN},Sumo,1200\n")
    await importing.import_ratings(url, path, with_types("fun", "casual"), Choices())
    assert list((await standings(url, ANN))[1]) == ["sumo:fun"]


@pytest.mark.parametrize(
    ("season", "effect"),
    [
        ({"keep": 0}, "season.keep: 0 then resets these ratings."),
        ({"keep": 0.25}, "season.keep: 0.25 then moves these ratings toward the start."),
        ({"keep": 1}, None),
        ({"rotate-at": "2001-02-01 00:30"}, None),
    ],
)
async def test_the_report_warns_of_a_scheduled_reset(tmp_path, target, season, effect):
    planned = {"rotate-at": "2099-02-01 00:30", "time-zone": "Asia/Tokyo"}
    settings = settings_from({"season": planned | season})
    source = write(tmp_path / "ratings.csv", f"uuid,kit,rating\n{ANN},sumo,1100")
    report = await importing.import_ratings(str(target), source, settings, Choices(dry_run=True))
    assert report.notes == ([f"The season ends on 2099-02-01, and {effect}"] if effect else [])
