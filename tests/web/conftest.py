import pytest

from tests.web.receiver import receiving
from tests.web.site import Site


@pytest.fixture
async def site(tmp_path):
    async with Site(tmp_path).leading() as site:
        yield site


@pytest.fixture
async def receiver():
    async with receiving() as receiver:
        yield receiver
