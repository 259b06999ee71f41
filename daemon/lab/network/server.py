"""A simulated game server does what plugin_protocol.messages asks of a bridge, with no I/O."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal

from msgspec.structs import replace

from daemon.lab.network.player import FakePlayer
from plugin_protocol import messages as wire
from plugin_protocol.resync import Ending

Arena = Literal["ready", "cloned", "failed", "unfit", "silent"]
Transfers = Literal["obeyed", "ignored", "lost"]
MAX_CONSOLE_LINES = 200
_KEYS_REPEATED = 1000
"""A resync names this many of the rewards that ran here, which a restored store may not know."""


@dataclass(eq=False)
class Fight:
    """A fight is a started match. Set its fields, then have its server report or end it."""

    order: wire.ArenaOrder
    start: wire.MatchStart
    server: "GameServer"
    score: list[int]
    health: dict[str, float] = field(default_factory=dict)
    kills: dict[str, int] = field(default_factory=dict)
    deaths: dict[str, int] = field(default_factory=dict)
    out: list[str] = field(default_factory=list)
    """These players are out of the fight, in the order in which they fell."""

    @property
    def sides(self) -> list[list[str]]:
        return [[fighter.player for fighter in side] for side in self.order.sides]

    @property
    def is_running(self) -> bool:
        return self.server.fights.get(self.order.match) is self

    def side_of(self, player: str) -> int:
        return next(index for index, side in enumerate(self.sides) if player in side)

    def standing(self) -> list[int]:
        return [index for index, side in enumerate(self.sides) if not set(side) <= set(self.out)]

    def placings(self, winners: Sequence[int]) -> list[int]:
        """Places the winners first, then the sides still standing, then the rest by survival."""

        def merit(side: int) -> int:
            if side in winners:
                return len(self.out) + 1
            members = self.sides[side]
            return max(
                self.out.index(each) if each in self.out else len(self.out) for each in members
            )

        merits = [merit(side) for side in range(len(self.order.sides))]
        return [1 + sum(other > own for other in merits) for own in merits]

    def kill(self, killer: str, victim: str) -> None:
        self.kills[killer] = self.kills.get(killer, 0) + 1
        self.deaths[victim] = self.deaths.get(victim, 0) + 1

    def report(self) -> dict[str, Any]:
        return {
            "match": self.order.match,
            "attempt": self.order.attempt,
            "score": list(self.score),
            "kills": dict(self.kills),
            "deaths": dict(self.deaths),
        }


@dataclass
class Bar:
    text: str | None = None
    featured: str | None = None
    viewers: set[str] = field(default_factory=set)


class GameServer:
    def __init__(
        self, name: str, status: wire.ServerStatus, proxy: Mapping[str, "GameServer"]
    ) -> None:
        self.name = name
        self.status = status
        self.link: Callable[[Sequence[wire.FromBridge]], None] | None = None
        """This carries messages to the daemon. It is None while the server is disconnected."""
        self.arena: Arena = "ready"
        """This is how it answers an arena order."""
        self.transfers: Transfers = "obeyed"
        """This says what happens to a player whom it should send away. A lost one never arrives."""
        self.reports_quits_late = False
        """If set, the daemon hears of a player's arrival elsewhere before their quit here."""
        self.setup: wire.Setup | None = None
        self.players: dict[str, FakePlayer] = {}
        self.fights: dict[str, Fight] = {}
        self.arenas: dict[tuple[str, int], wire.ArenaOrder] = {}
        self.bars: dict[str, Bar] = {}
        self.unacknowledged: dict[int, Ending] = {}
        self.console: dict[str, str] = {}
        """It keeps the rewards' commands that it ran, by key. They outlast a crash."""
        self.console_chat: deque[wire.Chat] = deque(maxlen=MAX_CONSOLE_LINES)
        self.request_ids: Iterator[int] = count(1)
        self._proxy = proxy
        self._has_synced = False
        self._viewing: dict[str, Bar] = {}

    def send(self, *messages: wire.FromBridge) -> None:
        """The daemon may answer at once, so callers finish changing their state first."""
        if self.link:
            self.link(messages)

    def resync(self) -> None:
        running = [fight.order for fight in self.fights.values()]
        held: list[wire.ArenaOrder | Ending] = [*running, *self.unacknowledged.values()]
        attempts = [wire.Attempt(match=it.match, attempt=it.attempt) for it in held]
        is_first, self._has_synced = not self._has_synced, True
        self.send(
            self.status,
            wire.Sync(matches=attempts, first=is_first),
            *(wire.CommandDone(key=key) for key in list(self.console)[-_KEYS_REPEATED:]),
            *(player.join_message() for player in self.players.values()),
            *self.unacknowledged.values(),
        )

    def lose_link(self) -> None:
        self.link = None
        self.arenas.clear()
        self.bars.clear()
        self._viewing.clear()
        for player in self.players.values():
            player.menu, player.action_bar = None, ""

    def lose_everything(self) -> None:
        """Crashes. Only the unacknowledged results and the keys of commands survive, on disk."""
        self.lose_link()
        for player in self.players.values():
            player.leave_server()
        self.players.clear()
        self.fights.clear()
        self._has_synced = False

    def set_status(self, **changes: object) -> None:
        self.status = replace(self.status, **changes)
        self.send(self.status)

    def type_in_console(self, line: str) -> None:
        self.send(wire.Command(player=wire.NOBODY, line=line))

    # Players.

    def admit(self, player: FakePlayer) -> None:
        player.server = self
        self.players[player.id] = player
        self.send(player.join_message())

    def remove(self, player: FakePlayer) -> None:
        fight = player.fight
        del self.players[player.id]
        self._stop_viewing(player.id)
        player.leave_server()
        self.send(wire.PlayerQuit(player=player.id))
        if fight:
            self._quit_fight(fight, player.id)

    def move(self, player: FakePlayer, target: "GameServer") -> None:
        """Does as a proxy does: the player quits this server and joins the other."""
        link, late = self.link, list[wire.FromBridge]()
        if link and self.reports_quits_late:
            self.link = late.extend
        self.remove(player)
        self.link = link
        target.admit(player)
        if late:
            self.send(*late)

    def teaser_for(self, player: FakePlayer) -> str | None:
        bar = self._viewing.get(player.id)
        return bar.text if bar and bar.featured != player.id else None

    # Fights.

    def progress(self, fight: Fight) -> None:
        self.send(self._progress(fight))

    def eliminate(self, fight: Fight, player: str) -> None:
        """Puts a player out for good, which ends the fight if one side is left."""
        fight.out.append(player)
        fight.health[player] = 0.0
        if len(standing := fight.standing()) <= 1:
            self.finish(fight, fight.placings(standing))
        else:
            self.send(self._progress(fight), *self._to_lobby(fight, [player]))

    def win(self, fight: Fight, winner: str) -> None:
        """Ends the fight with that player killing everyone left on the other sides."""
        side = fight.side_of(winner)
        fight.score[side] = fight.order.rounds_to_win
        for index, members in enumerate(fight.sides):
            for loser in () if index == side else [m for m in members if m not in fight.out]:
                fight.kill(winner, loser)
        self.finish(fight, fight.placings([side]))

    def finish(self, fight: Fight, placings: Sequence[int]) -> Ending:
        request = next(self.request_ids)
        result = wire.MatchResult(id=request, placings=list(placings), **fight.report())
        return self._end(fight, result)

    def interrupt(self, fight: Fight, chance: float | None = None) -> Ending:
        """Ends the fight unfinished. `chance` is the first side's chance of winning."""
        position = fight.report()
        position.update(health=dict(fight.health), chance=chance)
        return self._end(fight, wire.MatchInterrupted(id=next(self.request_ids), **position))

    def _progress(self, fight: Fight) -> wire.MatchProgress:
        return wire.MatchProgress(health=dict(fight.health), out=list(fight.out), **fight.report())

    def _end(self, fight: Fight, ending: Ending) -> Ending:
        self.unacknowledged[ending.id] = ending
        self.send(ending, *self._close(fight))
        if self.link is None:
            self._send_home(fight, ending)
        return ending

    def _send_home(self, fight: Fight, ending: Ending) -> None:
        """Without a daemon, the bridge itself says who won and returns the fighters."""
        sides = fight.order.sides
        if isinstance(ending, wire.MatchResult) and ending.placings.count(1) == 1:
            text = ", ".join(each.name for each in sides[ending.placings.index(1)]) + " won."
        else:
            text = "Nobody won."
        for fighter in (fighter for side in sides for fighter in side):
            player = self.players.get(fighter.player)
            if player and player.fight is None:
                player.see(wire.Chat(player=player.id, text=text))
                if fighter.home:
                    self.receive(wire.Transfer(player=player.id, server=fighter.home))

    def _close(self, fight: Fight) -> list[wire.PlayerUpdate]:
        del self.fights[fight.order.match]
        return self._to_lobby(fight, [player for side in fight.sides for player in side])

    def _to_lobby(self, fight: Fight, ids: list[str]) -> list[wire.PlayerUpdate]:
        here = [self.players[each] for each in ids if each in self.players]
        returning = [player for player in here if player.fight is fight]
        for player in returning:
            player.fight, player.state = None, "available"
        return [wire.PlayerUpdate(player=player.id, state="available") for player in returning]

    def _quit_fight(self, fight: Fight, player: str) -> None:
        if not fight.is_running:
            return
        if fight.order.on_quit == "suspend":
            self.interrupt(fight)
        else:
            self.eliminate(fight, player)

    # The daemon's messages.

    def receive(self, message: wire.FromDaemon) -> None:
        match message:
            case wire.ActionBars():
                for viewer, text in message.bars.items():
                    if viewer in self.players:
                        self.players[viewer].action_bar = text
            case wire.Teaser():
                self._draw_teaser(message)
            case wire.ArenaOrder():
                self._provide_arena(message)
            case wire.Transfer():
                self._transfer(message)
            case wire.MatchStart():
                self._start(message)
            case wire.MatchCancel():
                self.arenas.pop((message.match, message.attempt), None)
                fight = self.fights.get(message.match)
                if fight and fight.order.attempt == message.attempt:
                    self.send(*self._close(fight))
            case wire.RunCommand():
                self.console.setdefault(message.key, message.line)
                self.send(wire.CommandDone(key=message.key))
            case wire.Chat(player=wire.NOBODY):
                self.console_chat.append(message)
            case wire.Setup():
                self.setup = message
            case wire.Ack() | wire.Error():
                if message.id is not None and not getattr(message, "retry", False):
                    self.unacknowledged.pop(message.id, None)
            case _:
                if player := self.players.get(getattr(message, "player", "")):
                    player.see(message)

    def _draw_teaser(self, message: wire.Teaser) -> None:
        bar = self.bars.setdefault(message.bar, Bar())
        bar.text, bar.featured = message.text, message.featured
        for viewer in bar.viewers.intersection(message.remove):
            self._stop_viewing(viewer)
        for viewer in message.add:
            if viewer in self.players:
                self._stop_viewing(viewer)
                bar.viewers.add(viewer)
                self._viewing[viewer] = bar

    def _stop_viewing(self, viewer: str) -> None:
        if bar := self._viewing.pop(viewer, None):
            bar.viewers.discard(viewer)

    def _provide_arena(self, order: wire.ArenaOrder) -> None:
        match, attempt = order.match, order.attempt
        if self.arena in ("failed", "unfit"):
            unfit = self.arena == "unfit"
            reason = "too few spawns" if unfit else "no free arena"
            self.send(wire.ArenaFailed(match=match, attempt=attempt, reason=reason, unfit=unfit))
            return
        self.arenas[match, attempt] = order
        if self.arena != "silent":
            self.send(wire.ArenaReady(match=match, attempt=attempt, cloned=self.arena == "cloned"))

    def _transfer(self, transfer: wire.Transfer) -> None:
        player, target = self.players.get(transfer.player), self._proxy.get(transfer.server)
        if not (player and target) or target is self:
            return
        if self.transfers == "obeyed":
            self.move(player, target)
        elif self.transfers == "lost":
            self.remove(player)

    def _start(self, start: wire.MatchStart) -> None:
        order = self.arenas.pop((start.match, start.attempt), None)
        if order is None:
            request = next(self.request_ids)
            ending = wire.MatchInterrupted(id=request, match=start.match, attempt=start.attempt)
            self.unacknowledged[request] = ending
            self.send(ending)
            return
        fight = self.fights[order.match] = Fight(order, start, self, list(order.score))
        everyone = [player for side in fight.sides for player in side]
        present = [self.players[player] for player in everyone if player in self.players]
        gone = [player for player in everyone if player not in self.players]
        for player in present:
            player.fight, player.state, player.menu = fight, "fighting", None
        self.send(*(wire.PlayerUpdate(player=player.id, state="fighting") for player in present))
        for absent in gone:
            self._quit_fight(fight, absent)
