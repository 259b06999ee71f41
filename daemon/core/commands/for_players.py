"""The commands that everyone has."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from daemon.core.commands.dispatch import Verb, bare
from daemon.core.commands.with_others import SocialCommands
from daemon.core.flows.blocking import Blocking
from daemon.core.flows.coins import CoinTransfers
from daemon.core.flows.forming import Forming
from daemon.core.flows.joining import Joining
from daemon.core.flows.leaving import Leaving
from daemon.core.flows.lookups import Lookups
from daemon.core.flows.resuming import Resuming
from daemon.core.model.phrases import listing
from daemon.core.model.player import Player
from daemon.core.state.join_rules import Refusal
from daemon.core.state.outbox import Outbox
from daemon.core.state.seasons import Seasons
from daemon.core.state.settings import LiveSettings
from daemon.core.views.menus import LeaveAll, MenuView, Toggle
from daemon.core.views.waits import WaitView
from plugin_protocol.messages import MenuClick

_MAX_DIGITS = 6
_MAX_COIN_DIGITS = 12
_QUEUE = "kitqueue.queue"


def number(word: str, digits: int = _MAX_DIGITS) -> int | None:
    """A whole number from 1, such as a page or a season."""
    is_small = word.isascii() and word.isdigit() and len(word) <= digits
    return (int(word) or None) if is_small else None


@dataclass(frozen=True, slots=True)
class PlayerCommands:
    settings: LiveSettings
    out: Outbox
    seasons: Seasons
    menus: MenuView
    waits: WaitView
    joining: Joining
    leaving: Leaving
    forming: Forming
    resuming: Resuming
    with_others: SocialCommands
    blocking: Blocking
    coins: CoinTransfers
    lookups: Lookups

    def verbs(self) -> list[Verb]:
        joining, resuming = self.joining, self.resuming
        answer = self.forming.answer
        after_queue = (
            Verb("why", _QUEUE, self._why),
            Verb("accept", _QUEUE, bare(partial(answer, accepted=True))),
            Verb("decline", _QUEUE, bare(partial(answer, accepted=False))),
        )
        kits, types, blocking = self.kit_ids, self._other_word, self.blocking
        exchanges = tuple(
            Verb(name, "kitqueue.coins", partial(self._exchange, sign))
            for name, sign in (("deposit", 1), ("withdraw", -1))
        )

        def blocked(player: Player, begun: str) -> Iterable[str]:
            return (each.name for each in blocking.blocked_by(player))

        return [
            Verb("queue", _QUEUE, self._queue, kits, after_queue, second_options=types),
            Verb("quickqueue", _QUEUE, self._quick, lambda *_: self.settings.config.queue_types),
            Verb("requeue", _QUEUE, bare(joining.requeue)),
            # Not under the queue's permission: whoever loses that must still be able to leave.
            Verb("leavequeue", "kitqueue.help", self._leave),
            *self.with_others.verbs(kits),
            Verb("block", "kitqueue.block", blocking.block, self.with_others.names),
            Verb("unblock", "kitqueue.block", blocking.unblock, blocked),
            Verb("resume", "kitqueue.resume", resuming.ask, lambda p, _: resuming.others(p)),
            Verb("stats", "kitqueue.stats", self.lookups.stats, self.with_others.names),
            Verb("leaderboard", "kitqueue.leaderboard", self._leaderboard, kits, (), types),
            Verb("history", "kitqueue.history", self._history),
            Verb("coins", "kitqueue.coins", self._coins, verbs=exchanges),
        ]

    def click(self, player: Player, message: MenuClick) -> None:
        choice = self.menus.click(player, message)
        if isinstance(choice, LeaveAll):
            self.leaving.leave_all(player)
        elif isinstance(choice, Toggle) and (kit := self.settings.kits.get(choice.kit)):
            self.joining.toggle(player, kit)

    def kit_ids(self, player: Player, begun: str) -> Iterable[str]:
        return dict.fromkeys(kit.loadout for kit in self.settings.enabled_kits)

    def _other_word(self, player: Player, first: str) -> Iterable[str]:
        """A kit's types, or a type's kits."""
        if kind := self.settings.find_type(first):
            return (kit.loadout for kit in self.settings.config.queues_named(kind.id))
        return (kit.queue_type for kit in self.settings.queues_for(first) if kit.queue_type)

    def _quick(self, player: Player, name: str) -> None:
        kind = self.settings.find_type(name)
        if name and not kind and self.settings.config.queue_types:
            self.out.tell(
                player, "command.unknown-type", types=listing(self.settings.config.queue_types)
            )
        else:
            self.joining.quick(player, kind.id if kind else None)

    def _exchange(self, sign: int, player: Player, amount: str) -> None:
        if coins := number(amount, _MAX_COIN_DIGITS):
            self.coins.exchange(player, sign * coins)
        else:
            self.out.tell(player, "coins.usage")

    def _queue(self, player: Player, name: str) -> None:
        kind = self.settings.find_type(name)
        if queues := self.settings.queues_for(name):
            self.joining.toggle(player, queues[0])
        elif name and not kind:
            self.out.chat(player, self.settings.unknown_kit(name))
        elif player.free:
            self.menus.show(player, kind.name if kind else None)
        else:
            self.joining.refuse(player, Refusal("busy"))

    def _why(self, player: Player, _: str) -> None:
        for line in self.waits.why(player):
            self.out.chat(player, line)

    def _leave(self, player: Player, _: str) -> None:
        if not self.leaving.leave_all(player):
            self.out.tell(player, "queue.in-match" if player.in_match else "queue.not-in-any")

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
