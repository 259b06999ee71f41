"""The owner's config, with every mode in it and timers short enough to run out within a seed."""

from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from daemon.config import settings_from
from daemon.lab.network import EPOCH

KITS = {
    "duel": {"types": ["ranked", "unranked"], "elo": {"matchmaking-look-past": 2}},
    "race": {
        "rounds-to-win": 3,
        "on-quit": "suspend",
        "elo": {"model": "match-length", "pair-by": "skill"},
    },
    "wager": {"stake": 60, "on-quit": "suspend", "category": "Coins"},
    "casual": {"rated": False},
    "doubles": {"players": 4, "team-size": 2, "stake": 10, "on-quit": "suspend"},
    "sky": {"mode": "priority-score", "players": 4, "category": "Free for all"},
    "spleef": {"mode": "groups", "players": 4, "stake": 25, "category": "Free for all"},
}
EDITS = {
    "remove": None,
    "disable": {"enabled": False},
    "close": {"queue": False},
    "raise the stake": {"stake": 90},
    "need a permission": {"permission": "kitqueue.vip"},
    "make it mmr": {"mode": "mmr"},
    "make it priority-score": {"mode": "priority-score"},
    "make it groups": {"mode": "groups"},
}
REWARD = {
    "places": "1-2",
    "kits": ["global", "each"],
    "coins": 5,
    "message": "Well done",
    "commands": ["give {uuid} {kit} {season}"],
}
REMATCH_SECONDS = 6
_SECONDS_PER_DAY = 86400


class Edition(NamedTuple):
    """One version of config.yml."""

    ready_check: bool = False
    scheduled_rotation: bool = False
    kit: str | None = None
    edit: str | None = None


@cache
def settings_of(edition):
    kits = dict(KITS)
    if edition.kit and EDITS[edition.edit]:
        kits[edition.kit] = kits[edition.kit] | EDITS[edition.edit]
    elif edition.kit:
        del kits[edition.kit]
    rotate_at = datetime.fromtimestamp(EPOCH + 15, UTC).isoformat(sep=" ")
    return settings_from(
        {
            "kits": kits,
            "queue-types": {
                "ranked": {},
                "unranked": {"rated": False, "elo": {"pair-by": "skill"}},
            },
            "queue": {
                "no-clone-extra-delay": 20,
                "arena-timeout-seconds": 3,
                "transfer-timeout-seconds": 3,
                "ready-check-seconds": 3 if edition.ready_check else 0,
                "dodge-cooldown-seconds": [0, 3],
                "teaser-rotation-seconds": 2,
            },
            "elo": {
                "matchmaking-expand-interval-seconds": 2,
                "anti-boost": {"recent-opponent-seconds": REMATCH_SECONDS},
            },
            "priority-score": {"min-players": 2, "max-wait-seconds": 4},
            "groups": {"max-wait-seconds": 4, "party-wait-seconds": 5},
            "party": {"max-size": 3, "invite-seconds": 10},
            "servers": {"backoff-seconds": [2, 5]},
            "unfinished": {
                "silence-seconds": 3,
                "staked-minutes": 0.06,
                "rated-days": 8 / _SECONDS_PER_DAY,
                "max-per-player": 2,
            },
            "season": {
                "rotate-at": rotate_at if edition.scheduled_rotation else None,
                "keep": 0.5,
                "drain-seconds": 4,
                "rewards": [REWARD],
            },
        }
    )
