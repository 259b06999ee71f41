"""Preserves a player's queue places through a cancelled match, a change of server and a restart.

A place is held through a found match that may never start, set aside during a change of server,
recalled from a memo after a restart, and sorted again when a rating changes.
"""

from dataclasses import dataclass

from daemon.core.features.party.state import Parties
from daemon.core.features.queue.choices import read_choice
from daemon.core.features.queue.joining import Joining
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.queue.state import Place, Queues, places_of
from daemon.core.match.matches import Matches
from daemon.core.match.signals import PlayersClaimed, PlayersFreed
from daemon.core.model import signals
from daemon.core.model.events import ClaimCancelled
from daemon.core.model.phrases import painted
from daemon.core.model.player import FREE_STATES, Player
from daemon.core.state.env import Env
from daemon.core.state.players import Players

_MAX_WAIT_SECONDS = 86400
"""A place in a memo that is older than this is dropped."""


@dataclass(frozen=True, slots=True)
class Keeping:
    env: Env
    players: Players
    matches: Matches
    parties: Parties
    queues: Queues
    joining: Joining
    leaving: Leaving

    # A player changes.

    def player_changed(self, event: signals.PlayerChanged | signals.ProfileChanged) -> None:
        """Sorts their tickets by what holds now, and ends or begins the waits that it decides."""
        player = event.player
        if player.tickets and player.profile is None:
            self.pause_places(player)
        elif player.tickets:
            self.leaving.recheck(player.tickets.values())
            self.queues.reindex(player.tickets.values())
        if self.queues.pending:
            self.joining.admit(player)

    def ping_changed(self, event: signals.PingChanged) -> None:
        tickets, kit_of = event.player.tickets.values(), self.queues.kit_of
        self.queues.reindex([each for each in tickets if kit_of(each).max_ping_difference])

    # A player travels.

    def pause_places(self, player: Player) -> None:
        """Keeps the places of someone who cannot be paired, or their party's, out of the pools."""
        if not (player.tickets or self.queues.pending):
            return
        places = places_of(self.queues.remove_all(player))
        if leader := self.players.get(self.parties.leader_of(player.id)):
            self.joining.restore(leader, places)
        else:
            self.queues.take_pending(player.id)  # The places come back in the leader's memo.

    def player_gone(self, event: signals.PlayerGone) -> None:
        self.queues.take_held(event.player)
        if not event.logged_out:
            self.pause_places(event.player)

    def restore_from_memo(self, event: signals.PlayerArrived) -> None:
        """Gives back the places that the player's server has kept for them."""
        player, memo, now = event.player, event.memo, self.env.clock.now
        party = self.parties.of(player.id)
        if memo is None or list(memo.party) != list(party.members if party else ()):
            return
        if self.parties.leader_of(player.id) != player.id:
            return
        places = {}
        for text, since in memo.kits.items():
            choice, kit = read_choice(text, self.env.settings)
            if kit and not choice.covers(kit):
                self.leaving.tell_party(player, "queue.terms-changed", kit=painted(kit.name))
            elif kit and since > now - _MAX_WAIT_SECONDS:
                places[kit.id] = Place(min(since, now), self.queues.next_sequence())
        match = self.matches.playing.get(player.id)
        if player.free:
            self.joining.restore(player, places)
        elif match and not match.record.confirmed and player.state in FREE_STATES:
            self.queues.hold(player, match.record.id, places, tuple(memo.party or [player.id]))

    # A match takes them.

    def hold(self, leader: Player, match: str) -> None:
        """Takes a player or party out of every queue, and keeps their places for now."""
        if tickets := self.queues.remove_all(leader):
            members = tickets[0].members
            self.queues.hold(members[0], match, places_of(tickets), [it.id for it in members])

    def players_claimed(self, event: PlayersClaimed) -> None:
        """A party that loses a member to a match of their own cannot go on waiting."""
        for player in event.players:
            if self.parties.of(player.id):
                self.leaving.remove_party(player, "party.left-queues", player=player.name)
            elif player.tickets:
                self.hold(player, event.match.id)

    def claim_cancelled(self, event: ClaimCancelled) -> None:
        """Whoever caused it loses their places, and so does their party."""
        match = event.match
        for leader in self.players.online(each.player for each in match.participants):
            held = self.queues.held.get(leader)
            if held and not set(event.leavers).isdisjoint(held.members):
                self.queues.take_held(leader)
            elif held and event.reason == "unfit" and match.is_queued:
                # The same match would be found and refused again at every tick.
                self.queues.drop_held(leader, match.kit)
                kit = self.env.settings.kit_label(match.kit)
                self.leaving.tell_party(leader, "queue.left", kit=kit)

    def players_freed(self, event: PlayersFreed) -> None:
        """Returns them to their queues if nobody fought."""
        for player in event.players:
            held = self.queues.held.get(player)
            if held and (event.fought or held.match == event.match.id):
                self.queues.take_held(player)
                if not event.fought:
                    self.joining.restore(player, held.places)
            if self.queues.pending:
                self.joining.admit(player)
