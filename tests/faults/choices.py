"""The invariant that nobody plays for stakes that they did not choose.

What a player chose is worked out from what they typed and the config in force at that moment. A
later edit of the config must not turn that into another type, a rated match or a higher stake.
"""

from collections import defaultdict
from typing import NamedTuple

from plugin_protocol import messages as wire
from tests.faults.violation import require


class Stakes(NamedTuple):
    kit: str
    queue_type: str | None
    rated: bool
    coins: int

    def covers(self, other):
        """A kit that gains its first types, or loses its last, keeps its one ladder."""
        types = {self.queue_type, other.queue_type}
        is_same_queue = self.kit == other.kit and (len(types) == 1 or None in types)
        return is_same_queue and other.rated <= self.rated and other.coins <= self.coins


class Choices:
    def __init__(self):
        self._offered = []
        self._chosen = defaultdict(set)

    def configured(self, settings):
        queues = settings.config.kits.values()
        self._offered = [Stakes(it.loadout, it.queue_type, it.rated, it.stake) for it in queues]

    def heard(self, message):
        if isinstance(message, wire.MenuClick):
            self._chosen[message.player].update(self._offered)
        elif isinstance(message, wire.Command):
            chosen = self._chosen[message.player]
            chosen.update(self._meant_by(message.line.split(), chosen))

    def _meant_by(self, words, earlier):
        firsts = {it.kit: it for it in reversed(self._offered)}.values()
        match words:
            case ["/q" | "/queue", kit]:
                return [it for it in firsts if it.kit == kit]
            case ["/q" | "/queue", kit, queue_type]:
                return [it for it in self._offered if it[:2] == (kit, queue_type)]
            case ["/qq"]:
                return [it for it in firsts if not it.coins]
            case ["/qq", queue_type]:
                return [it for it in self._offered if it.queue_type == queue_type and not it.coins]
            case ["/rq"]:
                queues = {it[:2] for it in earlier}
                return [it for it in self._offered if it[:2] in queues]
        return []

    def check(self, match):
        terms = match.terms
        stakes = Stakes(match.loadout, terms.queue_type, terms.rated, terms.stake)
        for each in match.participants:
            chosen = self._chosen[each.player]
            for other in match.participants:
                if each.party is not None and other.party == each.party:
                    chosen |= self._chosen[other.player]  # A leader chooses for the whole party.
            is_chosen = not (stakes.rated or stakes.coins) or any(
                it.covers(stakes) for it in chosen
            )
            require(is_chosen, "stakes are chosen", each.name, stakes, sorted(chosen, key=str))
