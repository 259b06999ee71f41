"""What players see of a tournament: the bracket in chat, their action bar, and a menu button."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from daemon.core.features.tournament.bracket import teams_in_round
from daemon.core.features.tournament.state import Tournament, Tournaments
from daemon.core.lobby.action_bars import BarText
from daemon.core.model.phrases import Phrase, duration, phrase
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from plugin_protocol.messages import Item

_MAX_ROWS = 8
_ROUNDS = {2: "final", 4: "semi", 8: "quarter"}

_Click = Callable[[Player], object]


def round_name(position: int) -> Phrase:
    count = teams_in_round(position)
    return phrase(f"tournament.round.{_ROUNDS.get(count, 'other')}", count=count)


def _awaited(tournament: Tournament, player: Player) -> Phrase | None:
    """Says whom a player who is still in the tournament meets next, as far as that is known."""
    team, bracket = tournament.team_of.get(player.id), tournament.bracket
    if team is None or not tournament.is_playing_on(team):
        return None
    position = bracket.reached(team)
    other = 2 * position + (bracket.holder(2 * position) == team)
    if (opponent := bracket.holder(other)) is not None:
        names = tournament.label(opponent)
        return phrase("tournament.next", round=round_name(position), opponent=names)
    if teams := bracket.pairing(other):
        one, another = map(tournament.label, teams)
        return phrase("tournament.awaiting-winner", one=one, other=another)
    return phrase("tournament.awaiting", round=round_name(position))


def _teams_left(tournament: Tournament) -> int:
    return sum(map(tournament.is_playing_on, tournament.teams))


@dataclass(frozen=True, slots=True)
class TournamentScreens:
    env: Env
    tournaments: Tournaments

    def show(self, player: Player) -> None:
        tournament, chat = self.tournaments.current, self.env.out.chat
        if tournament is None or tournament.record.ended_at is not None:
            chat(player, phrase("tournament.none"))
        elif tournament.is_running:
            for line in self._bracket(tournament, player):
                chat(player, line)
        else:
            left = duration(tournament.record.starts_at - self.env.clock.now)
            values = {"kit": tournament.title, "count": len(tournament.entered), "time": left}
            chat(player, phrase("tournament.sign-up", **values), command="/tournament join")

    def bar_for(self, player: Player) -> BarText | None:
        tournament = self.tournaments.current
        text = _awaited(tournament, player) if tournament else None
        return BarText(str(text(player.voice))) if text else None

    def button(
        self, join: _Click, leave: _Click, player: Player, slot: int
    ) -> tuple[Item, _Click] | None:
        tournament = self.tournaments.current
        if tournament is None or tournament.record.ended_at is not None:
            return None
        has_entered, count = player.id in tournament.team_of, len(tournament.entered)
        key, click = ("leave", leave) if has_entered else ("join", join)
        if tournament.is_running:
            key, click, count = "show", self.show, _teams_left(tournament)
        name = player.voice.say("tournament.menu", kit=tournament.title)
        lore = player.voice.say(f"tournament.menu-{key}", count=count).splitlines()
        return Item(slot=slot, icon="gold_ingot", name=name, lore=lore, glow=has_entered), click

    def _bracket(self, tournament: Tournament, player: Player) -> Iterator[Phrase]:
        bracket, counts = tournament.bracket, {"count": len(tournament.entered)}
        left, due = _teams_left(tournament), bracket.due()
        yield phrase("tournament.heading", kit=tournament.title, left=left, **counts)
        for position in due[:_MAX_ROWS]:
            one, other = map(tournament.label, bracket.pairing(position) or ())
            key = "row-playing" if bracket.bout(position).match else "row-next"
            yield phrase(f"tournament.{key}", round=round_name(position), one=one, other=other)
        if len(due) > _MAX_ROWS:
            yield phrase("tournament.more", count=len(due) - _MAX_ROWS)
        if own := _awaited(tournament, player):
            yield own
