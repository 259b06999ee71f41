"""The way into and out of the queues, for a solo player or a whole party.

A join that cannot happen yet is kept as a `Gathering`: a party awaits a member who is not free,
or a player who comes back after a restart awaits their stats.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from daemon.config import Kit, Voice
from daemon.core.model.phrases import duration, listing, painted
from daemon.core.model.player import Player, Ticket
from daemon.core.queues.board import Board
from daemon.core.queues.parties import Parties
from daemon.core.queues.rules import JoinRules, Refusal
from daemon.core.timers import Timer
from daemon.core.world import World

_RETURN_SECONDS = 60
"""The least that a place is kept for someone who comes back to it."""
_CACHED_TEXTS = 4096


class Place(NamedTuple):
    """The wait that a returning ticket keeps."""

    since: float
    sequence: int | None = None


@dataclass(slots=True, eq=False)
class Gathering:
    timer: Timer
    kits: dict[str, Place | None] = field(default_factory=dict)
    """None is a new join."""


def places_of(tickets: Iterable[Ticket]) -> dict[str, Place]:
    return {ticket.kit: Place(ticket.since, ticket.sequence) for ticket in tickets}


def _kit_text(voice: Voice, key: str, kit_name: str) -> str:
    return voice.say(key, kit=voice.paint(kit_name))


def _is_ready(player: Player | None) -> bool:
    return bool(player and player.free and player.profile is not None and player.server)


class Entrance:
    def __init__(self, world: World, board: Board, parties: Parties, rules: JoinRules) -> None:
        self._world = world
        self._board = board
        self._parties = parties
        self._rules = rules
        self.gatherings: dict[str, Gathering] = {}
        """By the leader's UUID."""
        self._kit_text = lru_cache(_CACHED_TEXTS)(_kit_text)

    def kits_of(self, player: Player) -> list[str]:
        """Those that the player waits in, or will once their party is complete."""
        gathering = self.gatherings.get(self._parties.leader_of(player.id))
        return [*player.tickets, *gathering.kits] if gathering else [*player.tickets]

    def awaited(self, leader: Player) -> list[str]:
        """The names of the members who hold a join up."""
        party = self._parties.of(leader.id)
        members = party.members if party else {leader.id: leader.name}
        players = self._world.players
        return [name for member, name in members.items() if not _is_ready(players.get(member))]

    def join(self, leader: Player, kit: Kit) -> None:
        """For a leader whom the rules let join."""
        if self._parties.of(leader.id) and (awaited := self.awaited(leader)):
            seconds = kit.groups.party_wait_seconds
            self._gathering(leader, seconds).kits[kit.id] = None
            values = {"players": listing(awaited), "time": duration(seconds)}
            self.tell_all(leader, "party.awaiting", kit=painted(kit.name), **values)
        elif self._enter(leader, kit, None):
            self._tell_of_kit(leader.tickets[kit.id].members, "queue.joined", kit)

    def restore(self, leader: Player, places: Mapping[str, Place]) -> None:
        """Returns a player or party to their queues, with their waits, as soon as they can."""
        if missing := {kit: place for kit, place in places.items() if kit not in leader.tickets}:
            seconds = max(_RETURN_SECONDS, self._world.config.groups.party_wait_seconds)
            self._gathering(leader, seconds).kits.update(missing)
            self.review(leader)

    def review(self, player: Player) -> None:
        """Lets a gathering in if `player` was the last whom it awaited."""
        if not self.gatherings:
            return
        leader = self._world.players.get(self._parties.leader_of(player.id))
        if leader is None or leader.id not in self.gatherings or self.awaited(leader):
            return
        for kit_id, place in self._disperse(leader.id).items():
            if (kit := self._world.config.kits.get(kit_id)) and kit_id not in leader.tickets:
                if place is None:
                    self.join(leader, kit)
                else:
                    self._enter(leader, kit, place)

    def leave(self, leader: Player, kit: Kit) -> bool:
        """False if they are not waiting for that kit, or are not the one who decides."""
        if (ticket := leader.tickets.get(kit.id)) and ticket.members[0] is leader:
            self._board.remove(ticket)
            self._tell_of_kit(ticket.members, "queue.left", kit)
        elif (gathering := self.gatherings.get(leader.id)) and kit.id in gathering.kits:
            del gathering.kits[kit.id]
            self._world.touch(leader)
            if not gathering.kits:
                self._disperse(leader.id)
            self._tell_of_kit(self._parties.present(leader), "queue.left", kit)
        else:
            return False
        return True

    def leave_all(self, player: Player) -> bool:
        """Whether there was anything to leave."""
        had_held = not player.in_match and self.release_held(player)
        gathered = self._disperse(self._parties.leader_of(player.id))
        return bool(self._board.remove_all(player) or gathered or had_held)

    def release_held(self, player: Player) -> bool:
        """Gives up the places that a claim on the player's party holds. Whether there were any."""
        leader = self._world.players.get(self._parties.leader_of(player.id))
        if leader is None or not leader.held:
            return False
        leader.held = ()
        self._world.touch(leader)
        return True

    def suspend(self, player: Player) -> None:
        """For a player whose server went quiet. A leader's places come back in their memo."""
        places = places_of(self._board.remove_all(player))
        leader = self._world.players.get(self._parties.leader_of(player.id))
        if leader is None:
            self._disperse(player.id)
        else:
            self.restore(leader, places)

    def recheck(self, tickets: Iterable[Ticket]) -> None:
        """Ends each wait that the rules no longer allow, and says why."""
        for ticket in list(tickets):
            leader, kit = ticket.members[0], self._world.config.kits.get(ticket.kit)
            if kit is None:
                self._board.remove(ticket)
                self.tell_all(leader, "queue.kit-removed", kit=ticket.kit)
                continue
            for member in ticket.members:
                if refusal := self._rules.against_kit(member, kit, len(ticket.members)):
                    self._board.remove(ticket)
                    self._explain(leader, member, kit, refusal)
                    break

    def tell_all(self, player: Player, key: str, /, **values: object) -> None:
        for member in self._parties.present(player):
            self._world.out.tell(member, key, **values)

    def _tell_of_kit(self, members: Iterable[Player], key: str, kit: Kit) -> None:
        for member in members:
            self._world.out.chat(member, self._kit_text(member.voice, key, kit.name))

    def _enter(self, leader: Player, kit: Kit, place: Place | None) -> bool:
        held = next(iter(leader.tickets.values()), None)
        members = held.members if held else tuple(self._parties.present(leader))
        if place is not None or len(members) > 1:
            for member in members:
                refusal = self._rules.against_joining(member) if place is None else None
                if refusal := refusal or self._rules.against_kit(member, kit, len(members)):
                    if place is None:
                        self._rules.refuse(member, refusal, kit)
                    self._explain(leader, member, kit, refusal, told=place is None)
                    return False
        since, sequence = place or (self._world.now, None)
        self._board.add(self._board.draft(kit, members, since, sequence))
        return True

    def _explain(
        self, leader: Player, cause: Player, kit: Kit, refusal: Refusal, told: bool = False
    ) -> None:
        """The reason is for the member whom it concerns; the others learn only who it was."""
        name = painted(kit.name)
        for member in self._parties.present(leader):
            if member is not cause:
                self._world.out.tell(member, "party.member-refused", player=cause.name, kit=name)
            elif not told:
                self._world.out.tell(member, "queue.removed", kit=name, reason=refusal.text)

    def _gathering(self, leader: Player, seconds: float) -> Gathering:
        world = self._world
        if leader.id not in self.gatherings:
            timer = world.timers.at(world.now + seconds, partial(self._give_up, leader))
            self.gatherings[leader.id] = Gathering(timer)
        world.touch(leader)
        return self.gatherings[leader.id]

    def _give_up(self, leader: Player) -> None:
        if self._parties.of(leader.id):
            self.tell_all(leader, "party.held-up", players=listing(self.awaited(leader)))
        else:
            self._world.out.tell(leader, "queue.left-all")
        self._disperse(leader.id)

    def _disperse(self, leader: str) -> dict[str, Place | None]:
        gathering = self.gatherings.pop(leader, None)
        if gathering is None:
            return {}
        gathering.timer.cancel()
        if player := self._world.players.get(leader):
            self._world.touch(player)
        return gathering.kits
