"""The commands that everyone has."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from daemon.core.commands.dispatch import MAX_COMPLETIONS, Verb
from daemon.core.flows.forming import Forming
from daemon.core.flows.joining import Joining
from daemon.core.flows.leaving import Leaving
from daemon.core.flows.lookups import Lookups
from daemon.core.flows.parties import PartyChanges
from daemon.core.flows.resuming import Resuming
from daemon.core.model.player import Player
from daemon.core.state.join_rules import Refusal
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings
from daemon.core.views.menus import LeaveAll, MenuView, Toggle
from daemon.core.views.waits import WaitView
from plugin_protocol.messages import MenuClick

_MAX_DIGITS = 6
_QUEUE, _PARTY = "kitqueue.queue", "kitqueue.party"


def number(word: str) -> int | None:
    """A page or a season: a small whole number from 1."""
    is_small = word.isascii() and word.isdigit() and len(word) <= _MAX_DIGITS
    return (int(word) or None) if is_small else None


def _bare(action: Callable[[Player], object]) -> Callable[[Player, str], object]:
    return lambda player, _: action(player)


@dataclass(frozen=True, slots=True)
class PlayerCommands:
    settings: LiveSettings
    out: Outbox
    seasons: Seasons
    players: Players
    parties: Parties
    servers: Servers
    menus: MenuView
    waits: WaitView
    joining: Joining
    leaving: Leaving
    forming: Forming
    resuming: Resuming
    party_changes: PartyChanges
    lookups: Lookups

    def verbs(self) -> list[Verb]:
        joining, resuming = self.joining, self.resuming
        answer = self.forming.answer
        after_queue = (
            Verb("why", _QUEUE, self._why),
            Verb("accept", _QUEUE, _bare(partial(answer, accepted=True))),
            Verb("decline", _QUEUE, _bare(partial(answer, accepted=False))),
        )
        return [
            Verb("queue", _QUEUE, self._queue, ("q",), self.kit_ids, after_queue),
            Verb("quickqueue", _QUEUE, _bare(joining.quick), ("qq",)),
            Verb("requeue", _QUEUE, _bare(joining.requeue), ("rq",)),
            # Not under the queue's permission: whoever loses that must still be able to leave.
            Verb("leavequeue", "kitqueue.help", self._leave, ("lq",)),
            Verb("party", _PARTY, self._party_usage, verbs=self._party_verbs()),
            Verb("resume", "kitqueue.resume", resuming.ask, (), lambda p, _: resuming.others(p)),
            Verb("stats", "kitqueue.stats", self.lookups.stats, options=self._names),
            Verb("leaderboard", "kitqueue.leaderboard", self._leaderboard, ("lb",), self.kit_ids),
            Verb("history", "kitqueue.history", self._history),
            Verb("coins", "kitqueue.coins", self._coins),
        ]

    def click(self, player: Player, message: MenuClick) -> None:
        choice = self.menus.click(player, message)
        if isinstance(choice, LeaveAll):
            self.leaving.leave_all(player)
        elif isinstance(choice, Toggle) and (kit := self.settings.kits.get(choice.kit)):
            self.joining.toggle(player, kit)

    def kit_ids(self, player: Player, begun: str) -> Iterable[str]:
        return (kit.id for kit in self.settings.enabled_kits)

    def _party_verbs(self) -> tuple[Verb, ...]:
        actions = self.party_changes

        def inviters(player: Player, begun: str) -> Iterable[str]:
            return (each.name for each in actions.inviters(player))

        def members(player: Player, begun: str) -> Iterable[str]:
            return (each.name for each in self.parties.present(player) if each is not player)

        return (
            Verb("invite", _PARTY, partial(self._with_other, actions.invite), options=self._names),
            Verb("accept", _PARTY, partial(self._answer, actions.accept), options=inviters),
            Verb("decline", _PARTY, partial(self._answer, actions.decline), options=inviters),
            Verb("leave", _PARTY, _bare(actions.leave)),
            Verb("kick", _PARTY, actions.kick, options=members),
            Verb("list", _PARTY, _bare(actions.show)),
        )

    def _names(self, player: Player, begun: str) -> Iterable[str]:
        """Of those on the same server: a whole network is too many to search at each key."""
        neighbours = self.servers.connected[player.server or ""].players.values()
        names = (each.name for each in neighbours if each.name.lower().startswith(begun))
        return islice(names, MAX_COMPLETIONS)

    def _queue(self, player: Player, name: str) -> None:
        if not name and player.free:
            self.menus.show(player)
        elif not name:
            self.joining.refuse(player, Refusal("busy"))
        elif kit := self.settings.find_kit(name):
            self.joining.toggle(player, kit)
        else:
            self.out.chat(player, self.settings.unknown_kit(name))

    def _why(self, player: Player, _: str) -> None:
        for line in self.waits.why(player):
            self.out.chat(player, line)

    def _leave(self, player: Player, _: str) -> None:
        if not self.leaving.leave_all(player):
            self.out.tell(player, "queue.in-match" if player.in_match else "queue.not-in-any")

    def _party_usage(self, player: Player, _: str) -> None:
        self.out.tell(player, "party.usage")

    def _answer(self, action: Callable[[Player, Player], None], player: Player, name: str) -> None:
        if not name and len(inviters := self.party_changes.inviters(player)) == 1:
            name = inviters[0].id
        self._with_other(action, player, name)

    def _with_other(
        self, action: Callable[[Player, Player], None], player: Player, name: str
    ) -> None:
        if not name:
            self._party_usage(player, name)
        elif other := self.players.find(name):
            action(player, other)
        else:
            self.out.tell(player, "command.not-online", player=name)

    def _leaderboard(self, player: Player, rest: str) -> None:
        """[kit] [page] [season], where a kit may be called 1.8 or 2."""
        words, numbers = rest.split(), list[int]()
        while words and not self.settings.find_kit(" ".join(words)) and (last := number(words[-1])):
            numbers.insert(0, last)
            words.pop()
        name = " ".join(words)
        kit = self.settings.find_kit(name) if name else None
        if name and kit is None:
            self.out.chat(player, self.settings.unknown_kit(name))
        else:
            page = numbers[0] if numbers else 1
            season = numbers[1] if len(numbers) > 1 else self.seasons.number
            self.lookups.leaderboard(player, kit, page, season)

    def _history(self, player: Player, page: str) -> None:
        self.lookups.history(player, number(page) or 1)

    def _coins(self, player: Player, _: str) -> None:
        if player.profile:
            self.out.tell(player, "stats.coins", coins=player.profile.coins)
        else:
            self.out.tell(player, "refused.loading")
