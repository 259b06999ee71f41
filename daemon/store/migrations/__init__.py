"""The numbered steps that bring a database to this version's format.

A step is a file `NNN_name.sql` of statements that both databases run. Once released it never
changes.
"""

import re
from functools import cache
from importlib.resources import files

from daemon.errors import KitqueueError
from daemon.store.errors import NoDatabaseError
from daemon.store.transaction import Access, Transaction


@cache
def steps() -> tuple[tuple[str, ...], ...]:
    """The statements of each step. A database's format is the number of steps that it has had."""
    scripts = sorted((f for f in files(__name__).iterdir() if f.name.endswith(".sql")), key=str)
    texts = (re.sub(r"--.*", "", script.read_text(encoding="utf-8")) for script in scripts)
    return tuple(tuple(part for part in text.split(";") if part.strip()) for text in texts)


def latest() -> int:
    return len(steps())


def due(version: int, where: str, access: Access) -> bool:
    """Whether to migrate. Refuses a format that cannot be used with this access."""
    if version > latest():
        raise KitqueueError(
            f"{where} was written by a newer kitqueue (format {version}; this one knows up to "
            f"{latest()}). It was left untouched: upgrade kitqueue, or restore a backup."
        )
    if version == latest():
        return False
    # Only a daemon upgrades, as only it makes sure that no older one is running.
    if access == "serve" or (access == "write" and version == 0):
        return True
    if version == 0:
        raise NoDatabaseError(f"{where} holds no kitqueue data yet. `kitqueue run` sets it up.")
    raise KitqueueError(f"{where} is in an older format. `kitqueue run` upgrades it.")


async def migrate(db: Transaction, version: int) -> None:
    if version == 0:
        await db.execute("CREATE TABLE kitqueue (format BIGINT NOT NULL)")
        await db.execute("INSERT INTO kitqueue VALUES (0)")
    for step in steps()[version:]:
        for statement in step:
            await db.execute(db.dialect.definition(statement))
    await db.execute("UPDATE kitqueue SET format = $1", latest())
