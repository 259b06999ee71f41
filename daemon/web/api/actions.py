"""The routes that change something. Each answers once the change is stored."""

from typing import Annotated

from msgspec import Meta

from daemon.core import api
from daemon.errors import KitqueueError
from daemon.web.access import Tokens
from daemon.web.api.fields import (
    KitField,
    NoArgs,
    OfMatch,
    OfPlayer,
    PlayerField,
    SeasonField,
    Text,
)
from daemon.web.backend import Call
from daemon.web.problems import RefusalError
from daemon.web.routing import Args, Routes
from daemon.web.views import Done, Reloaded
from plugin_protocol.messages import MAX_MATCH_PLAYERS

routes = Routes("Actions")


class OfKits(Args, frozen=True):
    kit: Annotated[
        KitField | None, Meta(description="A kit, a type or `kit:type`. Left out, all.")
    ] = None


class RotationOptions(Args, frozen=True):
    season: Annotated[
        SeasonField | None, Meta(description="The season to end. With it, a repeat is harmless.")
    ] = None
    keep: Annotated[
        Annotated[float, Meta(ge=0, le=1)] | None,
        Meta(description="The share of a rating's lead that is kept. Left out, `season.keep`."),
    ] = None


class OfServer(Args, frozen=True):
    server: Text


class NewRating(OfPlayer, frozen=True):
    kit: KitField
    rating: Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]


class Payment(OfPlayer, frozen=True):
    amount: Annotated[int, Meta(ge=1, le=10**12)]
    key: Annotated[Text, Meta(description="Yours to choose. Sent again, it moves nothing more.")]


class NewMatch(Args, frozen=True):
    kit: KitField
    sides: Annotated[
        list[Annotated[list[PlayerField], Meta(min_length=1, max_length=MAX_MATCH_PLAYERS)]],
        Meta(min_length=2, max_length=MAX_MATCH_PLAYERS),
    ]


async def _act(call: Call, command: api.AdminCommand) -> Done:
    reply = await call.daemon.admin(call.actor, command)
    if reply.outcome != "done":
        raise RefusalError(reply.outcome, reply.message)
    return Done(reply.message)


@routes.post("/api/v1/lock")
async def lock(call: Call, args: OfKits) -> Done:
    """Empty the queues and refuse joins. Running matches finish."""
    return await _act(call, api.Lock(args.kit))


@routes.post("/api/v1/unlock")
async def unlock(call: Call, args: OfKits) -> Done:
    """Open the queues again."""
    return await _act(call, api.Unlock(args.kit))


@routes.post("/api/v1/reload")
async def reload(call: Call, args: NoArgs) -> Reloaded:
    """Read config.yml, lang/ and the tokens again.

    If the files have problems, the answer is `bad-config` with one in each of `details`.
    """
    if problems := await call.daemon.reload():
        message = "Nothing was reloaded, and the earlier settings stay in force."
        raise RefusalError("bad-config", message, problems)
    waiting = list(call.daemon.restart_needed)
    note = f" A restart is needed for {', '.join(waiting)}." if waiting else ""
    try:
        Tokens(call.daemon.settings)
    except KitqueueError as error:
        note += f" The earlier tokens stay in force. {error}"
    return Reloaded(f"Reloaded.{note}", waiting)


@routes.post("/api/v1/seasons/rotate")
async def rotate_season(call: Call, args: RotationOptions) -> Done:
    """Begin a season rotation.

    It goes on after the answer: it is over when the status shows the next season.
    """
    return await _act(call, api.RotateSeason(args.keep, args.season))


@routes.post("/api/v1/servers/{server}/drain")
async def drain(call: Call, args: OfServer) -> Done:
    """Send a server no new matches until it has restarted."""
    return await _act(call, api.Drain(args.server))


@routes.post("/api/v1/servers/{server}/undrain")
async def undrain(call: Call, args: OfServer) -> Done:
    """Send a drained server matches again."""
    return await _act(call, api.Drain(args.server, draining=False))


@routes.post("/api/v1/matches")
async def start_match(call: Call, args: NewMatch) -> Done:
    """Start an unrated match among players who are online and free. They are not asked."""
    return await _act(call, api.StartMatch(args.kit, tuple(map(tuple, args.sides))))


@routes.post("/api/v1/matches/{match}/void")
async def void_match(call: Call, args: OfMatch) -> Done:
    """Void a match, reversing its rating changes and returning its stakes."""
    return await _act(call, api.VoidMatch(args.match))


@routes.post("/api/v1/matches/{match}/resolve")
async def resolve_match(call: Call, args: OfMatch) -> Done:
    """Resolve a match now, by winning chance."""
    return await _act(call, api.ResolveMatch(args.match))


@routes.post("/api/v1/players/{player}/rating")
async def set_rating(call: Call, args: NewRating) -> Done:
    """Set a player's rating in one kit, in the current season."""
    return await _act(call, api.SetRating(args.player, args.kit, args.rating))


@routes.post("/api/v1/players/{player}/release")
async def release(call: Call, args: OfPlayer) -> Done:
    """Free a stuck player from their queues, cooldown and match."""
    return await _act(call, api.Release(args.player))


@routes.post("/api/v1/players/{player}/ban")
async def ban(call: Call, args: OfPlayer) -> Done:
    """Ban a player from rated and staked kits."""
    return await _act(call, api.Ban(args.player))


@routes.post("/api/v1/players/{player}/unban")
async def unban(call: Call, args: OfPlayer) -> Done:
    """Lift a ban."""
    return await _act(call, api.Ban(args.player, banned=False))


@routes.post("/api/v1/players/{player}/erase")
async def erase(call: Call, args: OfPlayer) -> Done:
    """Erase a player's name and UUID from everything stored. It cannot be undone."""
    return await _act(call, api.Erase(args.player))


@routes.post("/api/v1/players/{player}/deposit")
async def deposit(call: Call, args: Payment) -> Done:
    """Give a player coins."""
    return await _act(call, api.AdjustCoins(args.player, args.amount, args.key))


@routes.post("/api/v1/players/{player}/withdraw")
async def withdraw(call: Call, args: Payment) -> Done:
    """Take coins from a player, if they have that many."""
    return await _act(call, api.AdjustCoins(args.player, -args.amount, args.key))
