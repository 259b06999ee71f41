"""Turns a source's kits and ratings into this network's."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from msgspec.structs import replace

from daemon.config import Kit, owner_plain
from daemon.config.problems import near_miss, quoted
from daemon.errors import KitqueueError
from daemon.store.transfer.found import MAX_RATING, Found
from daemon.store.transfer.plugins import DUELS_NO_KIT
from daemon.store.transfer.problems import Problems


@dataclass(frozen=True)
class Choices:
    """These are the options that the owner gave to the import."""

    kits: Mapping[str, str] = field(default_factory=dict)
    """This maps the source's name to a kit, or to "" to leave it out."""
    skip_unknown: bool = False
    offset: float | None = None
    """None moves the source's starting rating onto each kit's."""
    overwrite: bool = False
    dry_run: bool = False
    start: float | None = None
    """The source's ratings start here. With None, its plugin's config is read."""

    def __post_init__(self) -> None:
        for flag, number in ("--offset", self.offset), ("--start", self.start):
            if not abs(number or 0) <= MAX_RATING:
                raise KitqueueError(f"{flag} takes a number within ±{MAX_RATING:,}.")


@dataclass
class KitMove:
    """A move says what becomes of one of the source's kits."""

    source: str
    kit: str | None
    """It is None if the kit is left out."""
    offset: float = 0.0
    rows: int = 0
    lowest: float | None = None
    highest: float | None = None
    """`lowest` and `highest` are ratings after the offset."""


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", owner_plain(name)).casefold())


class KitMap:
    def __init__(self, kits: Mapping[str, Kit], choices: Choices) -> None:
        self._kits, self._choices = kits, choices
        self._known = {_plain(kit.name or ""): kit for kit in kits.values()}
        # A kit alone stands for its main ladder, else its first rated type, else its first type.
        by_rank = sorted(kits.values(), key=lambda it: (it.id != it.loadout, not it.rated))
        for it in reversed(by_rank):
            self._known |= {_plain(it.loadout_name): it, _plain(it.loadout): it}
        self._known |= {_plain(kit.address): kit for kit in kits.values()}
        self._known |= {_plain(key): kit for key, kit in kits.items()} | dict(kits)
        self._chosen = {_plain(old): self._target(new) for old, new in choices.kits.items()}
        self._moves: dict[str, KitMove] = {}

    @property
    def moves(self) -> list[KitMove]:
        return sorted(self._moves.values(), key=lambda move: move.source.casefold())

    @property
    def warnings(self) -> list[str]:
        return [
            f"Your kit {move.kit} is not rated, so its ratings will not change with play. "
            f'Set `rated: true`, or leave them out with --kit "{move.source}=".'
            for move in self.moves
            if move.kit and move.lowest is not None and not self._kits[move.kit].rated
        ]

    def _target(self, name: str) -> Kit | None:
        kit = self._find(name)
        if name and kit is None:
            known = ", ".join(self._kits)
            raise KitqueueError(f"--kit names {quoted(name)}, which is none of your kits: {known}.")
        return kit

    def _find(self, name: str) -> Kit | None:
        # StrikePractice's ranked kits are usually called nodebuffelo and the like.
        spellings = name.lower(), _plain(name), _plain(name).removesuffix("elo")
        return next((self._known[s] for s in spellings if s and s in self._known), None)

    def convert(self, rows: list[Found], problems: Problems) -> list[Found]:
        """Changes the rows into this network's terms. Returns those to store, by player."""
        converted: dict[tuple[str, str], Found] = {}
        for row in rows:
            move = self._moves.get(row.kit.casefold()) or self._plan(row, problems)
            move.rows += 1
            if move.kit is None:
                continue
            kit = self._kits[move.kit]
            # An export has a column for experience, and may have a row from when a kit was unrated.
            if row.rating is None and kit.rated and (row.start, row.experience) == (None, None):
                problems.add(row.place, "the rating is missing.")
            _convert(row, move, kit)
            earlier = converted.setdefault((row.player, row.kit), row)
            if earlier is not row and replace(row, place=earlier.place) != earlier:
                cause = f"this player already has other figures for {row.kit}, at {earlier.place}."
                problems.add(row.place, cause)
        unused = self._chosen.keys() - {_plain(move.source) for move in self._moves.values()}
        for old in self._choices.kits:
            if _plain(old) in unused and self._chosen[_plain(old)]:
                problems.add(f"--kit {old}", "the source has no ratings in a kit of that name.")
        return sorted(converted.values(), key=attrgetter("player"))

    def _plan(self, row: Found, problems: Problems) -> KitMove:
        kit = self._chosen.get(_plain(row.kit), self._find(row.kit))
        meant = _plain(row.kit) in self._chosen or self._choices.skip_unknown
        if kit is None and not meant and row.kit != DUELS_NO_KIT:
            flag = f'--kit "{row.kit[:64]}={near_miss(row.kit, self._kits) or "KIT"}"'
            cause = f"you have no kit {quoted(row.kit)}. Add {flag}, or --skip-unknown."
            problems.add(row.place, cause)
        move = self._moves[row.kit.casefold()] = KitMove(row.kit, kit.id if kit else None)
        if kit and self._choices.offset is not None:
            move.offset = self._choices.offset
        elif kit and row.start is not None:
            move.offset = kit.elo.starting_rating - row.start
        return move


def _convert(row: Found, move: KitMove, kit: Kit) -> None:
    if row.rating is not None:
        row.rating += move.offset
        if move.lowest is None or row.rating < move.lowest:
            move.lowest = row.rating
        if move.highest is None or row.rating > move.highest:
            move.highest = row.rating
        if row.experience is None:
            row.experience = (row.wins + row.losses + row.draws) * kit.rounds_to_win
    row.kit, row.start, row.experience = kit.id, kit.elo.starting_rating, row.experience or 0
