"""Keeps a hash of each erased UUID, which tells whether an id belongs to an erased player."""

from collections.abc import Collection
from hashlib import sha256

from daemon.store.tables import Row, Table
from daemon.store.transaction import Transaction

NO_NAME = "?"
"""This stands where an erased player's name stood."""


class ErasedRow(Row):
    digest: str


ERASED_PLAYERS = Table("erased", ErasedRow, 1, players={})


def digest_of(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


async def erased_among(db: Transaction, players: Collection[str]) -> set[str]:
    """Returns those of the players who were erased, and have not logged in since."""
    sql = """SELECT who FROM each($1: who TEXT, hashed TEXT) AS asked CROSS JOIN erased
        WHERE digest = hashed
            AND NOT EXISTS (SELECT 1 FROM players WHERE player = who AND seen_at > 0)"""
    rows = await db.rows(tuple[str], sql, [(player, digest_of(player)) for player in players])
    return {player for (player,) in rows}
