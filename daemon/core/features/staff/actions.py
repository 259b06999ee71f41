"""What staff can do to players, matches and servers."""

from typing import Annotated

from msgspec import Meta

from daemon.core.model.admin import (
    AdminCommand,
    Declaration,
    Done,
    KitField,
    MatchField,
    PlayerField,
    Text,
)

MAX_RATING = 1_000_000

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


class Ban(AdminCommand, frozen=True):
    """Ban a player from rated and staked kits."""

    declared = Declaration(
        "ban <player>",
        "POST /players/{player}/ban",
        "moderator",
        "Steve",
        "Ban {player}?",
        panel="Staff",
    )
    player: PlayerField


class Unban(AdminCommand, frozen=True):
    """Lift a player's ban."""

    declared = Declaration(
        "unban <player>", "POST /players/{player}/unban", "moderator", "Steve", panel="Staff"
    )
    player: PlayerField


class VoidMatch(AdminCommand, frozen=True):
    """Void a match: reverse its rating changes and return its stakes."""

    declared = Declaration(
        "void <match>",
        "POST /matches/{match}/void",
        "moderator",
        "MATCH",
        "Void match {match}? This cannot be undone.",
        panel="Staff",
    )
    match: MatchField


class ResolveMatch(AdminCommand, frozen=True):
    """Resolve a match now, by each side's chance of winning."""

    declared = Declaration(
        "resolve <match>",
        "POST /matches/{match}/resolve",
        "moderator",
        "MATCH",
        "Resolve match {match} by winning chance? It can no longer be resumed.",
        panel="Staff",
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
