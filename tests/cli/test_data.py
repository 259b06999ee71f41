"""The commands that open the store themselves."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
from typer.testing import CliRunner

from daemon.cli.main import build_app
from daemon.core.features.rewards.requests import Grant, GrantRewards, Recipient, TakeRewards
from daemon.core.model.storage import Request
from daemon.errors import KitqueueError
from daemon.store import SyncStore
from tests.store.records import ANN, claim, win


@pytest.fixture
def kitqueue(tmp_path, monkeypatch):
    """Runs a command in a folder other than the config's."""
    monkeypatch.chdir(tmp_path)
    for network in "old", "new":
        (tmp_path / network).mkdir()
        (tmp_path / network / "config.yml").write_text("elo: {k-factor: 20}\n")

    def run(line, network="old"):
        arguments = [*line.split(), "--config", f"{network}/config.yml"]
        result = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in line else result.stdout

    return run


def test_ratings_come_in_and_the_network_moves_on(kitqueue, tmp_path):
    (tmp_path / "in.csv").write_text(f"uuid,name,kit,rating\n{ANN},[bold]Ann,[pot],1200\n")
    assert "Would add 1" in kitqueue("import in.csv --kit [pot]=sumo --dry-run")
    assert "[pot]" in kitqueue("import in.csv --kit [pot]=sumo --offset -50")
    assert f"{ANN},[bold]Ann,sumo,1150,0" in kitqueue("export")
    assert kitqueue("audit log --json")["items"][0]["detail"]["added"] == "1"
    assert "Nothing yet" in kitqueue("audit log --player [BOLD]ann")

    kitqueue("export all.jsonl")
    assert "Restored" in kitqueue("import all.jsonl", "new")
    assert "already holds exactly" in kitqueue("import all.jsonl", "new")
    saved = kitqueue("backup --json", "new")["file"]
    assert saved.startswith(str(tmp_path / "new" / "backups"))
    assert "Every row is the same" in kitqueue("store copy moved.db")
    assert kitqueue(f"store copy moved.db --from {saved} --json")["already_there"]


def test_an_import_says_what_it_assumed_and_left_behind(kitqueue, tmp_path):
    player = {"_id": 1, "uuid": ANN, "kitData": {"Sumo": {"ELO": 1040}}}
    (tmp_path / "mongo.jsonl").write_text(json.dumps(player))
    assert "taken to start at its default of 0" in kitqueue("import mongo.jsonl --dry-run")
    assert "Not imported: win streaks" in kitqueue("import mongo.jsonl --start 1000")
    assert "sumo,1040," in kitqueue("export")


def test_an_import_does_not_start_a_second_database_after_a_slip(kitqueue, tmp_path):
    (tmp_path / "in.csv").write_text(f"uuid,kit,rating\n{ANN},sumo,1200\n")
    kitqueue("import in.csv")
    (tmp_path / "old" / "config.yml").write_text("store: {url: data/kitqeue.db}\n")
    with pytest.raises(KitqueueError, match=r"data/kitqueue\.db"):
        kitqueue("import in.csv")
    assert not (tmp_path / "old" / "data" / "kitqeue.db").exists()


@pytest.mark.parametrize("line", ["export out.csv", "export out.jsonl", "store copy out.db"])
def test_a_missing_table_is_named(kitqueue, tmp_path, line):
    SyncStore(path := tmp_path / "old" / "data" / "kitqueue.db").close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("DROP TABLE players")
    with pytest.raises(KitqueueError, match="The table players does not match"):
        kitqueue(line)
    assert not list(tmp_path.glob("out.*"))


def test_played_matches_are_audited_and_backtested(kitqueue, tmp_path):
    now = time.time() - 1000
    with SyncStore(tmp_path / "old" / "data" / "kitqueue.db") as store:
        store.boot(0.0)
        store.apply([Request(n, win(claim(f"m{n}", at=now + n), at=now + n + 4)) for n in range(8)])
    assert "Annika" in kitqueue("audit boosting")
    assert kitqueue("audit boosting --min-matches 9 --json")["items"] == []
    result = kitqueue("backtest --k 20 --k 50 --json")
    assert result["brier"] == result["candidates"][0]["brier"] > result["best"]["brier"]
    assert "as configured" in kitqueue("backtest --kit Sumo")
    (tmp_path / "games.csv").write_text("x,y,won\nA,B,1\n")
    assert (
        kitqueue("backtest games.csv --columns x,y,won --json")["configured"]["top_rating"] == 1010
    )


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("backup old/data/kitqueue.db --force", "the database itself"),
        ("backup old/config.yml", "add --force"),
        ("export out.xlsx", "give --format"),
        ("export out.csv --season 5", "no season 5"),
        ("export old/config.yml/out.csv", "Cannot create"),
        ("import missing.csv", "Cannot read missing.csv"),
        ("import old/data", "not a folder that import knows"),
        ("import old/data/kitqueue.db", "store copy"),
        ("import x.csv --kit sumo", "OLD=NEW"),
        ("import x.csv --kit a=b", "none of your kits"),
        ("import x.csv --offset nan", "--offset takes"),
        ("store copy mysql://db/x", "not mysql://"),
        ("audit log --player Nobody", "No player"),
        ("backtest --kit chess", "no kit"),
        ("backtest --k 0", "--k takes"),
    ],
)
def test_a_mistake_gets_a_sentence_and_leaves_no_file(kitqueue, tmp_path, line, sentence):
    SyncStore(tmp_path / "old" / "data" / "kitqueue.db").close()
    with pytest.raises(KitqueueError, match=sentence):
        kitqueue(line)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "old"]


def test_a_restored_backup_knows_the_reward_commands_that_ran_since(kitqueue, tmp_path):
    prize = {"prize": "first", "board": "sumo", "title": "Sumo", "place": 1}
    won = Grant(source="season", occasion="1", player=ANN, commands=("crown",), **prize)
    grant = Request(1, GrantRewards((won,), 5.0))

    def commands_for(store, server):
        store.boot(1.0)
        take = Request(2, TakeRewards((Recipient(ANN, server),), 6.0))
        return store.apply([grant, take])[1].value.orders

    with SyncStore(tmp_path / "old/data/kitqueue.db") as store:
        store.boot(1.0)
    kitqueue("backup night.db")
    with SyncStore(tmp_path / "old/data/kitqueue.db") as store:
        assert len(commands_for(store, "switched-off")) == 1
    kitqueue("store copy restored.db --from night.db")
    with SyncStore(tmp_path / "restored.db") as store:
        assert commands_for(store, "another") == ()


def test_a_backup_is_restored_though_the_present_database_is_damaged(kitqueue, tmp_path):
    with SyncStore(tmp_path / "old/data/kitqueue.db") as store:
        store.boot(1.0)
    kitqueue("backup night.db")
    with SyncStore(tmp_path / "old/data/kitqueue.db") as store:
        store.write(lambda db: db.execute("DROP TABLE rewards"))
    words = "store copy restored.db --from night.db --config old/config.yml"
    result = CliRunner().invoke(build_app(), words, catch_exceptions=False)
    assert (result.exit_code, "start every server that runs rewards" in result.stderr) == (0, True)
    with SyncStore(tmp_path / "restored.db") as store:
        assert store.verify() == ()
