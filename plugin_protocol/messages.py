"""Every message on the wire. A message's `type` is its class name in snake case.

Fields are only ever added, with a default, so either side may be the newer one.
"""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

VERSION = 1
MAX_MATCH_PLAYERS = 128
MAX_MEMO = 32768
MAX_BATCH = 1000
"""Players in one `action_bars` or `teaser` message."""
NOBODY = "00000000-0000-0000-0000-000000000000"
"""Stands for the server's console in `command`, `complete` and `chat`."""

_PRINTABLE = r"\A[^\x00-\x1f\x7f-\x9f]*\Z"
_UUID = r"\A[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}\Z"

PlayerId = Annotated[str, Meta(pattern=_UUID)]
"""A UUID in lower case, with dashes."""
Name = Annotated[str, Meta(min_length=1, max_length=64, pattern=_PRINTABLE)]
Text = Annotated[str, Meta(max_length=8192)]
"""Ready to show, with `§` codes. A colour is `§a`, or `§x§r§r§g§g§b§b` for clients from 1.16."""
Line = Annotated[str, Meta(max_length=512)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
RequestId = Annotated[int, Meta(ge=0, le=2**53 - 1)]
Nonce = Annotated[bytes, Meta(min_length=32, max_length=32)]
Proof = Annotated[bytes, Meta(min_length=32, max_length=32)]
Memo = Annotated[bytes, Meta(max_length=MAX_MEMO)]
Permissions = Annotated[list[Annotated[str, Meta(max_length=128)]], Meta(max_length=1024)]
Pings = Annotated[dict[Name, Count], Meta(max_length=1024)]
PerSide = Annotated[list[Count], Meta(max_length=MAX_MATCH_PLAYERS)]
PerPlayer = Annotated[dict[PlayerId, Count], Meta(max_length=MAX_MATCH_PLAYERS)]
Players = Annotated[list[PlayerId], Meta(max_length=MAX_MATCH_PLAYERS)]

Platform = Literal["pc", "mobile", "console"]
PlayerState = Literal["available", "pvp-zone", "editing-kit", "spectating", "claimed", "fighting"]
"""`claimed` is by another plugin. `fighting` is from `match_start` until back in the lobby."""


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Message(Struct, frozen=True, kw_only=True, tag_field="type", tag=_snake_case):
    pass


# The handshake: hello, challenge, auth, welcome.


class Hello(Message, frozen=True, kw_only=True):
    """Opens a connection. `server` is the name by which the proxy knows this server."""

    versions: Annotated[list[int], Meta(min_length=1, max_length=16)]
    server: Name
    nonce: Nonce
    software: Line = ""


class Challenge(Message, frozen=True, kw_only=True):
    version: int
    nonce: Nonce


class Auth(Message, frozen=True, kw_only=True):
    """HMAC-SHA256(secret, "bridge" + hello's nonce + challenge's nonce + server), in UTF-8."""

    proof: Proof


class Welcome(Message, frozen=True, kw_only=True):
    """The daemon's own proof: as in `auth`, with "daemon" in place of "bridge"."""

    proof: Proof
    scopes: list[str]
    heartbeat_seconds: float


# Either direction.


class Ping(Message, frozen=True, kw_only=True):
    """Sent every `heartbeat_seconds`. A bridge gives up after three silent ones.

    The daemon waits for ten, since game servers stall.
    """


class Pong(Message, frozen=True, kw_only=True):
    pass


class Error(Message, frozen=True, kw_only=True):
    """Never answered. With `fatal` the connection closes; with `retry`, ask again later."""

    code: str
    message: str
    id: RequestId | None = None
    fatal: bool = False
    retry: bool = False


# Bridge to daemon: the server and its players.


class ServerStatus(Message, frozen=True, kw_only=True):
    """Sent first after the first `setup`, and again whenever it changes."""

    lobby_spawn: bool
    load: Fraction = 0.0
    capacity: Count | None = None
    """Matches at once. 0 makes a pure lobby; null is no limit."""
    kits: Annotated[list[Name], Meta(max_length=1024)] | None = None
    """The kits that it has arenas for; null is all."""
    runs_commands: bool = False
    """Whether it acts on `run_command`."""
    has_economy: bool = False
    """Whether it acts on `exchange`."""
    region: Name | None = None
    """Where it runs, such as `eu`. Players are paired and hosted within their region first."""


class Attempt(Struct, frozen=True, kw_only=True):
    match: Name
    attempt: Count


class Sync(Message, frozen=True, kw_only=True):
    """Follows the first `server_status`. A `player_join` for everyone online comes after it."""

    matches: Annotated[list[Attempt], Meta(max_length=10_000)] = []
    """Every started match that still runs here, or whose end has not been acknowledged."""
    first: bool | None = None
    """Whether this is the first `sync` since the server started, which ends a drain."""


class PlayerJoin(Message, frozen=True, kw_only=True):
    player: PlayerId
    name: Name
    ip: Line | None = None
    locale: Line = ""
    """As the client gives it, such as `pt_br`."""
    client_version: Count | None = None
    """Minecraft's protocol number: 47 is 1.8, 735 is 1.16. Null counts as old."""
    platform: Platform = "pc"
    state: PlayerState = "available"
    level: Count = 0
    ping: Count = 0
    pings: Pings = {}
    """Milliseconds to other servers, by name, where known."""
    permissions: Permissions | None = None
    """Those nodes of `setup` that the player has; null gives each node its default."""
    memo: Memo | None = None
    """The last `remember` for this player since they logged in to this server."""


class PlayerUpdate(Message, frozen=True, kw_only=True):
    """A null field is unchanged."""

    player: PlayerId
    state: PlayerState | None = None
    locale: Line | None = None
    level: Count | None = None
    ping: Count | None = None
    pings: Pings | None = None
    permissions: Permissions | None = None


class PlayerQuit(Message, frozen=True, kw_only=True):
    player: PlayerId


class AwaitLoaded(Message, frozen=True, kw_only=True):
    """Answered by `ack` once the player's stats have loaded, so that they may queue."""

    id: RequestId
    player: PlayerId


class Command(Message, frozen=True, kw_only=True):
    """What the player typed, such as `/queue sumo`. Send changed permissions before it."""

    player: PlayerId
    line: Line


class Complete(Message, frozen=True, kw_only=True):
    """Asks for the Tab completions of the last word of `line`."""

    id: RequestId
    player: PlayerId
    line: Line


class MenuClick(Message, frozen=True, kw_only=True):
    player: PlayerId
    menu: RequestId
    slot: Count


class MenuClosed(Message, frozen=True, kw_only=True):
    player: PlayerId
    menu: RequestId


class SetParty(Message, frozen=True, kw_only=True):
    """A party from another plugin. `members` may hold the leader or not. Alone, they have none."""

    leader: PlayerId
    members: Players


class GetPlaceholders(Message, frozen=True, kw_only=True):
    """For `NOBODY`, the answer has what is the same for everyone."""

    id: RequestId
    player: PlayerId
    boards: bool = True
    """Whether to include the top ten of each leaderboard."""


class MoveCoins(Message, frozen=True, kw_only=True):
    """Deposits, or with a negative amount withdraws. Needs the `coins` scope.

    Sent again with the same `key`, it moves nothing more. An amount of 0 only reads the balance.
    """

    id: RequestId
    key: Name
    player: PlayerId
    amount: Annotated[int, Meta(ge=-(10**12), le=10**12)]


class Exchanged(Message, frozen=True, kw_only=True):
    """How an `exchange` ended, for the daemon to tell the player."""

    player: PlayerId
    amount: int
    outcome: Literal["done", "insufficient", "failed"]


class CommandDone(Message, frozen=True, kw_only=True):
    """Answers `run_command`, also for a key that was run before."""

    key: Name


# Bridge to daemon: matches.


class OrderMatch(Message, frozen=True, kw_only=True):
    """An unrated match among these players. Needs the `admin` scope. Answered by `ack`."""

    id: RequestId
    kit: Line
    sides: Annotated[list[Players], Meta(max_length=MAX_MATCH_PLAYERS)]


class ArenaReady(Message, frozen=True, kw_only=True):
    match: Name
    attempt: Count
    cloned: bool = False


class ArenaFailed(Message, frozen=True, kw_only=True):
    match: Name
    attempt: Count
    reason: Line = ""
    unfit: bool = False
    """Only this match cannot be hosted, as for want of spawns. Its players are told `reason`."""


class MatchReport(Message, frozen=True, kw_only=True):
    """What every report of a started match has. Not itself a message on the wire."""

    match: Name
    attempt: Count
    score: PerSide = []
    """Rounds won, by side, including those that the order began with."""
    kills: PerPlayer = {}
    """In this attempt, as are the deaths."""
    deaths: PerPlayer = {}


class MatchPosition(MatchReport, frozen=True, kw_only=True):
    """Where a match stands. Not itself a message on the wire."""

    health: Annotated[dict[PlayerId, Fraction], Meta(max_length=MAX_MATCH_PLAYERS)] = {}
    chance: Fraction | None = None
    """The first side's chance to win, for a bridge that knows better than score and health."""


class MatchProgress(MatchPosition, frozen=True, kw_only=True):
    """Sent after each round, and at most once a second while health changes."""

    out: Players = []
    """Players who are out for good. They may queue again while the others fight on."""


class MatchInterrupted(MatchPosition, frozen=True, kw_only=True):
    """Kept on disk and sent again until an `ack`, or an `error` without `retry`, answers it."""

    id: RequestId


class MatchResult(MatchReport, frozen=True, kw_only=True):
    """Kept on disk and sent again until an `ack`, or an `error` without `retry`, answers it."""

    id: RequestId
    placings: PerSide
    """By side: 1 is first, and equal numbers are a draw."""


# Daemon to bridge: replies.


class Ack(Message, frozen=True, kw_only=True):
    """The request is done. An ending is safely stored, or was already."""

    id: RequestId


class Completions(Message, frozen=True, kw_only=True):
    id: RequestId
    options: list[str]


class Placeholders(Message, frozen=True, kw_only=True):
    id: RequestId
    values: dict[str, str]


class Balance(Message, frozen=True, kw_only=True):
    id: RequestId
    coins: int


# Daemon to bridge: what to show.


class CommandSpec(Struct, frozen=True, kw_only=True):
    name: str
    aliases: list[str]
    permission: str
    description: str


class Setup(Message, frozen=True, kw_only=True):
    """Follows `welcome`, and each reload."""

    commands: list[CommandSpec]
    permissions: dict[str, bool]
    """Each node that the daemon asks about: true if everyone has it by default, else operators."""
    kits: list[str]


class Chat(Message, frozen=True, kw_only=True):
    """One line. A click on it opens `link`, or runs `command` as the player."""

    player: PlayerId
    text: Text
    link: str | None = None
    command: str | None = None


class Title(Message, frozen=True, kw_only=True):
    player: PlayerId
    title: Text
    subtitle: Text = ""


class ActionBars(Message, frozen=True, kw_only=True):
    """Text by player. An empty one clears the bar."""

    bars: dict[PlayerId, Text]


class Teaser(Message, frozen=True, kw_only=True):
    """The state of one shared boss bar, and the changes to its viewers. Always drawn full.

    A null `text` hides it and keeps its viewers. The `featured` player does not see it. A player
    views one bar at most, so `add` also removes them from any other.
    """

    bar: str
    text: Text | None
    featured: PlayerId | None = None
    add: list[PlayerId] = []
    remove: list[PlayerId] = []


class Item(Struct, frozen=True, kw_only=True):
    slot: int
    icon: str
    """A modern item id in lower case, such as `diamond_sword`. Draw paper for an unknown one."""
    name: Text
    lore: list[Text] = []
    count: int = 1
    glow: bool = False


class Menu(Message, frozen=True, kw_only=True):
    """Opens a chest menu. With `refresh`, redraws that `menu` if it is still open."""

    player: PlayerId
    menu: RequestId
    title: Text
    rows: int
    items: list[Item]
    refresh: bool = False


class CloseMenu(Message, frozen=True, kw_only=True):
    player: PlayerId


class HotbarExtra(Struct, frozen=True, kw_only=True):
    item: Item
    command: str


class Hotbar(Message, frozen=True, kw_only=True):
    """The lobby item, held while the player is `available`. Using it sends `command`."""

    player: PlayerId
    item: Item | None
    command: str = ""
    extras: list[HotbarExtra] = []
    """More lobby items, such as the one that leaves the queues. They replace the earlier ones."""


class Remember(Message, frozen=True, kw_only=True):
    """The player's queues and party, opaque. Echoed in a resync, so a restart costs no place."""

    player: PlayerId
    memo: Memo | None


class RunCommand(Message, frozen=True, kw_only=True):
    """A season's reward, for the console. Note the key on disk first, and never run one twice."""

    key: Name
    line: str


class Exchange(Message, frozen=True, kw_only=True):
    """The player wants that much of the server's money as coins; if negative, the other way."""

    player: PlayerId
    amount: int


# Daemon to bridge: matches.


class Fighter(Struct, frozen=True, kw_only=True):
    player: PlayerId
    name: str
    home: str | None = None
    """The server that they come from, or null if it is the one that hosts the match.

    If the match ends while the daemon is unreachable, the bridge sends them back there.
    """


class ArenaOrder(Message, frozen=True, kw_only=True):
    """Answer with `arena_ready` or `arena_failed`, then hold the arena and await the players.

    Free it on `match_cancel`, or if the connection or `lease_seconds` ends before `match_start`.
    """

    match: Name
    attempt: Count
    kit: str
    sides: list[list[Fighter]]
    rounds_to_win: int
    score: list[int]
    """By side; all 0 unless the match is resumed."""
    on_quit: Literal["forfeit", "suspend"]
    lease_seconds: float
    queue_type: str | None = None
    """Null for a kit without types, and in a challenge."""
    rated: bool = False


class Transfer(Message, frozen=True, kw_only=True):
    player: PlayerId
    server: str


class MatchStart(Message, frozen=True, kw_only=True):
    """Everyone has arrived: teleport them in. One who is gone by now has quit the match.

    A bridge that no longer holds the arena answers with `match_interrupted`.
    """

    match: Name
    attempt: Count
    countdown: dict[PlayerId, list[Text]]
    """Titles to show before each round, a second apart. The round begins with the last."""


class MatchCancel(Message, frozen=True, kw_only=True):
    """Ends that attempt, started or not, with no result. Its players return to the lobby."""

    match: Name
    attempt: Count


FromBridge = (
    ServerStatus
    | Sync
    | PlayerJoin
    | PlayerUpdate
    | PlayerQuit
    | AwaitLoaded
    | Command
    | Complete
    | MenuClick
    | MenuClosed
    | SetParty
    | GetPlaceholders
    | MoveCoins
    | Exchanged
    | CommandDone
    | OrderMatch
    | ArenaReady
    | ArenaFailed
    | MatchProgress
    | MatchInterrupted
    | MatchResult
)
"""What a bridge says once it is welcome, besides `ping`, `pong` and `error`."""

FromDaemon = (
    Ack
    | Error
    | Completions
    | Placeholders
    | Balance
    | Setup
    | Chat
    | Title
    | ActionBars
    | Teaser
    | Menu
    | CloseMenu
    | Hotbar
    | Remember
    | RunCommand
    | Exchange
    | ArenaOrder
    | Transfer
    | MatchStart
    | MatchCancel
)
"""What the daemon says after `welcome`, besides `ping` and `pong`."""
