"""Turns what the core does and says into the events of a replay, which are a public format."""

from collections.abc import Callable
from typing import Any

from daemon.core.features.staff.events import BanChanged, Refunded
from daemon.core.features.tournament.events import TournamentEnded
from daemon.core.model import events
from daemon.core.model.records import BanRecord, MatchRecord
from daemon.core.rating.outcomes import sides_of
from daemon.lab.network import Network
from daemon.lab.network.server import Bar, GameServer
from plugin_protocol import messages as wire

Happening = dict[str, Any]

_CLOSED_AS = {"finished": "result", "resolved": "resolved", "voided": "voided"}
_NO_TEASER: Happening = {"featured": None, "text": "", "viewers": []}


class Recorder:
    def __init__(self, net: Network, render: Callable[[str], str]) -> None:
        self._net = net
        self._render = render
        self._found: list[Happening] = []
        self._names: dict[str, str] = {}
        self._balances: dict[str, int] = {}
        self._teaser = _NO_TEASER
        self._is_teaser_touched = False
        self._audience = 0
        net.on_event.append(self._note_event)
        net.on_message.append(self._note_message)
        net.on_settled.append(self._note_state)

    def take(self) -> list[Happening]:
        found, self._found = self._found, []
        return found

    def _add(self, event: str, **fields: object) -> None:
        at = round(self._net.elapsed, 3)
        self._found.append({"at": int(at) if at == int(at) else at, "event": event, **fields})

    def _name(self, player: str) -> str:
        """Returns the scenario's name for a player, which a rename does not change."""
        if player not in self._names:
            self._names = {each.id: name for name, each in self._net.players.items()}
        return self._names.get(player, "?")  # An erased player has only an alias.

    def _about(self, match: MatchRecord) -> Happening:
        sides = [[self._name(each.player) for each in side] for side in sides_of(match)]
        return {**_kit(match), "players": [name for side in sides for name in side], "sides": sides}

    def _queue(self, kit_id: str | None) -> Happening:
        kit = self._net.core.settings.kits.get(kit_id or "")
        return _typed(kit.loadout, kit.queue_type) if kit else {"kit": kit_id}

    def _note_event(self, event: events.Event) -> None:
        match event:
            case events.JoinRefused():
                queue = self._queue(event.kit)
                self._add("refused", player=self._name(event.player), reason=event.reason, **queue)
            case events.MatchFound():
                waits = [round(wait, 3) for wait in event.waits]
                about = self._about(event.match)
                self._add("match", **about, server=event.server, gap=event.gap, waits=waits)
            case events.MatchStarted():
                self._add("start", **self._about(event.match), server=event.match.server)
            case events.ClaimCancelled():
                self._add("cancelled", **self._about(event.match), reason=event.reason)
            case events.MatchSuspended():
                deadline = round((event.match.deadline or event.at) - self._net.start, 3)
                self._add("unfinished", **self._about(event.match), deadline=deadline)
            case events.MatchClosed():
                self._note_closed(event)
            case events.CoinsChanged() if self._balances.get(event.player) != event.balance:
                self._balances[event.player] = event.balance
                self._add("coins", player=self._name(event.player), balance=event.balance)
            case events.LockChanged():
                self._add("lock", kit=event.kit, locked=event.locked)
            case events.SeasonBegan():
                self._add("season", season=event.season)
            case BanChanged(ban=None):
                self._add("unban", player=self._name(event.player))
            case BanChanged(ban=BanRecord() as ban):
                until = ban.ends_at and round(ban.ends_at - self._net.start, 3)
                self._add("ban", player=self._name(event.player), reason=ban.reason, until=until)
            case Refunded():
                counts = {"matches": event.matches, "victims": event.victims}
                self._add(
                    "refund", player=self._name(event.player), **counts, undone=event.is_undone
                )
            case TournamentEnded():
                winners = [self._name(each.player) for each in event.winners]
                self._add("tournament", **self._queue(event.tournament.kit), winners=winners)
            case events.Alert():
                self._add("alert", code=event.code, text=event.message)

    def _note_closed(self, event: events.MatchClosed) -> None:
        match = event.match
        if match.state not in _CLOSED_AS:
            return
        first = [side for side, placing in enumerate(match.placings) if placing == 1]
        winners = [self._name(each.player) for each in match.participants if [each.side] == first]
        outcome: dict[str, Happening] = {
            "finished": {"winners": winners},
            "resolved": {"chance": match.chance},
        }
        self._add(_CLOSED_AS[match.state], **self._about(match), **outcome.get(match.state, {}))
        for change in event.changes:
            if change.after is not None:
                before = match.terms.starting_rating if change.before is None else change.before
                name = self._name(change.player)
                self._add("rating", player=name, **_kit(match), before=before, after=change.after)

    def _note_message(self, server: GameServer, message: wire.FromDaemon) -> None:
        render = self._render
        match message:
            case wire.ActionBars():
                for player, text in message.bars.items():
                    self._add("action-bar", player=self._name(player), text=render(text))
            case wire.Chat(player=wire.NOBODY):
                self._add("chat", player=None, server=server.name, text=render(message.text))
            case wire.RunCommand() if message.key not in server.console:
                self._add("command", server=server.name, text=message.line)
            case wire.Chat():
                self._add("chat", player=self._name(message.player), text=render(message.text))
            case wire.Title():
                texts = {"text": render(message.title), "subtitle": render(message.subtitle)}
                self._add("title", player=self._name(message.player), **texts)
            case wire.Menu(refresh=False):
                name, items = self._name(message.player), [render(it.name) for it in message.items]
                self._add("menu", player=name, text=render(message.title), items=items)
            case wire.Transfer():
                self._add("transfer", player=self._name(message.player), server=message.server)
            case wire.Teaser():
                self._is_teaser_touched = True

    def _note_state(self) -> None:
        while self._net.replies:
            reply = self._net.replies.popleft()
            self._add("admin", outcome=reply.outcome, text=reply.message)
        # A viewer who logs out leaves the bar without any message.
        audience = sum(len(bar.viewers) for bar in self._bars())
        if self._is_teaser_touched or audience != self._audience:
            self._is_teaser_touched, self._audience = False, audience
            teaser = self._current_teaser()
            if teaser != self._teaser:
                self._teaser = teaser
                self._add("teaser", **teaser)

    def _bars(self) -> list[Bar]:
        return [bar for server in self._net.servers.values() for bar in server.bars.values()]

    def _current_teaser(self) -> Happening:
        """Merges all servers' teasers into one, in the words of the bar that most players see."""
        shown = [bar for bar in self._bars() if bar.text is not None and bar.viewers]
        if not shown:
            return _NO_TEASER
        widest = max(shown, key=lambda bar: len(bar.viewers))
        viewers = [viewer for bar in shown for viewer in bar.viewers if viewer != bar.featured]
        return {
            "featured": widest.featured and self._name(widest.featured),
            "text": self._render(widest.text or ""),
            "viewers": sorted(map(self._name, viewers)),
        }


def _kit(match: MatchRecord) -> Happening:
    return _typed(match.loadout, match.queue_type)


def _typed(kit: str, queue_type: str | None) -> Happening:
    return {"kit": kit, "queue-type": queue_type} if queue_type else {"kit": kit}
