"""How an admin action is declared, and how it is answered.

An action is one class in its feature's `actions.py`. Its fields are the arguments, its docstring is
the help, and `declared` says the rest. The HTTP route, the OpenAPI entry, the terminal's command
and the command in the game all follow from that, and the dashboard reads it from the API.

Every terminal command imports the declarations, so they import nothing heavier than msgspec.
"""

import re
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

Role = Literal["viewer", "moderator", "admin"]
AdminOutcome = Literal["done", "invalid", "unknown", "conflict", "stale", "unavailable"]

MAX_LIMIT = 200

_HOUR, _DAY = 3600, 86400
_UNITS = {"s": 1, "mo": 30 * _DAY, "m": 60, "h": _HOUR, "d": _DAY, "w": 7 * _DAY, "y": 365 * _DAY}
_SPAN = rf"([1-9][0-9]{{0,3}})({'|'.join(_UNITS)})"

# These patterns use a lookahead, as `$` lets a final line break through and JSON Schema has no \Z.
ONE_LINE = r"^(?![\s\S]*[\x00-\x1f\x7f-\x9f])"
Text = Annotated[str, Meta(min_length=1, max_length=64, pattern=ONE_LINE)]
PlayerField = Annotated[
    Text, Meta(description="A name or a UUID.", extra_json_schema={"format": "player"})
]
KitField = Annotated[
    Text,
    Meta(
        description="A kit's key, or `kit:type` for one of its types.",
        extra_json_schema={"format": "kit"},
    ),
]
MatchField = Annotated[
    Text, Meta(description="A match's id.", extra_json_schema={"format": "match"})
]
Duration = Annotated[
    str,
    Meta(pattern=rf"^(?:{_SPAN}){{1,4}}(?![\s\S])", extra_json_schema={"format": "time-span"}),
]
SeasonField = Annotated[int, Meta(ge=1, le=1_000_000)]
Offset = Annotated[int, Meta(ge=0, le=100_000_000, description="Rows to skip.")]
Limit = Annotated[int, Meta(ge=1, le=MAX_LIMIT, description="Rows to show.")]


def seconds_in(duration: str) -> int:
    """Reads a `Duration`, such as `90m` or `1d12h`."""
    return sum(int(count) * _UNITS[unit] for count, unit in re.findall(_SPAN, duration))


class Done(Struct, frozen=True, kw_only=True):
    """`message` is in the owner's language."""

    message: str = ""


class Effect(Struct, frozen=True):
    """What an action does to one player in one kit.

    `rating_change` is to today's rating, and `past_change` to those of ended seasons. `coins` are
    paid to them, or taken if negative, which leaves them owing `debt`. `chance` is their side's.
    """

    player: str
    name: str
    kit: str
    chance: float | None = None
    rating_change: float | None = None
    past_change: float | None = None
    coins: int = 0
    debt: int = 0
    matches: int = 1


class Preview(Done, frozen=True):
    """What an action would do or, without `dry_run`, what it did.

    `message` says it all in sentences. `summary` is the part of that which `players` does not hold.
    Send `seal` back with the action, and it is refused as `stale` if it would now do anything else.
    """

    summary: str = ""
    seal: str = ""
    players: tuple[Effect, ...] = ()
    matches: int = 0
    past_seasons: tuple[int, ...] = ()
    stake: int = 0


class Declaration(Struct, frozen=True):
    usage: str
    """The command as it is typed, such as `ban <player> [duration] [reason...]`.

    The fields that it does not name are options, such as `--all-queues`.
    """
    route: str
    """The method and the path under /api/v1, such as `POST /players/{player}/ban`."""
    role: Role
    """The lowest role that may use it through the API."""
    example: str = ""
    """What follows the command's name in the example that its help shows."""
    question: str | None = None
    """Marks an action as dangerous. A person is asked this first, with the fields filled in."""
    answer: type[Done] = Done
    panel: Literal["Operate", "Ratings", "Staff", "Data"] = "Operate"
    """Where `kitqueue --help` lists it."""
    permission: str | None = None
    """The permission in the game, if it is not `kitqueue.admin.<name>`."""
    under: str | None = "kitqueue"
    """The command in the game that it follows. It is empty if its own first word is one, and None
    if it cannot be typed in the game."""
    invented: str | None = None
    """A field that a program must send, and that is made up for a person who leaves it out."""
    option_permissions: Mapping[str, str] = {}
    """The further permissions in the game that some of its options need."""
    needs_store: bool = True

    @property
    def path(self) -> list[str]:
        """The words of the command's name."""
        return [word for word in self.usage.split() if word[0] not in "<["]

    @property
    def name(self) -> str:
        return " ".join(self.path)

    @property
    def words(self) -> list[str]:
        """The fields that are typed after the name, in order."""
        return re.findall(r"[<\[](\w+)", self.usage)

    @property
    def node(self) -> str:
        return self.permission or ".".join(["kitqueue.admin", *self.path])


class AdminCommand(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt field is refused: a lock that dropped `kit` would close every queue."""

    declared: ClassVar[Declaration]


class Previewed(AdminCommand, frozen=True, kw_only=True):
    """An action that can show what it would do. Its handler makes a `staff.previews.Forecast`."""

    dry_run: Annotated[bool, Meta(description="Only show what would happen.")] = False
    seal: Annotated[
        Text | None, Meta(description="From a preview. It goes ahead only if that still holds.")
    ] = None


class Listing(AdminCommand, frozen=True, kw_only=True):
    """An action that answers with one page of a list."""

    limit: Limit = 20
    offset: Offset = 0


class AdminReply(Struct, frozen=True):
    id: int
    outcome: AdminOutcome
    answer: Done

    @property
    def message(self) -> str:
        return self.answer.message
