"""What staff can do to players, matches, servers and their own tokens."""

from typing import Annotated

from msgspec import Meta, Struct

from daemon.core.features.staff.requests import ListedBan, Member
from daemon.core.model.admin import (
    ONE_LINE,
    AdminCommand,
    Declaration,
    Done,
    Duration,
    KitField,
    Listing,
    MatchField,
    PlayerField,
    Preview,
    Previewed,
    Role,
    Text,
)

MAX_RATING = 1_000_000

_Reason = Annotated[str, Meta(min_length=1, max_length=200, pattern=ONE_LINE)]
_Member = Annotated[Text, Meta(description="The name that the audit log shows for them.")]
_Server = Annotated[Text, Meta(description="Its name, as the status shows it.")]


class Reloaded(Done, frozen=True):
    """`restart_needed` names the changed keys that only a restart puts in force."""

    restart_needed: list[str]


class Reload(AdminCommand, frozen=True):
    """Read config.yml, lang/ and the token files again, keeping every queue and match.

    If the files have problems, nothing changes. The API then answers `bad-config`, with one problem
    in each of `details`.
    """

    declared = Declaration("reload", "POST /reload", "admin", answer=Reloaded, needs_store=False)


class Drain(AdminCommand, frozen=True):
    """Send a game server no new matches, so that it can restart.

    Its running matches finish. The drain ends when the server has restarted, or is undrained.
    """

    declared = Declaration("drain <server>", "POST /servers/{server}/drain", "admin", "arena-2")
    server: _Server
    undo: Annotated[bool, Meta(description="Send it matches again, as `undrain` does.")] = False


class Undrain(AdminCommand, frozen=True):
    """Send a drained server matches again."""

    declared = Declaration(
        "undrain <server>",
        "POST /servers/{server}/undrain",
        "admin",
        "arena-2",
        permission="kitqueue.admin.drain",
    )
    server: _Server


class Release(AdminCommand, frozen=True):
    """Free a stuck player from their queues, cooldown and match."""

    declared = Declaration(
        "release <player>",
        "POST /players/{player}/release",
        "moderator",
        "Steve",
        "Take {player} out of their queues and any match?",
    )
    player: PlayerField


class Ban(Previewed, frozen=True):
    """Ban a player from rated and staked queues and from tournaments.

    Their found match is called off, the one being played is voided, and their unpaid rewards are
    held. It replaces any ban that they have.
    """

    declared = Declaration(
        "ban <player> [duration] [reason...]",
        "POST /players/{player}/ban",
        "moderator",
        "Steve 30d reach hacks --refund 7d",
        "Ban {player}?",
        Preview,
        "Staff",
        option_permissions={"refund": "kitqueue.admin.refund"},
    )
    player: PlayerField
    duration: Annotated[
        Duration | None, Meta(description="Such as 12h, 7d or 2w. Left out, the ban has no end.")
    ] = None
    reason: Annotated[_Reason | None, Meta(description="The player is told this.")] = None
    all_queues: Annotated[bool, Meta(description="Close unrated queues to them too.")] = False
    refund: Annotated[
        Duration | None, Meta(description="Also take back their wins of this long, such as 7d.")
    ] = None


class Unban(AdminCommand, frozen=True):
    """Lift a player's ban."""

    declared = Declaration(
        "unban <player>", "POST /players/{player}/unban", "moderator", "Steve", panel="Staff"
    )
    player: PlayerField


class BanList(Done, frozen=True):
    items: tuple[ListedBan, ...]
    next_offset: int | None


class ListBans(Listing, frozen=True):
    """List the bans in force, newest first."""

    declared = Declaration("bans", "GET /bans", "viewer", answer=BanList, panel="Staff")


class Refund(Previewed, frozen=True):
    """Take back a player's recent wins.

    Each victim gets back their rating, skill, stake and match of the day, and is told. Those who
    beat the player keep their wins. Doing it again takes nothing back twice.
    """

    declared = Declaration(
        "refund <player> <duration>",
        "POST /players/{player}/refund",
        "moderator",
        "Steve 7d --dry-run",
        "Take back {player}'s wins of the last {duration}?",
        Preview,
        "Staff",
    )
    player: PlayerField
    duration: Annotated[Duration, Meta(description="How far back to go, such as 12h or 7d.")]


class UndoRefund(Previewed, frozen=True):
    """Undo the latest refund of a player's wins, so that those matches count again."""

    declared = Declaration(
        "undo-refund <player>",
        "POST /players/{player}/undo-refund",
        "moderator",
        "Steve",
        "Make those wins of {player} count again?",
        Preview,
        "Staff",
    )
    player: PlayerField


class Reset(Previewed, frozen=True):
    """Make a player's ratings and hidden skill begin again. Their history stays."""

    declared = Declaration(
        "reset <player>",
        "POST /players/{player}/reset",
        "moderator",
        "Steve",
        "Reset {player}'s ratings and skill? This cannot be undone.",
        Preview,
        "Staff",
    )
    player: PlayerField


class Contender(Struct, frozen=True):
    """One player as they stood when the match was found, and what it did to them.

    `wait` is in seconds, and `ping` in milliseconds. `skill` is on the scale of `rating`.
    """

    player: str
    name: str
    side: int
    wait: float | None
    ping: int | None
    rating: float
    skill: float | None
    rating_change: float | None
    coins: int


class MatchStory(Done, frozen=True):
    players: tuple[Contender, ...]


class ExplainMatch(AdminCommand, frozen=True):
    """Explain a match: each player's wait, ping, rating and skill, and why they gained or lost."""

    declared = Declaration(
        "match <match>",
        "GET /matches/{match}/explain",
        "viewer",
        "MATCH",
        None,
        MatchStory,
        "Staff",
    )
    match: MatchField


class VoidMatch(Previewed, frozen=True):
    """Void a match: reverse its rating changes and return its stakes."""

    declared = Declaration(
        "void <match>",
        "POST /matches/{match}/void",
        "moderator",
        "MATCH",
        "Void match {match}? This cannot be undone.",
        Preview,
        "Staff",
    )
    match: MatchField


class ResolveMatch(Previewed, frozen=True):
    """Resolve a match now, by each side's chance of winning."""

    declared = Declaration(
        "resolve <match>",
        "POST /matches/{match}/resolve",
        "moderator",
        "MATCH",
        "Resolve match {match} by winning chance? It can no longer be resumed.",
        Preview,
        "Staff",
    )
    match: MatchField


class SetRating(AdminCommand, frozen=True):
    """Set a player's rating in one kit, in the current season."""

    declared = Declaration(
        "set-rating <player> <kit> <rating>",
        "POST /players/{player}/rating",
        "admin",
        "Steve sumo 1200",
        "Set {player}'s rating in {kit} to {rating}?",
        panel="Ratings",
    )
    player: PlayerField
    kit: KitField
    rating: Annotated[float, Meta(ge=-MAX_RATING, le=MAX_RATING, description="The new rating.")]


class Erase(AdminCommand, frozen=True):
    """Erase a player's personal data, for good. Others' histories and the coins still add up."""

    declared = Declaration(
        "erase <player>",
        "POST /players/{player}/erase",
        "admin",
        "Steve",
        "Erase {player}'s name, UUID and ratings for good?",
        panel="Data",
    )
    player: PlayerField


class NewToken(Done, frozen=True):
    """Only a hash of `token` is stored, so it cannot be shown again."""

    token: str


class AddStaff(AdminCommand, frozen=True):
    """Give a member of staff a token of their own, with a role."""

    # Chat is logged, so no token is ever shown in the game.
    declared = Declaration(
        "staff add <name> <role>",
        "POST /staff",
        "admin",
        "Alex moderator",
        None,
        NewToken,
        "Staff",
        under=None,
    )
    name: _Member
    role: Annotated[Role, Meta(description="One of viewer, moderator and admin.")]


class Enrol(AddStaff, frozen=True):
    """What the API makes of `AddStaff` for the core, once it has made the token."""

    digest: str


class StaffList(Done, frozen=True):
    items: tuple[Member, ...]


class ListStaff(AdminCommand, frozen=True):
    """List the members of staff who have a token, with their roles."""

    declared = Declaration("staff list", "GET /staff", "admin", answer=StaffList)


class RemoveStaff(AdminCommand, frozen=True):
    """Take a member's token away. It stops working at once, in every realm."""

    declared = Declaration(
        "staff remove <name>",
        "POST /staff/{name}/remove",
        "admin",
        "Alex",
        "Take {name}'s token away?",
    )
    name: _Member
