"""Joining a queue, alone or as a party: /queue, /quickqueue and /requeue, and coming back.

Every way in checks the player, then the kit, and then enters the whole party at once. If someone
is not ready, the join stays pending, and `admit` takes it up again whenever one of them changes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from random import Random

from daemon.config import Kit
from daemon.core.flows.leaving import Leaving
from daemon.core.model.events import JoinRefused
from daemon.core.model.phrases import duration, kit_text, listing, painted
from daemon.core.model.player import Player
from daemon.core.state.clock import Clock
from daemon.core.state.join_rules import JoinRules, Refusal
from daemon.core.state.outbox import Outbox
from daemon.core.state.parties import Parties
from daemon.core.state.players import Players
from daemon.core.state.queues import Place, Queues, places_of
from daemon.core.state.servers import Servers
from daemon.core.state.settings import LiveSettings

_MAX_KITS = attrgetter("max_kits")
_RETURN_SECONDS = 60
"""The least that a place is kept for someone who comes back to it."""
_QUICK_PREFERENCE = {"ready": 0, "hold": 0, "gap": 1, "need-players": 1}
_SOMEONE_WAITS, _NOBODY_WAITS, _NO_SERVER = 2, 3, 4


@dataclass(frozen=True, slots=True)
class Joining:
    clock: Clock
    random: Random
    settings: LiveSettings
    out: Outbox
    players: Players
    parties: Parties
    servers: Servers
    queues: Queues
    rules: JoinRules
    leaving: Leaving

    # What players ask for.

    def toggle(self, player: Player, kit: Kit) -> None:
        if not self.leaving.leave(player, kit) and self._may_join(player, kit):
            self._join(player, kit)

    def quick(self, player: Player, queue_type: str | None = None) -> None:
        """In that type, or else in each kit's first."""
        if not self._may_join(player):
            return
        joined, size = self.queues.kits_of(player), self.parties.size_of(player.id)
        by_preference: dict[int, list[Kit]] = {}
        for kit in self.settings.enabled_kits:
            if kit.queue_type != (queue_type or next(iter(kit.types), None)):
                continue
            if not (kit.stake or kit.id in joined or self.rules.against_kit(player, kit, size)):
                by_preference.setdefault(self._preference(player, kit), []).append(kit)
        if by_preference:
            self._join(player, self.random.choice(by_preference[min(by_preference)]))
        else:
            self.refuse(player, Refusal("no-kit"))

    def requeue(self, player: Player) -> None:
        if not self._may_join(player) or player.profile is None:
            return
        joined = self.queues.kits_of(player)
        missing = [kit for kit in player.profile.snapshot if kit not in joined]
        if not missing:
            key = "queue.already-requeued" if player.profile.snapshot else "queue.no-snapshot"
            self.out.tell(player, key)
        for kit_id in missing:
            if kit := self.settings.kits.get(kit_id):
                self._join(player, kit)
            else:
                self.out.tell(player, "queue.kit-removed", kit=kit_id)

    def refuse(self, player: Player, refusal: Refusal, kit: Kit | None = None) -> None:
        self.out.chat(player, refusal.text)
        kit_id = kit.id if kit else None
        self.out.emit(JoinRefused(self.clock.now, player.id, player.name, kit_id, refusal.reason))

    def _preference(self, player: Player, kit: Kit) -> int:
        """Lower is better: a match now, a match soon, anyone at all, nobody, no server."""
        if not self.servers.any_room(kit.loadout):
            return _NO_SERVER
        if not self.queues.by_kit[kit.id].players:
            return _NOBODY_WAITS
        ticket = self.queues.draft(kit, tuple(self.parties.present(player)), self.clock.now)
        return _QUICK_PREFERENCE.get(self.queues.explain(ticket).reason, _SOMEONE_WAITS)

    # The way in.

    def _may_join(self, player: Player, kit: Kit | None = None) -> bool:
        refusal = self.rules.against_joining(player)
        if refusal is None and self.parties.leader_of(player.id) != player.id:
            refusal = Refusal("not-leader")
        if refusal:
            self.refuse(player, refusal, kit)
        return refusal is None

    def _join(self, leader: Player, kit: Kit) -> None:
        refusal = self.rules.against_kit(leader, kit, self.parties.size_of(leader.id))
        limit = self.settings.limit(leader, self.settings.config.queue.max_kits, _MAX_KITS)
        if not refusal and limit is not None and len(self.queues.kits_of(leader)) >= limit:
            refusal = Refusal("too-many-kits", {"limit": limit})
        if refusal:
            self.refuse(leader, refusal, kit)
        elif self.parties.of(leader.id) and (awaited := self.parties.awaited(leader)):
            seconds = kit.groups.party_wait_seconds
            self.queues.add_pending(leader, {kit.id: None}, seconds, partial(self._give_up, leader))
            values = {"players": listing(awaited), "time": duration(seconds)}
            self.leaving.tell_party(leader, "party.awaiting", kit=painted(kit.name), **values)
        else:
            self._enter(leader, kit, None)

    def _enter(self, leader: Player, kit: Kit, place: Place | None) -> None:
        """With a `place` they are coming back, which is silent."""
        other = next(iter(leader.tickets.values()), None)
        members = other.members if other else tuple(self.parties.present(leader))
        for member in members if place or len(members) > 1 else ():
            refusal = None if place else self.rules.against_joining(member)
            if refusal := refusal or self.rules.against_kit(member, kit, len(members)):
                if not place:
                    self.refuse(member, refusal, kit)
                self.leaving.explain(member, kit, refusal if place else None)
                return
        since, sequence = place or (self.clock.now, None)
        self.queues.add(self.queues.draft(kit, members, since, sequence))
        for member in () if place else members:
            self.out.chat(member, kit_text(member.voice, "queue.joined", kit.name))

    # Coming back.

    def suspend(self, player: Player) -> None:
        """Keeps the places of a player who is on no server, and their party's, out of the pools."""
        places = places_of(self.queues.remove_all(player))
        if leader := self.players.get(self.parties.leader_of(player.id)):
            self.restore(leader, places)
        else:
            self.queues.take_pending(player.id)  # They come back in the leader's memo.

    def restore_held(self, leader: Player) -> None:
        """Their match will not start."""
        if leader.held:
            self.restore(leader, places_of(self.queues.release_held(leader)))

    def restore(self, leader: Player, places: Mapping[str, Place]) -> None:
        """Returns a player or party to their queues, with their waits, as soon as they can."""
        if missing := {kit: place for kit, place in places.items() if kit not in leader.tickets}:
            seconds = max(_RETURN_SECONDS, self.settings.config.groups.party_wait_seconds)
            self.queues.add_pending(leader, missing, seconds, partial(self._give_up, leader))
            self.admit(leader)

    def admit(self, player: Player) -> None:
        """Lets a pending join in, if `player` was the last whom it awaited."""
        leader = self.players.get(self.parties.leader_of(player.id))
        if leader and leader.id in self.queues.pending and not self.parties.awaited(leader):
            for kit_id, place in self.queues.take_pending(leader.id).items():
                if (kit := self.settings.kits.get(kit_id)) and kit_id not in leader.tickets:
                    self._enter(leader, kit, place)

    def _give_up(self, leader: Player) -> None:
        if self.parties.of(leader.id):
            awaited = listing(self.parties.awaited(leader))
            self.leaving.tell_party(leader, "party.held-up", players=awaited)
        else:
            self.out.tell(leader, "queue.left-all")
        self.queues.take_pending(leader.id)
