"""Builds the tournaments' parts, and connects them to the commands, events and screens."""

from functools import partial
from typing import Any

from daemon.core.features.host import FeatureHost
from daemon.core.features.party.state import Parties
from daemon.core.features.queue.menus import MenuView
from daemon.core.features.tournament import actions
from daemon.core.features.tournament.ending import Ending
from daemon.core.features.tournament.entering import Entering
from daemon.core.features.tournament.events import TournamentEnded
from daemon.core.features.tournament.hosting import Hosting
from daemon.core.features.tournament.playing import Playing
from daemon.core.features.tournament.requests import ReadTournament, ReadTournaments
from daemon.core.features.tournament.schedule import REMEMBERED, Timetable
from daemon.core.features.tournament.state import Tournaments
from daemon.core.features.tournament.views import TournamentScreens
from daemon.core.lobby.commands import Verb, bare
from daemon.core.match.signals import PlayersFreed
from daemon.core.model import signals
from daemon.core.model.events import ClaimCancelled, MatchClosed
from daemon.core.model.player import Activity

_PLAY = "kitqueue.tournament"


def install(host: FeatureHost, parties: Parties, menus: MenuView) -> Tournaments:
    env, lobby, lifecycle = host.env, host.lobby, host.lifecycle
    tournaments = Tournaments(env, lobby.players)
    ending = Ending(env, lobby.screens, lifecycle, tournaments)
    playing = Playing(env, lobby.servers, lifecycle, tournaments, ending)
    entering = Entering(env, lobby.screens, parties, tournaments, playing, ending)
    hosting = Hosting(env, lobby.gates, tournaments, entering, playing, ending)
    timetable = Timetable(env, lobby.alerts, tournaments, entering)
    view = TournamentScreens(env, tournaments)

    lobby.admin.add(actions.HostTournament, hosting.host)
    lobby.admin.add(actions.StartTournament, hosting.start)
    lobby.admin.add(actions.CancelTournament, hosting.cancel)
    lobby.admin.add_for_player(actions.Disqualify, hosting.disqualify)
    lobby.admin.add_for_player(actions.AdvanceEntrant, hosting.advance)
    lobby.commands.add(_verb(entering, view))
    lobby.gates.add_playing_rule(entering.refusal_to_play)
    lobby.gates.add_waiting_rule(entering.refusal_to_play)
    lobby.bars.add_source(Activity.IDLE, view.bar_for)
    menus.add_shortcut(partial(view.button, entering.join, entering.leave))
    lifecycle.matches.add_extra_writes(playing.writes_for)

    def players_freed(event: PlayersFreed) -> None:
        for player in event.players:
            playing.review_bout_of(player)

    on = env.events.on
    on(MatchClosed, playing.match_closed)
    on(ClaimCancelled, playing.claim_cancelled)
    on(PlayersFreed, players_freed)
    on(signals.PlayerChanged, lambda event: playing.review_bout_of(event.player))
    on(signals.PlayerGone, playing.player_gone)
    on(signals.ProfileChanged, entering.profile_changed)
    on(signals.PlayerErased, entering.player_erased)
    on(TournamentEnded, playing.stop)
    for kind in TournamentEnded, signals.Reconfigured, signals.WallClockChanged:
        on(kind, timetable.plan)

    def loaded(answers: list[Any]) -> None:
        latest, past = answers
        tournaments.load(latest)
        timetable.remember(record.occasion for record in reversed(past))
        timetable.plan()
        if latest and (tournament := tournaments.current) and tournament.record is latest.record:
            entering.restore(tournament)

    def load() -> None:
        reads = ReadTournament(), ReadTournaments(0, REMEMBERED)
        env.store.ask_all(reads, loaded, failed=env.store.later(load))

    load()
    return tournaments


def _verb(entering: Entering, view: TournamentScreens) -> Verb:
    words = [Verb("join", _PLAY, bare(entering.join)), Verb("leave", _PLAY, bare(entering.leave))]
    return Verb("tournament", _PLAY, bare(view.show), verbs=words, only_shows=True)
