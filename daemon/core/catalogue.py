"""The kits, found by what a player types."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from daemon.config import Kit, owner_plain
from daemon.core.model.phrases import Phrase, phrase


def near_miss(word: str, known: Iterable[str]) -> str | None:
    word, known = word.lower(), list(known)
    begun = [each for each in known if each.startswith(word)]
    return begun[0] if begun else next(iter(get_close_matches(word, known, n=1)), None)


def _folded(text: str) -> str:
    return "".join(text.casefold().split())


class Catalogue:
    def __init__(self, kits: Mapping[str, Kit]) -> None:
        self.by_id = kits
        self.enabled = [kit for kit in kits.values() if kit.enabled]
        self.categories: dict[str, list[Kit]] = {}
        for kit in self.enabled:
            self.categories.setdefault(kit.category, []).append(kit)
        self.longest_rematch_wait = max(
            (kit.elo.anti_boost.recent_opponent_seconds for kit in kits.values()), default=0
        )
        self._by_name = {_folded(owner_plain(kit.name)): kit for kit in kits.values()}

    def find(self, typed: str) -> Kit | None:
        """By key or by shown name, whatever the letter case and spaces."""
        return self.by_id.get(typed.lower()) or self._by_name.get(_folded(typed))

    def unknown(self, typed: str) -> Phrase:
        """Says that there is no such kit, with a guess at the one that was meant."""
        guess = near_miss(typed, (kit.id for kit in self.enabled))
        key = "command.unknown-kit-guess" if guess else "command.unknown-kit"
        return phrase(key, kit=typed, guess=guess)

    def name(self, kit: str) -> str:
        """As the owner wrote it. A kit that has left the config is known by its key."""
        return self.by_id[kit].name if kit in self.by_id else kit
