"""The JSON that anyone may fetch. Each route is `unknown` unless the pages are public."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from daemon.config import Settings
from daemon.core.model.records import Identity
from daemon.errors import KitqueueError
from daemon.web.access import Privilege
from daemon.web.api import boards, tournaments
from daemon.web.api.fields import Paging, Text
from daemon.web.backend import Backend, Call
from daemon.web.brackets import BracketView, TournamentView
from daemon.web.problems import RefusalError
from daemon.web.public import players
from daemon.web.routing import Args, Routes
from daemon.web.views import BoardView, Page

routes = Routes("Public")


class NameSearch(Args, frozen=True):
    search: Annotated[Text, Meta(description="How the name begins, in any case.")]


@routes.get("/leaderboard.json", Privilege.ANYONE)
async def get_public_leaderboard(call: Call, args: boards.BoardPage) -> BoardView:
    """A leaderboard, for anyone. It is `unknown` unless `http.public-leaderboard` is on."""
    with _for_anyone(call.daemon.settings):
        return await boards.read_board(call.daemon, args)


@routes.get("/leaderboard/players.json", Privilege.ANYONE)
async def search_public_players(call: Call, args: NameSearch) -> list[Identity]:
    """Up to 30 players whose present or former name begins so."""
    with _for_anyone(call.daemon.settings):
        return list(await players.search(call.daemon, args.search))


@routes.get("/leaderboard/player.json", Privilege.ANYONE)
async def get_public_player(call: Call, args: players.PublicPlayerQuery) -> players.PublicPlayer:
    """A player's ranks, rating chart, recent matches and past seasons."""
    with _for_anyone(call.daemon.settings):
        return await players.read_player(call.daemon, args)


@routes.get("/leaderboard/tournaments.json", Privilege.ANYONE)
async def list_public_tournaments(call: Call, args: Paging) -> Page[TournamentView]:
    """The tournaments, newest first."""
    with _for_anyone(call.daemon.settings):
        return await tournaments.read_list(call.daemon, args)


@routes.get("/leaderboard/tournament.json", Privilege.ANYONE)
async def get_public_tournament(call: Call, args: tournaments.OfTournament) -> BracketView:
    """A tournament with its bracket. An entrant who was disqualified is only said to be `out`."""
    with _for_anyone(call.daemon.settings):
        return await read_public_bracket(call.daemon, args.tournament)


async def read_public_bracket(daemon: Backend, tournament: str) -> BracketView:
    """A ban disqualifies, and bans are private, so this does not say why an entrant left."""
    view = await tournaments.read_bracket(daemon, tournament)
    entrants = [
        replace(each, state="out", place=None)
        if each.state in ("disqualified", "withdrawn")
        else each
        for each in view.entrants
    ]
    return replace(view, entrants=entrants)


def require_public(settings: Settings) -> None:
    if not settings.config.http.public_leaderboard:
        message = "The leaderboard is not public. The owner can set http.public-leaderboard."
        raise RefusalError("unknown", message)


@contextmanager
def _for_anyone(settings: Settings) -> Iterator[None]:
    require_public(settings)
    try:
        yield
    except KitqueueError:
        # The cause names the database's address or path.
        raise KitqueueError("The leaderboard cannot be read now. Try again shortly.") from None
