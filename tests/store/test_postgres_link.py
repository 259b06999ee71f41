"""What a failed connection is taken for, and what is said of it."""

import ssl

import asyncpg
import pytest
import trustme

from daemon.errors import KitqueueError
from daemon.store import StoreUnavailable
from daemon.store.drivers.postgres_link import PostgresLink
from daemon.store.drivers.postgres_url import label_of
from tests.support.postgres import Postgres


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


@pytest.fixture(scope="module")
def hosted(postgres, tmp_path_factory):
    """The address of a server with TLS, and the file of the authority that vouches for it."""
    authority, file = trustme.CA(), tmp_path_factory.mktemp("tls") / "ca.pem"
    authority.cert_pem.write_to_path(file)
    with Postgres() as server:
        server.use_tls(authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.bytes())
        yield server.new_database(), file


async def is_encrypted(url):
    link = PostgresLink(url, "test", None)
    try:
        async with link.use() as connection:
            return await connection.fetchval(
                "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
            )
    finally:
        await link.close()


VERIFIED = ["sslmode=require&channel_binding=require", "sslmode=verify-full", "sslrootcert=system"]


@pytest.mark.parametrize(
    "options",
    [
        *VERIFIED,
        "channel_binding=prefer&gssencmode=disable&connect_timeout=10",
        "keepalives=1&keepalives_idle=30&application_name=mine",
        "ssl=true&options=-c%20work_mem%3D8MB&target_session_attrs=read-write",
    ],
)
async def test_an_address_works_as_its_host_hands_it_out(hosted, monkeypatch, options):
    url, authority = hosted
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    assert await is_encrypted(f"{url}?{options}")


async def test_a_host_with_its_own_authority_is_trusted_through_its_file(hosted):
    url, authority = hosted
    assert await is_encrypted(f"{url}?channel_binding=require&sslrootcert={authority}")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        *((options, "name your host's CA file") for options in VERIFIED),
        ("sslrootcert=gone.pem", "sslrootcert names 'gone.pem'"),
        ("sslmode=verify-ca", "root certificate file"),
        ("sslmode=no-verify", "`sslmode` parameter must be one of"),
        ("pgbouncer=true", '"pgbouncer". Remove that option'),
        ("work_mem=lots", 'invalid value for parameter "work_mem"'),
        ("connect_timeout=10s", "whole number of seconds"),
        ("gssencmode=require", "not supported"),
    ],
)
async def test_an_option_that_cannot_be_met_gets_one_true_line(hosted, options, said):
    with pytest.raises(KitqueueError) as failure:
        await is_encrypted(f"{hosted[0].replace('@', ':hunter2@')}?{options}")
    [line] = str(failure.value).splitlines()
    assert said in line
    assert "hunter2" not in line
