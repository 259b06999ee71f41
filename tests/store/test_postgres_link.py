"""What a failed connection is taken for, and what is said of it."""

import ssl

import asyncpg
import pytest

from daemon.store import StoreUnavailable
from daemon.store.drivers.postgres_link import PostgresLink, label_of


@pytest.mark.parametrize(
    ("url", "label"),
    [
        ("postgresql://ann:hunter2@db:5432/kq?sslmode=require", "postgresql://db:5432/kq"),
        ("postgresql://ann:x/y?hunter2@db/kq", "postgresql://db/kq"),
        ("postgresql://db/kq?password=hunter2", "postgresql://db/kq"),
        ("postgresql://db/kq?user=ann@db&password=hunter2", "PostgreSQL"),
        ("postgresql://db/kq?password=x@hunter2", "PostgreSQL"),
        ("postgresql://ann:hunter2?x=y@db/kq", "PostgreSQL"),
    ],
)
def test_a_label_shows_no_part_of_the_password(url, label):
    assert label_of(url) == label


async def test_a_refused_certificate_is_an_outage_and_not_a_bad_address(monkeypatch):
    async def refuse(*_, **__):
        raise ssl.SSLCertVerificationError(1, "certificate has expired")

    monkeypatch.setattr(asyncpg, "connect", refuse)
    with pytest.raises(StoreUnavailable, match="certificate has expired"):
        async with PostgresLink("postgresql://127.0.0.1/kq", "test", None).use():
            pass
