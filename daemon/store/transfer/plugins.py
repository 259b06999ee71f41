"""Reads the files of four practice plugins."""

import json
import re
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from daemon.config.problems import quoted
from daemon.config.text_files import decode
from daemon.errors import KitqueueError
from daemon.store.transfer.found import Found, count, player_id, player_name, rating, section
from daemon.store.transfer.problems import Problems, read_bytes, reading
from daemon.store.transfer.starts import STRIKEPRACTICE

DUELS_NO_KIT = "-"

_COPY_TRIES = 3
_BETWEEN_DOCUMENTS = re.compile(r"[\s,\[\]]*")
# The base loaders keep every value as text, so a kit called `no` or `1.8` keeps its name.
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@contextmanager
def private_copy(path: Path) -> Iterator[sqlite3.Connection]:
    """Opens a copy, since even reading a database in WAL mode writes files beside it."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "source.db")
        with reading(path):
            _copy_at_rest(path.resolve(), copy)
        try:
            with closing(sqlite3.connect(copy)) as connection:
                # A bad byte in a name then fails its row, and one in an unread column does not.
                connection.text_factory = lambda raw: raw.decode(errors="surrogateescape")
                yield connection
        except sqlite3.DatabaseError as error:
            raise KitqueueError(f"Cannot read {path}: {error}.") from error


def _copy_at_rest(path: Path, copy: Path) -> None:
    def parts() -> dict[str, tuple[int, int]]:
        files = {suffix: Path(f"{path}{suffix}") for suffix in ("", "-wal", "-journal")}
        stats = {suffix: file.stat() for suffix, file in files.items() if file.exists()}
        return {suffix: (stat.st_size, stat.st_mtime_ns) for suffix, stat in stats.items()}

    for _ in range(_COPY_TRIES):
        for stale in copy.parent.iterdir():
            stale.unlink()
        before = parts()
        for suffix in before:
            shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        if parts() == before:
            return
    raise KitqueueError(f"{path} keeps changing. Stop its game server, then import it.")


def strikepractice_columns(
    db: sqlite3.Connection, start: float | None
) -> tuple[dict[str, float], list[str]]:
    """Returns each rating column with its start, and the columns that are not read."""
    columns = dict(db.execute("SELECT lower(name), dflt_value FROM pragma_table_info('stats')"))
    starts = {
        name: _default(text) if start is None else start
        for name, text in columns.items()
        if name.startswith("elo_")
    }
    return starts, [name for name in columns if name not in (*starts, "uuid", "username")]


def read_strikepractice(
    db: sqlite3.Connection, path: Path, starts: dict[str, float], problems: Problems
) -> Iterator[Found]:
    """StrikePractice keeps wins only if it saved fights. Otherwise a kill stands for a win."""
    records, rows = _strikepractice_records(db), db.execute("SELECT * FROM stats")
    columns = [column[0].lower() for column in rows.description]
    wins_elsewhere: Counter[str] = Counter()
    for (player, kit), (wins, _) in records.items():
        wins_elsewhere[player] += 0 if f"elo_{kit}" in starts else wins
    for number, values in enumerate(rows, 1):
        row = dict(zip(columns, values, strict=True))
        place = f"{path}, row {number} of stats"
        with problems.at(place):
            player, name = player_id(row.get("uuid")), player_name(row.get("username"))
            for column, start in starts.items():
                kit = column.removeprefix("elo_")
                found = Found(place, player, name, kit, rating(row[column], column), start)
                found.wins, found.losses = records.get((player, kit), (0, 0))
                yield found
            wins = wins_elsewhere[player] if records else count(row.get("kills"), "kills")
            yield Found.only_wins(place, player, name, wins)


def _default(text: str | None) -> float:
    """A rating column's default is the starting rating that the owner had set."""
    with suppress(ValueError):
        return float((text or "").strip("'\"()"))
    return STRIKEPRACTICE.default_start


def _strikepractice_records(db: sqlite3.Connection) -> dict[tuple[str, str], tuple[int, int]]:
    try:
        rows = db.execute(
            """SELECT lower(uuid), lower(kit), total(is_winner = 1), total(is_winner = 0)
            FROM fight_players JOIN fights ON started = fight GROUP BY 1, 2"""
        )
    except sqlite3.OperationalError:
        return {}
    return {(player, kit): (int(wins), int(losses)) for player, kit, wins, losses in rows}


def read_neptune(
    db: sqlite3.Connection, path: Path, start: float, problems: Problems
) -> Iterator[Found]:
    for uuid, data in db.execute("SELECT uuid, CAST(data AS TEXT) FROM playerData"):
        place = f"{path}, player {quoted(uuid)}"
        with problems.at(place):
            yield from _neptune_profile(place, player_id(uuid), section(_json(data or "")), start)


def read_neptune_export(path: Path, start: float, problems: Problems) -> Iterator[Found]:
    """Reads Neptune's MongoDB collection: one JSON document after another, or an array of them."""
    text, end, number = _text(path), 0, 0
    with problems.at(str(path)), _reading_json(text):
        while (gap := _BETWEEN_DOCUMENTS.match(text, end)) and gap.end() < len(text):
            document, end = _JSON.raw_decode(text, gap.end())
            number += 1
            place = f"{path}, document {number}"
            with problems.at(place):
                profile = section(document)
                if "kitData" not in profile:
                    raise ValueError("it has no kitData, as a player of Neptune has")
                yield from _neptune_profile(place, player_id(profile.get("uuid")), profile, start)


def _neptune_profile(
    place: str, player: str, profile: Mapping[str, object], start: float
) -> Iterator[Found]:
    name, kits = player_name(profile.get("username")), section(profile, "kitData")
    for kit in kits:
        if kit == "lastPlayedKit":
            continue
        stats = section(kits, kit)
        found = Found(place, player, name, kit, rating(stats.get("ELO"), f"{kit}.ELO"), start)
        found.wins, found.losses, found.kills, found.deaths = (
            count(stats.get(key), f"{kit}.{key}") for key in ("WINS", "LOSSES", "KILLS", "DEATHS")
        )
        yield found


def read_duels(path: Path, start: float) -> Iterator[Found]:
    """Duels does not keep wins and losses by kit."""
    user = section(_json(_text(path)))
    if not user.keys() & {"uuid", "rating"}:
        raise ValueError("it has neither a uuid nor a rating, so it is no user file of Duels")
    player, name = player_id(user.get("uuid") or path.stem), player_name(user.get("name"))
    for kit, value in section(user, "rating").items():
        yield Found(str(path), player, name, kit, rating(value, f"rating.{kit}"), start)
    yield Found.only_wins(str(path), player, name, count(user.get("wins"), "wins"))


def read_zonepractice(path: Path, start: float) -> Iterator[Found]:
    profile = section(_yaml(_text(path)) or {})
    player = player_id(profile.get("uuid") or path.stem)
    ladders = section(profile, "stats", "ladder-stats")
    for kit in ladders:
        ranked, overall = section(ladders, kit, "ranked"), section(ladders, kit, "global")
        elo = rating(ranked.get("elo"), f"{kit}.ranked.elo")
        found = Found(str(path), player, "", kit, elo, start)
        found.wins, found.losses = (count(ranked.get(k), f"{kit}.{k}") for k in ("wins", "losses"))
        found.kills, found.deaths = (
            count(overall.get(k), f"{kit}.{k}") for k in ("kills", "deaths")
        )
        unranked = section(ladders, kit, "unranked")
        found.other_wins = count(unranked.get("wins"), f"{kit}.unranked.wins")
        yield as_zonepractice_means(found)


def as_zonepractice_means(row: Found) -> Found:
    """A rating of 0 is unset. Kills also count unranked play, which alone earns no rating."""
    row.rating = row.rating or None
    if row.rating in (None, row.start) and not (row.wins or row.losses):
        row.kills = row.deaths = 0
    return row


def cached_names(profiles: Path) -> dict[str, str]:
    """Reads the usercache.json of the server whose plugins/ holds that folder, if there is one."""
    for folder in profiles.resolve().parents[2:3]:
        with suppress(KitqueueError, ValueError, TypeError, KeyError):
            users = _json(_text(folder / "usercache.json"))
            return {player_id(user["uuid"]): player_name(user["name"]) for user in users}
    return {}


FileReader = Callable[[Path, float], Iterator[Found]]


def _text(path: Path) -> str:
    return decode(read_bytes(path), str(path)).replace("\ufeff", "").rstrip("\x1a\0")


def _json(text: str) -> Any:
    with _reading_json(text):
        return _JSON.decode(text)


@contextmanager
def _reading_json(text: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"{error.msg}, line {error.lineno}" if text.strip() else "it is empty"
        raise ValueError(f"it is not JSON ({cause})") from None


def _json_object(pairs: list[tuple[str, Any]]) -> Any:
    if len(pairs) == 1 and pairs[0][0].startswith("$number"):
        return pairs[0][1]  # MongoDB's {"$numberInt": "1200"}
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping and mapping[key] != value:
            raise ValueError(f"{quoted(key)} is there twice")
        mapping[key] = value
    return mapping


_JSON = json.JSONDecoder(object_pairs_hook=_json_object)


def _yaml(text: str) -> Any:
    try:
        return yaml.load(text, _YAML_LOADER)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ValueError(f"it is not YAML ({error.problem}{line})") from None
    except yaml.YAMLError:
        raise ValueError("it is not text") from None
