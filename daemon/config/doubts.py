"""What is allowed in a config, but is seldom what its owner meant."""

from collections.abc import Iterator

from daemon.config.colours import owner_plain
from daemon.config.models import Config
from daemon.config.problems import printable, quoted


def doubts(config: Config, now: float) -> Iterator[str]:
    by_name: dict[str, list[str]] = {}
    for kit in config.kits.values():
        if kit.enabled and kit.queue:
            by_name.setdefault(" ".join(owner_plain(kit.name).lower().split()), []).append(
                kit.address
            )
    for name, queues in by_name.items():
        if len(queues) > 1:
            shown = printable(quoted(name))
            yield (
                f"Players cannot tell {' and '.join(queues)} apart: each is {shown}. "
                "Give each its own name, or make them one kit with `types`."
            )
    season = config.season
    is_once = not (season.every_days or season.every_months)
    if season.rotate_at and is_once and season.rotate_at.timestamp() < now:
        yield "season.rotate-at is in the past, so it ends no further season."
