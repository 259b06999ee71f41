"""The owner's settings in force, and what is worked out from them once per reload."""

from collections.abc import Iterable
from difflib import get_close_matches

from daemon.config import Kit, Settings, owner_plain
from daemon.core.model.phrases import Phrase, painted, phrase
from daemon.core.model.player import Player
from daemon.core.rating.ranks import Ladder

_FOR_EVERYONE = ("queue", "party", "resume", "stats", "leaderboard", "history", "coins", "help")
_FOR_OPERATORS = ("admin.lock", "admin.reload", "admin.season")
_MAX_SHARED_SETS = 1024


def near_miss(word: str, known: Iterable[str]) -> str | None:
    word, known = word.lower(), list(known)
    begun = [each for each in known if each.startswith(word)]
    return begun[0] if begun else next(iter(get_close_matches(word, known, n=1)), None)


def _folded(text: str) -> str:
    return "".join(text.casefold().split())


class LiveSettings:
    def __init__(self, settings: Settings) -> None:
        self.adopt(settings)

    def adopt(self, settings: Settings) -> None:
        self.config, self.lang = settings.config, settings.lang
        self.owners_voice = self.lang.voice("", rgb=False)
        self.ladder = Ladder(self.config.ranks)
        self.kits = self.config.kits
        kits = self.kits.values()
        self.enabled_kits = [kit for kit in kits if kit.enabled]
        self.categories: dict[str, list[Kit]] = {}
        for kit in self.enabled_kits:
            self.categories.setdefault(kit.category, []).append(kit)
        self.longest_rematch_wait = max(
            (kit.elo.anti_boost.recent_opponent_seconds for kit in kits), default=0
        )
        self.permissions = {kit.permission: False for kit in kits if kit.permission}
        """Every node, and whether everyone has it by default."""
        self.permissions |= {f"kitqueue.{node}": True for node in _FOR_EVERYONE}
        self.permissions |= {f"kitqueue.{node}": False for node in _FOR_OPERATORS}
        self._kits_by_name = {_folded(owner_plain(kit.name)): kit for kit in kits}
        self._permission_sets: dict[frozenset[str], frozenset[str]] = {}

    def find_kit(self, typed: str) -> Kit | None:
        """By key or by shown name, whatever the letter case and spaces."""
        return self.kits.get(typed.lower()) or self._kits_by_name.get(_folded(typed))

    def unknown_kit(self, typed: str) -> Phrase:
        """Says that there is no such kit, with a guess at the one that was meant."""
        guess = near_miss(typed, (kit.id for kit in self.enabled_kits))
        key = "command.unknown-kit-guess" if guess else "command.unknown-kit"
        return phrase(key, kit=typed, guess=guess)

    def kit_name(self, kit: str) -> str:
        """As the owner wrote it. A kit that has left the config is known by its key."""
        return self.kits[kit].name if kit in self.kits else kit

    def kit_label(self, kit: str) -> Phrase:
        return painted(self.kit_name(kit))

    def rank_label(self, rating: float) -> Phrase:
        return painted(self.ladder.division(rating).label)

    def granted(self, nodes: list[str] | None) -> frozenset[str] | None:
        """One set serves all the players who have the same nodes."""
        if nodes is None:
            return None
        if len(self._permission_sets) >= _MAX_SHARED_SETS:
            self._permission_sets.clear()
        known = frozenset(self.permissions.keys() & nodes)
        return self._permission_sets.setdefault(known, known)

    def allows(self, player: Player, node: str) -> bool:
        return self.permissions[node] if player.permissions is None else node in player.permissions
