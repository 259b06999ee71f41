"""Defines the keys of a scenario file, which docs/replay.md describes."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from pydantic import BeforeValidator, Field

from daemon.config.problems import BadValueError
from daemon.config.validation import Section
from daemon.config.values import (
    Flag,
    Moment,
    Permission,
    Rating,
    choice,
    list_of,
    map_of,
    number,
    text,
    whole,
)
from daemon.core.model.admin import Duration
from daemon.lab.network import server as fake
from plugin_protocol.messages import Platform

MAX_SECONDS = 10 * 365 * 86_400
MAX_PLAYERS = 10_000
MAX_SERVERS = 1000
MAX_STEPS = 20_000
HERE = ""
"""Among a player's pings, this key stands for whichever server they are on."""

ACTIONS = {
    "type": (("player",), ()),
    "click": (("player",), ()),
    "use": (("player",), ()),
    "rename": (("player",), ()),
    "console": (("server",), ()),
    "state": (("player",), ("server",)),
    "winner": ((), ()),
    "draw": ((), ()),
    "interrupt": ((), ("score", "health", "chance")),
    "link": (("server",), ()),
    "load": (("server",), ()),
    "arena": (("server",), ()),
    "transfers": (("server",), ()),
    "reload": ((), ()),
    "clock": ((), ()),
    "restart": ((), ()),
}
"""Each key that says what a step does has the other keys that it needs, and those it may have."""
ADMIN_ACTIONS = {
    "lock": ((), ("kit",)),
    "unlock": ((), ("kit",)),
    "rotate-season": ((), ("keep",)),
    "drain": (("server",), ()),
    "undrain": (("server",), ()),
    "release": (("player",), ()),
    "ban": (("player",), ("duration", "reason", "all-queues", "refund")),
    "refund": (("player", "duration"), ()),
    "undo-refund": (("player",), ()),
    "reset": (("player",), ()),
    "unban": (("player",), ()),
    "resolve": (("player",), ()),
    "void": (("player",), ()),
    "set-rating": (("player", "kit", "rating"), ()),
    "adjust-coins": (("player", "coins"), ()),
}

Name = Annotated[str, text(64)]
Count = Annotated[int, whole(0, 1_000_000)]
Fraction = Annotated[float, number(0, 1)]
Time = Annotated[float, number(0, MAX_SECONDS)]
State = Annotated[
    Literal["available", "pvp-zone", "editing-kit", "spectating", "claimed", "loading", "offline"],
    choice("available", "pvp-zone", "editing-kit", "spectating", "claimed", "loading", "offline"),
]
Arena = Annotated[fake.Arena, choice(*get_args(fake.Arena))]
Transfers = Annotated[fake.Transfers, choice(*get_args(fake.Transfers))]
Link = Annotated[Literal["up", "down", "crashed"], choice("up", "down", "crashed")]
_OR_EMPTY = BeforeValidator(lambda value: {} if value is None else value)
_OR_ONE_PING = BeforeValidator(lambda value: value if isinstance(value, dict) else {HERE: value})


def _time_span(value: str) -> str:
    try:
        return str(msgspec.convert(value, Duration))
    except msgspec.ValidationError:
        raise BadValueError(
            "it is not a length of time", "Write one such as 30m, 12h or 7d."
        ) from None


Span = Annotated[str, text(32, _time_span)]


class ServerSpec(Section):
    load: Fraction = 0
    lobby_spawn: Flag = True
    capacity: Count | None = None
    kits: Annotated[tuple[Name, ...], list_of(1000)] | None = None
    region: Name | None = None
    runs_commands: Flag = True
    arena: Arena = "ready"
    transfers: Transfers = "obeyed"


class PlayerSpec(Section):
    rating: Rating | None = None
    ratings: Annotated[dict[str, Rating], map_of(1000)] = Field(default_factory=dict)
    ip: Annotated[Name | None, BeforeValidator(lambda value: value or None)] = None
    state: State = "available"
    server: Name | None = None
    platform: Annotated[Platform, choice("pc", "mobile", "console")] = "pc"
    locale: Name = ""
    permissions: Annotated[tuple[Permission, ...], list_of(1000)] = ()
    level: Count = 0
    kills: Count = 0
    deaths: Count = 0
    wins: Count = 0
    losses: Count = 0
    experience: Count = 0
    coins: Annotated[int, whole(0, 10**12)] = 0
    ping: Annotated[dict[str, Count], _OR_ONE_PING] = Field(default_factory=dict)


class Step(Section):
    at: Time
    player: Name | None = None
    server: Name | None = None
    type: Annotated[str, text(512)] | None = None
    click: Name | None = None
    use: Name | None = None
    rename: Name | None = None
    console: Annotated[str, text(512)] | None = None
    state: State | None = None
    winner: Name | None = None
    draw: Name | None = None
    interrupt: Name | None = None
    score: Annotated[dict[str, Annotated[int, whole(0, 100)]], map_of(128)] = Field(
        default_factory=dict
    )
    health: Annotated[dict[str, Fraction], map_of(128)] = Field(default_factory=dict)
    chance: Fraction | None = None
    admin: Annotated[str, choice(*ADMIN_ACTIONS)] | None = None
    kit: Name | None = None
    rating: Rating | None = None
    coins: Annotated[int, whole(-(10**12), 10**12)] | None = None
    link: Link | None = None
    load: Fraction | None = None
    arena: Arena | None = None
    transfers: Transfers | None = None
    keep: Fraction | None = None
    duration: Span | None = None
    refund: Span | None = None
    reason: Annotated[str, text(200)] | None = None
    all_queues: Flag = False
    reload: Any = None
    clock: Annotated[float, number(-MAX_SECONDS, MAX_SECONDS)] | None = None
    restart: Time | None = None


class ScenarioFile(Section):
    config: Any = None
    servers: Annotated[dict[Name, Annotated[ServerSpec, _OR_EMPTY]], map_of(MAX_SERVERS)] = Field(
        default_factory=dict
    )
    players: Annotated[dict[Name, Annotated[PlayerSpec, _OR_EMPTY]], map_of(MAX_PLAYERS)]
    steps: Annotated[tuple[Step, ...], list_of(MAX_STEPS)] = ()
    proxy: Annotated[str, choice("quit-first", "join-first")] = "quit-first"
    until: Time | None = None
    start: Moment | None = None
    seed: Annotated[int, whole(0, 2**53)] = 0
    expect: Any = None
