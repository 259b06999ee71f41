"""Recognises what an owner points `kitqueue import` at, and reads its ratings."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from daemon.config.text_files import declared_encoding
from daemon.errors import KitqueueError
from daemon.store.progress import Progress
from daemon.store.transfer import plugins
from daemon.store.transfer.found import Found
from daemon.store.transfer.problems import Problems, reading
from daemon.store.transfer.ratings_csv import RatingsSheet
from daemon.store.transfer.starts import DUELS, NEPTUNE, ZONEPRACTICE, Plugin, find_start

MAX_ROWS = 5_000_000

_HEAD_BYTES = 2**16
_SQLITE_MAGIC = "SQLite format 3\0"
_SQL_DUMP = re.compile(r"^(-- (MySQL|MariaDB|phpMyAdmin)\b|CREATE TABLE |INSERT INTO )", re.M)
_MONGO_EXPORT = re.compile(r'\s*[\[{].*?"(_id|kitData)"\s*:', re.DOTALL)
_INSIDE_A_PLUGIN = ("sqlite/database.db", "database.db", "neptune.db", "users", "profiles")
_BY_SUFFIX: dict[str, tuple[Plugin, plugins.FileReader]] = {
    ".json": (DUELS, plugins.read_duels),
    ".yml": (ZONEPRACTICE, plugins.read_zonepractice),
    ".yaml": (ZONEPRACTICE, plugins.read_zonepractice),
}
_NOT_READ = {
    DUELS: "wins and losses by kit, which Duels does not keep, and match histories",
    NEPTUNE: "win streaks and match histories",
    ZONEPRACTICE: "unranked losses, streaks and experience",
}


class Source:
    """A source gathers its ratings, with a note on all that was assumed or left behind."""

    def __init__(self, start: float | None, problems: Problems, progress: Progress) -> None:
        """`start` is where the source's ratings start, if the owner has said so."""
        self.kind = "CSV"
        self.rows: list[Found] = []
        self.other_wins: dict[str, Found] = {}
        """This has each player's wins that belong to no kit's rating, summed up in one row."""
        self.notes: list[str] = []
        self._start, self._problems, self._progress = start, problems, progress

    def read(self, path: Path) -> None:
        """Reads a file, a folder of players' files, or a plugin's own folder."""
        with reading(path):
            path = next((path / name for name in _INSIDE_A_PLUGIN if (path / name).exists()), path)
            head = "" if path.is_dir() else _head(path)
            if head.startswith(_SQLITE_MAGIC):
                self._read_database(path)
            elif _MONGO_EXPORT.match(head):
                start = self._begin(NEPTUNE, path.parent)
                self._gather(plugins.read_neptune_export(path, start, self._problems))
            elif path.is_dir() or path.suffix.lower() in _BY_SUFFIX:
                self._read_files(path)
            elif _SQL_DUMP.search(head) or path.suffix.lower() == ".bson":
                raise KitqueueError(
                    f"{path} is a dump, which only its own database can read. Export the table "
                    "with `mysql --batch`, or the collection with `mongoexport`, and import that."
                )
            else:
                self._read_sheet(path)

    def _begin(self, plugin: Plugin, folder: Path) -> float:
        """Notes what is not read of that plugin, and returns its starting rating."""
        self.kind = plugin.name
        self.notes.append(f"Not imported: {_NOT_READ[plugin]}.")
        return self._start_of(plugin, folder)

    def _start_of(self, plugin: Plugin, folder: Path) -> float:
        if self._start is not None:
            return self._start
        start, origin = find_start(plugin, folder)
        self.notes.append(origin)
        return start

    def _note_ignored(self, columns: list[str]) -> None:
        if columns:
            self.notes.append(f"Columns not imported: {', '.join(columns)}.")

    def _gather(self, rows: Iterator[Found], total: int | None = None) -> None:
        unplayed = 0
        for number, row in enumerate(rows):
            if total is None and number % 1000 == 0:
                self._progress("Reading", number, None)
            if row.other_wins:
                none_yet = Found.only_wins(row.place, row.player, row.name, 0)
                self.other_wins.setdefault(row.player, none_yet).other_wins += row.other_wins
            if row.is_blank:
                unplayed += bool(row.kit)
            else:
                self.rows.append(row)
            if len(self.rows) > MAX_ROWS:
                raise KitqueueError(f"One import takes at most {MAX_ROWS:,} ratings. Split it.")
        if unplayed:
            self.notes.append(f"Ratings left out as still at the start, unplayed: {unplayed:,}.")

    def _read_sheet(self, path: Path) -> None:
        sheet = RatingsSheet(path)
        start = self._start_of(sheet.plugin, path.parent) if sheet.plugin else self._start
        self._note_ignored(sheet.ignored)
        self._gather(sheet.read(start, self._problems))

    def _read_database(self, path: Path) -> None:
        with plugins.private_copy(path) as db:
            tables = {name for (name,) in db.execute("SELECT lower(name) FROM sqlite_master")}
            if "playerdata" in tables:
                start = self._begin(NEPTUNE, path.parent)
                self._gather(plugins.read_neptune(db, path, start, self._problems))
            elif "stats" in tables:
                self.kind = "StrikePractice"
                starts, ignored = plugins.strikepractice_columns(db, self._start)
                self._note_ignored(ignored)
                self._gather(plugins.read_strikepractice(db, path, starts, self._problems))
            elif "kitqueue" in tables:
                raise KitqueueError(
                    f"{path} is a kitqueue database. "
                    f"Use `kitqueue store copy TARGET --from {path}`."
                )
            else:
                raise KitqueueError(
                    f"{path} has neither StrikePractice's table `stats` nor Neptune's `playerData`."
                )

    def _read_files(self, path: Path) -> None:
        listed = sorted(f for f in path.iterdir() if f.name[0] != ".") if path.is_dir() else [path]
        files = [file for file in listed if file.suffix.lower() in _BY_SUFFIX]
        kinds = {_BY_SUFFIX[file.suffix.lower()] for file in files}
        if len(kinds) != 1 or any(file.name in ("config.yml", "settings.yml") for file in files):
            raise KitqueueError(
                f"{path} is not a folder that import knows. Name a plugin's folder, Duels' users/, "
                "ZonePractice's profiles/, or a file, such as an export from MySQL or MongoDB."
            )
        [(plugin, read)] = kinds
        folder = files[0].resolve().parent
        start = self._begin(plugin, folder.parent)
        if others := len(listed) - len(files):
            self.notes.append(f"Files not read, as they are not {files[0].suffix}: {others:,}.")

        def rows() -> Iterator[Found]:
            for number, file in enumerate(files):
                self._progress("Reading", number, len(files))
                with self._problems.at(str(file)):
                    yield from read(file, start)

        self._gather(rows(), len(files))
        names = plugins.cached_names(folder)
        for row in chain(self.rows, self.other_wins.values()):
            row.name = row.name or names.get(row.player, "")


def _head(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return head.decode(declared_encoding(head), "replace")
