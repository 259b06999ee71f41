"""Lists and reads this realm's tournaments."""

from typing import Annotated

from msgspec import Meta

from daemon.config.problems import quoted
from daemon.core.features.tournament.requests import ReadTournament, ReadTournaments
from daemon.web.access import Privilege
from daemon.web.api.fields import Paging, Text
from daemon.web.backend import Backend, Call
from daemon.web.brackets import BracketView, TournamentView, bracket_view, tournament_view
from daemon.web.problems import RefusalError
from daemon.web.routing import Args, Routes
from daemon.web.views import Page

routes = Routes("Tournaments")

LATEST = "latest"


class OfTournament(Args, frozen=True):
    tournament: Annotated[Text, Meta(description="Its id, or `latest`.")]


@routes.get("/api/v1/tournaments", Privilege.READ)
async def list_tournaments(call: Call, args: Paging) -> Page[TournamentView]:
    """The tournaments, newest first."""
    return await read_list(call.daemon, args)


@routes.get("/api/v1/tournaments/{tournament}", Privilege.READ)
async def get_tournament(call: Call, args: OfTournament) -> BracketView:
    """A tournament with its entrants and its bracket."""
    return await read_bracket(call.daemon, args.tournament)


async def read_list(daemon: Backend, paging: Paging) -> Page[TournamentView]:
    records = await daemon.read(ReadTournaments(*paging.window, _realm(daemon)))
    return paging.page([tournament_view(record) for record in records])


async def read_bracket(daemon: Backend, tournament: str) -> BracketView:
    wanted = None if tournament == LATEST else tournament
    stored = await daemon.read(ReadTournament(wanted, _realm(daemon)))
    if stored is None:
        which = "yet" if tournament == LATEST else quoted(tournament)
        raise RefusalError("unknown", f"There is no tournament {which}.")
    return bracket_view(stored)


def _realm(daemon: Backend) -> str:
    return daemon.settings.config.store.realm
