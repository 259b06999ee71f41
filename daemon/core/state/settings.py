"""The owner's settings in force, and what is worked out from them once per reload."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from daemon.config import Kit, Settings, owner_plain
from daemon.config.models import Perk
from daemon.config.settings import ladders_of
from daemon.core.model.phrases import Phrase, painted, phrase
from daemon.core.model.player import Player
from daemon.core.model.records import MatchRecord, Standing
from daemon.core.rating.ranks import Ladder

_MAX_SHARED_SETS = 1024
_CACHED_NAMES = 1024


def near_miss(word: str, known: Iterable[str]) -> str | None:
    word, known = word.lower(), list(known)
    begun = [each for each in known if each.startswith(word)]
    return begun[0] if begun else next(iter(get_close_matches(word, known, n=1)), None)


def _folded(text: str) -> str:
    return "".join(text.casefold().split())


def _names(kit: Kit, kind: Kit | None) -> set[str]:
    own = {_folded(kit.loadout), _folded(owner_plain(kit.loadout_name))}
    kinds = {_folded(kind.id), _folded(owner_plain(kind.name))} if kind else set()
    pairs = {joined for a in own for b in kinds for joined in (a + b, b + a)}
    return own | pairs | {kit.address, _folded(owner_plain(kit.name))}


class LiveSettings:
    def __init__(self, settings: Settings, ladders: Mapping[str, str] = {}) -> None:
        self.stored_ladders = dict(ladders)
        self.ladders = dict(ladders)
        """For each kit, the type that holds its own key. The store may not have them all yet."""
        self._declared: dict[str, bool] = {}
        self.adopt(settings)

    def declare(self, node: str, *, for_everyone: bool) -> None:
        """Adds a permission for servers to ask about. Operators have every one by default."""
        self._declared[node] = self.permissions[node] = for_everyone

    def adopt_ladders(self, stored: Mapping[str, str]) -> bool:
        """Takes the store's word on the ladders. Returns whether that changed a queue's id."""
        self.stored_ladders = dict(stored)
        self.ladders |= stored
        if is_news := self.source.with_ladders(self.ladders) is not self.source:
            self.adopt(self.source)
        return is_news

    def adopt(self, settings: Settings) -> None:
        self.ladders = ladders_of(settings.config, self.ladders)
        self.source = settings = settings.with_ladders(self.ladders)
        self.config, self.lang = settings.config, settings.lang
        self.owners_voice = self.lang.voice("", rgb=False)
        self.ladder = Ladder(self.config.ranks)
        self.kits = self.config.kits
        kits = self.kits.values()
        self.loadouts = list(dict.fromkeys(kit.loadout for kit in kits))
        self.enabled_kits = [kit for kit in kits if kit.enabled]
        self.categories: dict[str, list[Kit]] = {}
        for kit in self.enabled_kits:
            self.categories.setdefault(kit.category, []).append(kit)
        self.longest_rematch_wait = max(
            (kit.elo.anti_boost.recent_opponent_seconds for kit in kits), default=0
        )
        nodes = [node for kit in kits for node in (kit.permission, kit.type_permission) if node]
        self.permissions = dict.fromkeys([*nodes, *self.config.perks], False) | self._declared
        """Every node, and whether everyone has it by default."""
        types = self.config.queue_types
        self.category_icons = {
            it.name: it.icon for it in types.values()
        } | self.config.category_icons
        self.counts_rated_matches = self.config.queue.rated_matches_a_day is not None
        self._types = {_folded(owner_plain(it.name)): it for it in types.values()} | types
        self._queues: dict[str, list[Kit]] = {}
        for kit in kits:
            for name in _names(kit, types.get(kit.queue_type or "")):
                self._queues.setdefault(name, []).append(kit)
        self._queues |= {key: self.config.queues_named(key) for key in self.loadouts}
        # Nearly all that players type is one of a few dozen names.
        self.find_type = lru_cache(_CACHED_NAMES)(self._find_type)
        self.first_queue = lru_cache(_CACHED_NAMES)(self._first_queue)
        self._permission_sets: dict[frozenset[str], frozenset[str]] = {}

    def queues_for(self, typed: str) -> list[Kit]:
        """Finds the queue for a kit and a type in either order, or all the queues of a kit.

        Each goes by its key or its shown name, whatever the letter case and spaces.
        """
        return self._queues.get(typed.lower()) or self._queues.get(_folded(typed), [])

    def find_kit(self, typed: str) -> Kit | None:
        """Finds a queue for its ratings or stats. A kit alone stands for its main ladder."""
        queues = self.queues_for(typed)
        return min(queues, key=lambda it: (not it.rated, it.id != it.loadout), default=None)

    def _find_type(self, typed: str) -> Kit | None:
        return self._types.get(typed.lower()) or self._types.get(_folded(typed))

    def friendly_kit(self, typed: str) -> Kit | None:
        """Finds the rules for a match outside the queues: those of the first unrated type."""
        return min(self.queues_for(typed), key=lambda it: (not it.enabled, it.rated), default=None)

    def _first_queue(self, typed: str) -> Kit | None:
        """Finds a queue to join. A kit alone stands for the first of its types that is open."""
        return min(
            self.queues_for(typed), key=lambda it: not (it.enabled and it.queue), default=None
        )

    def kit_keys(self, _: Player, begun: str) -> Iterable[str]:
        """Completes a kit's key."""
        return dict.fromkeys(kit.loadout for kit in self.enabled_kits)

    def complete_kit_or_type(self, _: Player, first: str) -> Iterable[str]:
        """Completes a type after a kit, or a kit after a type."""
        if kind := self.find_type(first):
            return (kit.loadout for kit in self.config.queues_named(kind.id))
        return (kit.queue_type for kit in self.queues_for(first) if kit.queue_type)

    def lock_key(self, typed: str) -> str | None:
        """The key under which a lock on that kit, type or single queue is stored."""
        if queues := self.queues_for(typed):
            kit = queues[0]
            is_whole_kit = _folded(typed) in (
                _folded(kit.loadout),
                _folded(owner_plain(kit.loadout_name)),
            )
            return kit.loadout if is_whole_kit or len(queues) > 1 else kit.address
        return kind.id if (kind := self.find_type(typed)) else None

    def lock_label(self, key: str) -> Phrase:
        queues = self.config.queues_named(key)
        if not queues or key == queues[0].queue_type:
            return painted(self._types[key].name if key in self._types else key)
        return painted(queues[0].loadout_name if key == queues[0].loadout else queues[0].name)

    def limit(
        self, player: Player, usual: int | None, perk: Callable[[Perk], int | None]
    ) -> int | None:
        """The highest limit that the player's permissions give them. None means no limit."""
        if usual is None or not self.config.perks:
            return usual
        theirs = (perk(it) for node, it in self.config.perks.items() if self.allows(player, node))
        return max((each for each in theirs if each is not None), default=usual)

    def unknown_kit(self, typed: str) -> Phrase:
        """Says that there is no such kit, with a guess at the one that was meant."""
        guess = near_miss(typed, (kit.loadout for kit in self.enabled_kits))
        key = "command.unknown-kit-guess" if guess else "command.unknown-kit"
        return phrase(key, kit=typed, guess=guess)

    def kit_name(self, kit: str) -> str:
        """The name as the owner wrote it. A kit that has left the config is known by its key."""
        if kit in self.kits:
            return self.kits[kit].name
        return next(
            (it.loadout_name for it in self.config.queues_named(kit) if it.loadout == kit), kit
        )

    def match_label(self, match: MatchRecord) -> Phrase:
        """Names a match's kit, and its type too if the match came from a queue."""
        kit = None if match.is_queued else self.kits.get(match.kit)
        return painted(kit.loadout_name) if kit else self.kit_label(match.kit)

    def kit_label(self, kit: str) -> Phrase:
        return painted(self.kit_name(kit))

    def placement_progress(self, standing: Standing) -> dict[str, int] | None:
        """Gives `played` and `needed` while a player is in their placement matches.

        Where one match is enough there is nothing to count, and a newcomer has the starting rank.
        """
        needed = self.config.season.placement_matches
        if needed == 1 or standing.seeded or standing.rated_matches >= needed:
            return None
        return {"played": standing.rated_matches, "needed": needed}

    def is_unranked(self, player: Player, kit: str | None) -> bool:
        """Whether a player has no rank yet in that queue or, for None, on the global board."""
        if kit is not None:
            is_rated = kit in self.kits and self.kits[kit].rated
            return is_rated and self.placement_progress(player.standing(kit)) is not None
        standings = [player.standing(each.id) for each in self.kits.values() if each.rated]
        played, seeded = (
            sum(it.rated_matches for it in standings),
            any(it.seeded for it in standings),
        )
        return self.placement_progress(Standing(rated_matches=played, seeded=seeded)) is not None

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
        if player.permissions is None:
            return self.permissions.get(node, False)
        return node in player.permissions
