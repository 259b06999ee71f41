"""The commands that everyone has."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

from daemon.core.commands.dispatch import MAX_COMPLETIONS, Verb
from daemon.core.matches.section import MatchSection
from daemon.core.model.player import Player
from daemon.core.queues.rules import Refusal
from daemon.core.queues.section import QueueSection
from daemon.core.views.menus import Menus
from daemon.core.views.pages import Pages
from daemon.core.views.waits import why_waiting
from daemon.core.world import World

_MAX_DIGITS = 6
_QUEUE, _PARTY = "kitqueue.queue", "kitqueue.party"


def number(word: str) -> int | None:
    """A page or a season: a small whole number from 1."""
    is_small = word.isascii() and word.isdigit() and len(word) <= _MAX_DIGITS
    return (int(word) or None) if is_small else None


def _bare(action: Callable[[Player], object]) -> Callable[[Player, str], object]:
    return lambda player, _: action(player)


class PlayerCommands:
    def __init__(
        self, world: World, queues: QueueSection, matches: MatchSection, menus: Menus, pages: Pages
    ) -> None:
        self._world = world
        self._queues = queues
        self._matches = matches
        self._menus = menus
        self._pages = pages

    def verbs(self) -> list[Verb]:
        joining, resuming = self._queues.joining, self._matches.resuming
        answer = self._matches.forming.answer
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
            Verb("stats", "kitqueue.stats", self._pages.stats, options=self._names),
            Verb("leaderboard", "kitqueue.leaderboard", self._leaderboard, ("lb",), self.kit_ids),
            Verb("history", "kitqueue.history", self._history),
            Verb("coins", "kitqueue.coins", self._coins),
        ]

    def kit_ids(self, player: Player, begun: str) -> Iterable[str]:
        return (kit.id for kit in self._world.kits.enabled)

    def _party_verbs(self) -> tuple[Verb, ...]:
        actions = self._queues.party_actions

        def inviters(player: Player, begun: str) -> Iterable[str]:
            return (each.name for each in actions.inviters(player))

        def members(player: Player, begun: str) -> Iterable[str]:
            return (
                each.name for each in self._queues.parties.present(player) if each is not player
            )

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
        neighbours = self._world.servers.connected[player.server or ""].players.values()
        names = (each.name for each in neighbours if each.name.lower().startswith(begun))
        return islice(names, MAX_COMPLETIONS)

    def _queue(self, player: Player, name: str) -> None:
        world = self._world
        if not name and player.free:
            self._menus.show(player)
        elif not name:
            self._queues.rules.refuse(player, Refusal("busy"))
        elif kit := world.kits.find(name):
            self._queues.joining.toggle(player, kit)
        else:
            world.out.chat(player, world.kits.unknown(name)(player.voice))

    def _why(self, player: Player, _: str) -> None:
        for line in why_waiting(self._world, self._queues, player):
            self._world.out.chat(player, line(player.voice))

    def _leave(self, player: Player, _: str) -> None:
        if not self._queues.joining.leave_all(player):
            self._world.out.tell(
                player, "queue.in-match" if player.in_match else "queue.not-in-any"
            )

    def _party_usage(self, player: Player, _: str) -> None:
        self._world.out.tell(player, "party.usage")

    def _answer(self, action: Callable[[Player, Player], None], player: Player, name: str) -> None:
        if not name and len(inviters := self._queues.party_actions.inviters(player)) == 1:
            name = inviters[0].id
        self._with_other(action, player, name)

    def _with_other(
        self, action: Callable[[Player, Player], None], player: Player, name: str
    ) -> None:
        if not name:
            self._party_usage(player, name)
        elif other := self._world.find(name):
            action(player, other)
        else:
            self._world.out.tell(player, "command.not-online", player=name)

    def _leaderboard(self, player: Player, rest: str) -> None:
        """[kit] [page] [season], where a kit may be called 1.8 or 2."""
        world, words, numbers = self._world, rest.split(), list[int]()
        while words and not world.kits.find(" ".join(words)) and (last := number(words[-1])):
            numbers.insert(0, last)
            words.pop()
        name = " ".join(words)
        kit = world.kits.find(name) if name else None
        if name and kit is None:
            world.out.chat(player, world.kits.unknown(name)(player.voice))
        else:
            page = numbers[0] if numbers else 1
            season = numbers[1] if len(numbers) > 1 else world.shared.season.number
            self._pages.leaderboard(player, kit, page, season)

    def _history(self, player: Player, page: str) -> None:
        self._pages.history(player, number(page) or 1)

    def _coins(self, player: Player, _: str) -> None:
        if player.profile:
            self._world.out.tell(player, "stats.coins", coins=player.profile.coins)
        else:
            self._world.out.tell(player, "refused.loading")
