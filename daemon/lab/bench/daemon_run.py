"""Starts a real `kitqueue run` in its own process, on loopback and in a temporary folder."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import yaml
from prometheus_client.parser import text_string_to_metric_families

from daemon.errors import KitqueueError
from daemon.lab.bench.workload import CONFIG
from daemon.secret_files import read_secret

KITQUEUE = (sys.executable, "-m", "daemon.cli")
_START_SECONDS = 120
_CHUNK = 1 << 16


@dataclass(frozen=True)
class LiveDaemon:
    address: str
    url: str
    secret_file: Path

    @property
    def secret(self) -> str:
        return read_secret(self.secret_file)

    async def metrics(self) -> dict[str, float]:
        """Returns each metric by name, summed over its labels."""
        async with aiohttp.ClientSession() as http, http.get(f"{self.url}/metrics") as response:
            text = await response.text()
        totals: dict[str, float] = {}
        for family in text_string_to_metric_families(text):
            for sample in family.samples:
                name = sample.name.removeprefix("kitqueue_")
                totals[name] = totals.get(name, 0) + sample.value
        return totals


def write_config(folder: Path, store: str | None = None) -> Path:
    keys: dict[str, Mapping[str, object]] = {
        **CONFIG,
        "bridge": {"port": 0},
        "http": {"port": 0},
        "log": {"format": "json"},
    }
    if store:
        keys["store"] = {"url": store}
    path = folder / "config.yml"
    path.write_text(yaml.safe_dump(keys, sort_keys=False), encoding="utf-8")
    return path


@asynccontextmanager
async def process(*command: str) -> AsyncIterator[asyncio.StreamReader]:
    """Starts a process and gives its output. It is killed when the block ends."""
    child = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    assert child.stdout
    try:
        yield child.stdout
    finally:
        if child.returncode is None:
            child.kill()
        await child.communicate()


@asynccontextmanager
async def daemon(config: Path) -> AsyncIterator[LiveDaemon]:
    async with process(*KITQUEUE, "run", "--config", str(config)) as output:
        async with asyncio.timeout(_START_SECONDS):
            address, url = await _addresses(output)
        discarding = asyncio.create_task(_discard(output))
        try:
            yield LiveDaemon(address, url, config.parent / "data" / "bridge.secret")
        finally:
            discarding.cancel()
            await asyncio.wait([discarding])


async def _addresses(output: asyncio.StreamReader) -> tuple[str, str]:
    facts: dict[str, Any] = {}
    line = b""
    async for line in output:
        if line.startswith(b"{"):
            facts |= json.loads(line)
            if facts.get("event") == "leading":
                return facts["addresses"][0], facts["url"]
    raise KitqueueError(f"The benchmark's daemon did not start: {line.decode(errors='replace')}")


async def _discard(output: asyncio.StreamReader) -> None:
    while await output.read(_CHUNK):
        pass
