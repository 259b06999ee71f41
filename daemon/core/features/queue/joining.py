"""Joining a queue, alone or as a party: /queue, /requeue, and coming back.

Every way in checks the player, then the kit, and then enters the whole party at once. If someone
is not ready, the join stays pending, and `admit` takes it up again whenever one of them changes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from daemon.config import Kit
from daemon.core.features.party.state import Parties
from daemon.core.features.queue.choices import read_choice
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.queue.state import Place, Queues
from daemon.core.lobby.gates import Gates, Refusal
from daemon.core.match.snapshots import Snapshots
from daemon.core.model.phrases import duration, kit_text, listing, painted
from daemon.core.model.player import Player
from daemon.core.state.env import Env
from daemon.core.state.players import Players

_MAX_KITS = attrgetter("max_kits")
_RETURN_SECONDS = 60
"""A place is kept at least this long for someone who comes back to it."""


@dataclass(frozen=True, slots=True)
class Joining:
    env: Env
    players: Players
    gates: Gates
    snapshots: Snapshots
    parties: Parties
    queues: Queues
    leaving: Leaving

    # What players ask for.

    def toggle(self, player: Player, kit: Kit) -> None:
        if not self.leaving.leave(player, kit) and self.may_join(player, kit):
            self.join(player, kit)

    def requeue(self, player: Player) -> None:
        if not self.may_join(player):
            return
        joined, tell = self.queues.kits_of(player), self.env.out.tell
        snapshot = self.snapshots.latest(player) or ()
        chosen = [read_choice(each, self.env.settings) for each in snapshot]
        missing = [(choice, kit) for choice, kit in chosen if not kit or kit.id not in joined]
        if not missing:
            tell(player, "queue.already-requeued" if chosen else "queue.no-snapshot")
        for choice, kit in missing:
            if kit is None:
                tell(player, "queue.kit-removed", kit=choice.queue)
            elif choice.covers(kit):
                self.join(player, kit)
            else:
                tell(player, "queue.terms-changed", kit=painted(kit.name))

    # The way in.

    def may_join(self, player: Player, kit: Kit | None = None) -> bool:
        """Tells the player why not, if they may not."""
        refusal = self.gates.refusal_to_queue(player)
        if refusal is None and self.parties.leader_of(player.id) != player.id:
            refusal = Refusal("not-leader")
        if refusal:
            self.gates.refuse(player, refusal, kit)
        return refusal is None

    def join(self, leader: Player, kit: Kit) -> None:
        """Joins for a leader who has passed `may_join`."""
        settings, refusal = self.env.settings, self.gates.refusal_to_join(leader, kit)
        limit = settings.limit(leader, settings.config.queue.max_kits, _MAX_KITS)
        if not refusal and limit is not None and len(self.queues.kits_of(leader)) >= limit:
            refusal = Refusal("too-many-kits", {"limit": limit})
        if refusal:
            self.gates.refuse(leader, refusal, kit)
            return
        place = Place(None, self.queues.next_sequence())
        if self.parties.of(leader.id) and (awaited := self.parties.awaited(leader)):
            seconds = kit.groups.party_wait_seconds
            self._await_party(leader, {kit.id: place}, seconds)
            values = {"players": listing(awaited), "time": duration(seconds)}
            self.leaving.tell_party(leader, "party.awaiting", kit=painted(kit.name), **values)
        else:
            self._enter(leader, kit, place)

    def _enter(self, leader: Player, kit: Kit, place: Place) -> None:
        """Adds the ticket. A wait that is restored is silent, unless it is refused."""
        other, is_new = next(iter(leader.tickets.values()), None), place.since is None
        members = other.members if other else tuple(self.parties.present(leader))
        # A solo player who is joining was checked a moment ago.
        for member in () if is_new and len(members) == 1 else members:
            refusal = self.gates.refusal_to_queue(member) if is_new else None
            if refusal := refusal or self.gates.refusal_to_wait(member, kit):
                if is_new:
                    self.gates.refuse(member, refusal, kit)
                self.leaving.explain(member, kit, None if is_new else refusal)
                return
        since = self.env.clock.now if place.since is None else place.since
        self.queues.add(self.queues.draft(kit, members, since, place.sequence))
        for member in members if is_new else ():
            self.env.out.chat(member, kit_text(member.voice, "queue.joined", kit.name))

    # Coming back.

    def restore(self, leader: Player, places: Mapping[str, Place]) -> None:
        """Returns a player or party to their queues, with their waits, as soon as they can."""
        if missing := {kit: place for kit, place in places.items() if kit not in leader.tickets}:
            seconds = max(_RETURN_SECONDS, self.env.settings.config.groups.party_wait_seconds)
            self._await_party(leader, missing, seconds)
            self.admit(leader)

    def admit(self, player: Player) -> None:
        """Lets a pending join in, if `player` was the last whom it awaited."""
        leader = self.players.get(self.parties.leader_of(player.id))
        if not leader or leader.id not in self.queues.pending or self.parties.awaited(leader):
            return
        for kit_id, place in self.queues.take_pending(leader.id).items():
            kit = self.env.settings.kits.get(kit_id)
            if kit is None or kit_id in leader.tickets:
                continue
            if self.queues.has_same_terms(kit_id, place.sequence):
                self._enter(leader, kit, place)
            else:
                self.leaving.tell_party(leader, "queue.terms-changed", kit=painted(kit.name))

    def _await_party(self, leader: Player, places: Mapping[str, Place], seconds: float) -> None:
        self.queues.add_pending(leader, places, seconds, partial(self._give_up, leader))

    def _give_up(self, leader: Player) -> None:
        if self.parties.of(leader.id):
            awaited = listing(self.parties.awaited(leader))
            self.leaving.tell_party(leader, "party.held-up", players=awaited)
        else:
            self.env.out.tell(leader, "queue.left-all")
        self.queues.take_pending(leader.id)
