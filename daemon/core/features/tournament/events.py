"""What tournaments announce to logs, webhooks and replays."""

from daemon.core.features.tournament.requests import TournamentRecord
from daemon.core.model.events import Event
from daemon.core.model.records import Identity


class TournamentOpened(Event, frozen=True):
    tournament: TournamentRecord


class TournamentEnded(Event, frozen=True):
    """A tournament was won or cancelled, and that is committed with its prizes."""

    tournament: TournamentRecord
    winners: tuple[Identity, ...]
    """The winning team. It is empty if the tournament was cancelled."""
