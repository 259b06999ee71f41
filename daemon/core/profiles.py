"""Keeps each online player's profile equal to the store's.

Only the store's answers change a profile, and they come in order, so none can go stale.
The exception is a new opponent, who may be noted before the commit as well as after it.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from sys import intern

from daemon.core.model.events import CoinsChanged
from daemon.core.model.phrases import say
from daemon.core.model.player import Player
from daemon.core.model.records import Change, MatchRecord, Profile
from daemon.core.model.storage import MAX_OPPONENTS, DeleteNotices, LoadProfile, NoteOpponents
from daemon.core.queues.board import Board
from daemon.core.queues.entrance import Entrance
from daemon.core.world import World

_RETRY_SECONDS = 10
_NO_OPPONENTS: dict[str, float] = {}
"""Shared, which is safe since a profile's opponents are replaced and never changed."""


class Profiles:
    def __init__(self, world: World, board: Board, entrance: Entrance) -> None:
        self._world = world
        self._board = board
        self._entrance = entrance
        self._postponed: dict[Player, None] = {}
        self._delivered: set[str] = set()
        """Notices whose deletion is not committed yet."""

    def load(self, player: Player) -> None:
        world = self._world
        if world.store_up:
            op = LoadProfile(player.id, player.name, world.now)
            world.out.ask(op, partial(self.replace, player), partial(self._load_later, player))
        else:
            self._postponed[player] = None

    def postpone(self, player: Player) -> None:
        """For one who has mail, but no server to be told on."""
        self._postponed[player] = None

    def load_if_postponed(self, player: Player) -> None:
        if player in self._postponed:
            del self._postponed[player]
            self.load(player)

    def load_postponed(self) -> None:
        postponed, self._postponed = self._postponed, {}
        for player in postponed:
            self.load(player)

    def forget(self, player: Player) -> None:
        self._postponed.pop(player, None)

    def replace(self, player: Player, profile: Profile) -> None:
        if not self._world.is_online(player):
            return
        if profile.notices and player.server:
            self._deliver(player, profile)
        elif profile.notices:
            self.postpone(player)
        _compact(profile)
        earlier, player.profile = player.profile, profile
        self._world.touch(player)
        if player.tickets and profile != earlier:
            self._board.reindex(player.tickets.values())
            self._entrance.recheck(player.tickets.values())

    def apply_change(self, kit: str, change: Change) -> None:
        player = self._world.players.get(change.player)
        if player and player.profile:
            player.profile.standings[kit] = change.standing
            if ticket := player.tickets.get(kit):
                self._board.reindex([ticket])

    def apply_balances(self, balances: Mapping[str, int]) -> None:
        world = self._world
        for player_id, balance in balances.items():
            player = world.players.get(player_id)
            if player and player.profile:
                if player.profile.coins == balance:
                    continue
                player.profile.coins = balance
                self._entrance.recheck(player.tickets.values())
            world.out.emit(CoinsChanged(world.now, player_id, balance))

    def apply_ban(self, player_id: str, banned: bool) -> None:
        player = self._world.players.get(player_id)
        if player and player.profile:
            player.profile.banned = banned
            self._entrance.recheck(player.tickets.values())

    def note_opponents(self, match: MatchRecord, at_once: bool = False) -> None:
        """A two-sided match has just ended. `at_once` if its players are free before the commit."""
        if len(match.position.score) != 2:
            return
        world = self._world
        one, other = ([p.player for p in match.participants if p.side == side] for side in (0, 1))
        pairs = tuple((first, second) for first in one for second in other)
        op = NoteOpponents(pairs, world.now, world.now - world.kits.longest_rematch_wait)
        world.out.ask(op, lambda _: self._remember(op, one, other))
        if at_once:
            self._remember(op, one, other)

    def _load_later(self, player: Player) -> None:
        world = self._world
        if world.is_online(player):
            world.timers.at(world.now + _RETRY_SECONDS, partial(self.load, player))

    def _remember(self, op: NoteOpponents, one: list[str], other: list[str]) -> None:
        for side, opponents in ((one, other), (other, one)):
            for player in self._world.online(side):
                if player.profile:
                    player.profile.opponents = _latest(player.profile.opponents, opponents, op)
                    self._board.reindex(player.tickets.values())

    def _deliver(self, player: Player, profile: Profile) -> None:
        out = self._world.out
        fresh = [notice for notice in profile.notices if notice.id not in self._delivered]
        if fresh:
            out.tell(player, "inbox.heading")
            for notice in fresh:
                out.chat(player, say(player.voice, notice.key, **notice.values))
            ids = tuple(notice.id for notice in fresh)
            self._delivered.update(ids)
            out.ask(DeleteNotices(ids), lambda _: self._delivered.difference_update(ids))


def _compact(profile: Profile) -> None:
    """Each profile comes with its own copy of every kit's id, which is a tenth of all memory."""
    profile.standings = {intern(kit): standing for kit, standing in profile.standings.items()}
    profile.snapshot = tuple(map(intern, profile.snapshot))
    profile.opponents = profile.opponents or _NO_OPPONENTS
    profile.notices = ()


def _latest(known: dict[str, float], met: Iterable[str], op: NoteOpponents) -> dict[str, float]:
    kept = {opponent: at for opponent, at in known.items() if at >= op.forget_before}
    kept |= dict.fromkeys(met, op.at)
    if len(kept) > MAX_OPPONENTS:
        return dict(sorted(kept.items(), key=lambda item: item[1])[-MAX_OPPONENTS:])
    return kept
