"""Migrations are the numbered steps that bring a database to this version's format.

Format N is all the files named `00N_topic.sql`, in name order. They hold statements that both
databases run, and never change once released. For data that SQL cannot convert, a store module
declares a step in `Module.upgrades`.
"""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from daemon.errors import KitqueueError
from daemon.store.errors import NoDatabaseError
from daemon.store.ops import MODULES
from daemon.store.transaction import Access, Transaction


@cache
def steps() -> tuple[tuple[str, ...], ...]:
    """Returns the statements of each format, from the first."""
    formats: defaultdict[str, list[str]] = defaultdict(list)
    for script in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if script.name.endswith(".sql"):
            text = re.sub(r"--.*", "", script.read_text(encoding="utf-8"))
            formats[script.name[:3]] += filter(str.strip, text.split(";"))
    return tuple(map(tuple, formats.values()))


def latest() -> int:
    return len(steps())


def due(version: int, where: str, access: Access) -> bool:
    """Returns whether to migrate. Refuses a format that cannot be used with this access."""
    if version > latest():
        raise KitqueueError(
            f"{where} was written by a newer kitqueue (format {version}; this one knows up to "
            f"{latest()}). It was left untouched: upgrade kitqueue, or restore a backup."
        )
    if version == latest() or (version and access == "copy"):
        return False
    # Only a daemon upgrades, as only it makes sure that no older one is running.
    if access == "serve" or (access == "write" and version == 0):
        return True
    if version == 0:
        raise NoDatabaseError(f"{where} holds no kitqueue data yet. `kitqueue run` sets it up.")
    raise KitqueueError(f"{where} is in an older format. `kitqueue run` upgrades it.")


async def migrate(db: Transaction, version: int) -> None:
    """Brings a database of that format, or an empty one (format 0), to the latest."""
    await run_files(db, version, latest())
    for reached in range(version + 1, latest() + 1) if version else ():
        for module in MODULES:
            if upgrade := module.upgrades.get(reached):
                await upgrade(db)


async def run_files(db: Transaction, version: int, target: int) -> None:
    """Runs the migration files that lead from one format to another."""
    if version == 0:
        await db.execute("CREATE TABLE kitqueue (format BIGINT NOT NULL)")
        await db.execute("INSERT INTO kitqueue VALUES (0)")
    for step in steps()[version:target]:
        for statement in step:
            await db.execute(db.dialect.definition(statement))
    await db.execute("UPDATE kitqueue SET format = $1", target)
