"""The owner's config, with every mode in it and timers short enough to run out within a seed."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from daemon.config import settings_from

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
    "need a permission": {"permission": "kitqueue.vip"},
    "make it mmr": {"mode": "mmr"},
    "make it priority-score": {"mode": "priority-score"},
    "make it groups": {"mode": "groups"},
    "offer it unranked only": {"types": ["unranked"]},
    "put unranked first": {"types": ["unranked", "ranked"]},
    "put a staked type first": {"types": ["premium", "ranked", "unranked"]},
    "put a staked type last": {"types": ["ranked", "premium"]},
    "replace ranked": {"types": ["unranked", "premium"]},
    "drop its types": {"types": []},
    "raise the stake": {"stake": 90},
}
PRIZE_PLACES, PRIZE_COINS = 2, 5
REWARDS = [
    {
        "places": f"1-{PRIZE_PLACES}",
        "coins": PRIZE_COINS,
        "message": "Well done",
        "commands": ["crown {player} {uuid} {season} {place}"],
    },
    {"places": 1, "kits": ["each"], "commands": ["give {player} {uuid} {season} {kit}"]},
]
ZONES = ("UTC", "America/Los_Angeles")
"""The one in which a date comes sooner is first."""
FIRST_ENDS = ("2026-01-01 00:00:15", "2026-01-02 00:00:00")
"""Seasons are monthly, and the first ends either in the storm or a day after it."""
REMATCH_SECONDS = 6
_SECONDS_PER_DAY = 86400


class Edition(NamedTuple):
    """One version of config.yml."""

    ready_check: bool = False
    first_end: str | None = None
    kit: str | None = None
    edit: str | None = None
    is_reversed: bool = False
    zone: str = ZONES[0]

    @property
    def typed_kits(self):
        return {it.loadout for it in settings_of(self).config.kits.values() if it.queue_type}


def period_ends(edition):
    """Returns when the first year's seasons are due to end."""
    if edition.first_end is None:
        return []
    first = datetime.fromisoformat(edition.first_end).replace(tzinfo=ZoneInfo(edition.zone))
    return [first.replace(month=month).timestamp() for month in range(1, 13)]


@lru_cache(maxsize=500)
def settings_of(edition):
    kits = dict(KITS)
    if edition.kit and EDITS[edition.edit]:
        kits[edition.kit] = kits[edition.kit] | EDITS[edition.edit]
    elif edition.kit:
        del kits[edition.kit]
    return settings_from(
        {
            "kits": dict(reversed(kits.items())) if edition.is_reversed else kits,
            "queue-types": {
                "ranked": {},
                "premium": {"stake": 20},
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
                "rotate-at": edition.first_end,
                "every-months": 1 if edition.first_end else None,
                "time-zone": edition.zone,
                "keep": 0.5,
                "drain-seconds": 4,
                "rewards": REWARDS,
            },
        }
    )
