"""Measures the whole system: a real daemon under a fleet of game servers, at given join rates."""

import asyncio
import csv
import gc
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from daemon.errors import KitqueueError
from daemon.lab.bench import daemon_run, probe, workload
from daemon.lab.bench.fleet import FIGHT_SECONDS, Bot, Fleet, Tally
from daemon.lab.bench.store_cases import expect_empty

_STANDING_SHARE = 0.2
_PACE_SECONDS = 0.01
_WARM_UP_SECONDS = FIGHT_SECONDS + 6
"""After this long, results flow at the rate that the joins set."""


class BenchTraffic(Struct, frozen=True):
    players: int
    servers: int
    joins: Sequence[int]
    """These are rates of joins a second, each of which is measured in turn."""
    seconds: float
    store: str | None


class Measurement(Struct, frozen=True):
    """Rates are per second, and times in milliseconds as the game servers saw them."""

    offered_joins: int
    joins: float
    refused: float
    results: float
    bars: float
    late_ticks: int
    skipped_draws: int
    disconnects: int
    tick_mean: float
    reply_p50: float | None
    reply_p99: float | None
    reply_max: float | None
    fleet_reply_p99: float | None
    """This includes the fleet's own backlog. The other reply times come from the probe."""
    ack_p50: float | None
    ack_p99: float | None
    bytes_sent: float
    cpu: float | None
    """This is the daemon's share of one core. Only Linux reports it and `memory`, in bytes."""
    memory: float | None
    fleet_cpu: float


def measure(traffic: BenchTraffic, report: Callable[[str], object]) -> list[Measurement]:
    rng = random.Random(0)
    standing = int(traffic.players * _STANDING_SHARE)
    bots = [_bot(rng, number, number < standing) for number in range(traffic.players)]
    rng.shuffle(bots)
    with TemporaryDirectory() as folder:
        config = daemon_run.write_config(Path(folder), traffic.store)
        if traffic.store:
            asyncio.run(expect_empty(traffic.store))
        report("storing ratings")
        _store_ratings(config, bots, rng)
        # A pause of the fleet's own would be blamed on the daemon.
        gc.disable()
        try:
            return asyncio.run(_run(config, traffic, bots, rng, report))
        finally:
            gc.enable()


def _bot(rng: random.Random, number: int, is_standing: bool) -> Bot:
    if is_standing:
        kits = rng.sample(workload.STANDING_KITS, workload.KITS_EACH)
        return Bot(workload.login(rng, number, workload.ONE_IP), kits)
    return Bot(workload.login(rng, number), [rng.choice(workload.JOINED_KITS)])


def _store_ratings(config: Path, bots: list[Bot], rng: random.Random) -> None:
    path = config.with_name("ratings.csv")
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["uuid", "name", "kit", "rating"])
        for bot in bots:
            for kit in bot.kits:
                table.writerow([bot.id, bot.name, kit, f"{workload.rating(rng):.2f}"])
    command = [*daemon_run.KITQUEUE, "import", str(path), "--config", str(config)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise KitqueueError(f"The benchmark's ratings could not be stored: {done.stderr}")


async def _run(
    config: Path,
    traffic: BenchTraffic,
    bots: list[Bot],
    rng: random.Random,
    report: Callable[[str], object],
) -> list[Measurement]:
    async with daemon_run.daemon(config) as running:
        fleet = Fleet(running, traffic.servers, rng)
        try:
            report("logging players in")
            await fleet.connect()
            for number, client in enumerate(fleet.clients):
                await fleet.log_in(client, bots[number :: traffic.servers])
                for bot in bots[number :: traffic.servers]:
                    if bot.ip == workload.ONE_IP:
                        bot.queue()
            fleet.idle.extend((0, each) for each in bots if each.ip != workload.ONE_IP)
            return await _run_rates(running, fleet, traffic, report)
        finally:
            await fleet.close()


async def _run_rates(
    running: daemon_run.LiveDaemon,
    fleet: Fleet,
    traffic: BenchTraffic,
    report: Callable[[str], object],
) -> list[Measurement]:
    async def note_times(lines: asyncio.StreamReader) -> None:
        async for line in lines:
            fleet.tally.probe_seconds.append(float(line))

    command = sys.executable, "-m", probe.__name__, running.address, str(running.secret_file)
    async with daemon_run.process(*command) as output, asyncio.TaskGroup() as tasks:
        noting, measurements = tasks.create_task(note_times(output)), []
        for rate in traffic.joins:
            report(f"{rate:,} joins a second")
            await _play(fleet, rate, _WARM_UP_SECONDS)
            measurements.append(await _observe(running, fleet, rate, traffic))
        noting.cancel()
    return measurements


async def _play(fleet: Fleet, rate: int, seconds: float) -> None:
    began, sent = time.perf_counter(), 0
    while (now := time.perf_counter()) < began + seconds:
        due = int((now - began) * rate)
        for _ in range(due - sent):
            if fleet.idle and fleet.idle[0][0] <= now:
                fleet.idle.popleft()[1].queue()
        sent = due
        fleet.end_fights()
        await asyncio.sleep(_PACE_SECONDS)


async def _observe(
    running: daemon_run.LiveDaemon, fleet: Fleet, rate: int, traffic: BenchTraffic
) -> Measurement:
    playing = asyncio.create_task(_play(fleet, rate, traffic.seconds))
    before = await running.metrics()
    tally = fleet.tally = Tally()
    began, began_cpu = time.perf_counter(), time.process_time()
    await playing
    fleet.tally = Tally()
    seconds, fleet_cpu = time.perf_counter() - began, time.process_time() - began_cpu
    after = await running.metrics()
    grown = {name: value - before.get(name, 0) for name, value in after.items()}
    cpu = grown.get("process_cpu_seconds_total")
    return Measurement(
        offered_joins=rate,
        joins=tally.joins / seconds,
        refused=tally.refused / seconds,
        results=len(tally.ack_seconds) / seconds,
        bars=tally.bars / seconds,
        late_ticks=int(grown["late_ticks_total"]),
        skipped_draws=int(grown["skipped_draws_total"]),
        disconnects=tally.disconnects,
        tick_mean=1000 * grown["tick_seconds_sum"] / max(1, grown["tick_seconds_count"]),
        reply_p50=_milliseconds(tally.probe_seconds, 0.5),
        reply_p99=_milliseconds(tally.probe_seconds, 0.99),
        reply_max=_milliseconds(tally.probe_seconds, 1),
        fleet_reply_p99=_milliseconds(tally.reply_seconds, 0.99),
        ack_p50=_milliseconds(tally.ack_seconds, 0.5),
        ack_p99=_milliseconds(tally.ack_seconds, 0.99),
        bytes_sent=grown["bytes_sent_total"] / seconds,
        cpu=None if cpu is None else cpu / (time.perf_counter() - began),
        memory=after.get("process_resident_memory_bytes"),
        fleet_cpu=fleet_cpu / seconds,
    )


def _milliseconds(seconds: list[float], share: float) -> float | None:
    return 1000 * sorted(seconds)[round(share * (len(seconds) - 1))] if seconds else None
