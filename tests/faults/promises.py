"""Holds all that the core says against what the servers did and the store has."""

from itertools import combinations

from daemon.core import api
from daemon.core.features.staff.events import BanChanged, Refunded
from daemon.core.model import events
from daemon.core.model.storage import Settle
from plugin_protocol import messages as wire
from tests.faults.configs import REMATCH_SECONDS
from tests.faults.violation import require

_EXPECTED_ERRORS = {"store-down", "insufficient-coins", "key-reused", "internal"}


def _roster(parties, player):
    party = parties.of(player)
    return list(party.members) if party else [player]


class Promises:
    def __init__(self, sim):
        self._sim = sim
        self._players = {player.id: player for player in sim.crowd.players}
        self.found = []
        self.winners = []
        """The UUIDs of those who have won, for admins to refund."""
        self.unanswered = set()
        """Admins' commands."""
        self.regrouped = set()
        """Players whose party has changed since their last match was found."""
        self._rosters = {}
        self._endings = {}
        self._acknowledged = set()
        self._asked_to_void = set()
        self._started_by_admin = []
        self._resolved = set()
        self._running = {}
        self._met = {}
        """By match: who played it, and when it ended."""
        self._season = 1
        self._last_finished = None
        self._begun = set()
        self._played_out = set()
        """Matches whose result the present core has taken."""

    # What happened.

    def fight_begins(self, server, order):
        for fighter in (fighter for side in order.sides for fighter in side):
            player = server.players.get(fighter.player)
            require(not (player and player.fight), "nobody is in two fights", fighter.name)
        self._begun.add(order.match)
        stored = self._sim.books.match(order.match)
        require(stored and stored["attempt"] >= order.attempt, "a match is stored before it starts")

    def fight_ends(self, server, ending):
        self._endings[server.name, ending.id] = ending

    def heard(self, message, newly_unfinished):
        for match in newly_unfinished if isinstance(message, wire.Sync) else ():
            is_resumed = self._sim.shell.core.matches.open[match].record.attempt > 1
            require(match in self._begun or is_resumed, "an unfinished match was played", match)

    def ordered(self, request, command):
        self.unanswered.add(request)
        if isinstance(command, api.VoidMatch):
            self._asked_to_void.add(command.match)
        elif isinstance(command, api.StartMatch):
            self._started_by_admin.append({name for side in command.sides for name in side})
        elif isinstance(command, api.Erase):
            self._met.clear()

    def daemon_died(self):
        """An end that was never committed is forgotten with it."""
        self.unanswered.clear()
        self._running.clear()
        self._played_out.clear()
        for match in list(self._met):
            if self._sim.books.match(match)["state"] == "running":
                del self._met[match]

    # What the core said.

    def witness(self, effects):
        parties = self._sim.shell.core.parties
        for player, roster in self._rosters.items():
            if roster != _roster(parties, player):
                self.regrouped.add(player)
        for op in (request.op for request in effects.requests if type(request.op) is Settle):
            if op.match.state == "finished":
                self._played_out.add(op.match.id)
            is_overruled = op.match.state == "resolved" and op.match.id in self._played_out
            require(not is_overruled, "a known result never gives way to chance", op.match)
        for event in effects.events:
            self._witness_event(event)
        for reply in effects.replies:
            require(reply.id in self.unanswered, "an admin gets one answer", reply)
            self.unanswered.remove(reply.id)
        for server, messages in effects.messages.items():
            require(server in self._sim.shell.links, "only a connected server is told", messages)
            for message in messages:
                if type(message) is wire.Error:
                    require(message.code in _EXPECTED_ERRORS, "no report is refused", message)
                elif type(message) is wire.Ack and (server, message.id) in self._endings:
                    self._acknowledged.add((server, message.id))
                    self._check_stored(self._endings[server, message.id])

    def check_at_rest(self):
        require(not self.unanswered, "an admin gets an answer", self.unanswered)
        require(self._endings.keys() == self._acknowledged, "every result is acknowledged")
        for ending in self._endings.values():
            self._check_stored(ending)

    def _check_stored(self, ending):
        """Only an admin, or the players' own /resume, may overrule a result that was played out."""
        stored = self._sim.books.match(ending.match)
        was_voided = stored["state"] == "voided" and ending.match in self._asked_to_void
        # A refunded match keeps its real result, for an undo.
        is_kept = not isinstance(ending, wire.MatchResult) or stored["placings"] == ending.placings
        was_voided |= is_kept and self._sim.books.was_refunded(ending.match)
        was_voided |= stored["state"] == "voided" and self._sim.books.was_under_a_ban(ending.match)
        if was_voided or stored["attempt"] > ending.attempt:
            return
        if isinstance(ending, wire.MatchResult):
            is_stored = (stored["state"], stored["placings"]) == ("finished", ending.placings)
        else:
            is_stored = stored["state"] in ("unfinished", "resolved")
        require(is_stored, "an acknowledged result is stored", ending, stored)

    def _witness_event(self, event):
        kind, count = type(event), self._sim.count
        if kind is events.MatchFound and not event.match.is_queued:
            count("challenges")
            self.found.append(event.match.id)
            self._check_challenge(event.match)
        elif kind is events.MatchFound:
            count("matches found")
            self.found.append(event.match.id)
            self._check_pairing(event.match, event.waits)
            self._check_bans(event.match)
            self._sim.choices.check(event.match)
        elif kind is events.MatchStarted:
            count("matches resumed" if event.match.attempt > 1 else "matches started")
            self._running[event.match.id] = event.match
        elif kind is events.ClaimCancelled and event.reason == "not-started":
            count("starts undone")
            self._running.pop(event.match.id, None)
        elif kind is events.MatchSuspended:
            count("matches interrupted")
            self._note_end(event.match)
        elif kind is events.MatchClosed:
            count(f"matches {event.match.state}")
            if event.match.state == "voided" and event.match.season < self._season:
                count("voids across seasons")
            if event.match.state == "resolved":
                self._resolved.add(event.match.id)
            elif event.match.state == "finished" and event.match.id in self._resolved:
                count("late results")
            if event.match.state == "finished":
                placings, everyone = event.match.placings, event.match.participants
                self.winners += [each.player for each in everyone if placings[each.side] == 1]
                if not event.is_correction:
                    self._last_finished = event.match.id
                    self._sim.admins.suspect(event.match.id)
            stored = self._sim.books.match(event.match.id)
            require(stored["ended_at"] is not None, "a result is committed, then announced")
            self._note_end(event.match)
        elif kind is Refunded:
            count("refunds undone" if event.is_undone else "refunds")
        elif kind is BanChanged:
            count("bans" if event.ban else "bans lifted" if event.actor else "bans run out")
        elif kind is events.SeasonBegan:
            count("seasons begun")
            require(event.season > self._season, "a season begins once", event)
            self._season = event.season
            if self._last_finished:
                self._sim.admins.look_back(self._last_finished)

    def _check_bans(self, record):
        for player in self._sim.shell.core.players.online(it.player for it in record.participants):
            ban = player.profile and player.profile.ban
            is_barred = ban and (ban.all_queues or record.terms.rated or record.terms.stake)
            require(not is_barred, "a banned player gets no match", record)

    def _note_end(self, record):
        was_running = self._running.pop(record.id, None)
        is_queued_duel = len(record.position.score) == 2 and record.is_queued
        if was_running and is_queued_duel and record.state != "voided":
            self._met[record.id] = record.participants, record.ended_at

    def _check_challenge(self, record):
        core, terms = self._sim.shell.core, record.terms
        require(not (terms.rated or terms.stake), "a challenge risks nothing", record)
        shared = core.seasons.shared
        locked = shared.locked or shared.rotation or record.loadout in shared.locked_kits
        is_by_admin = {each.name for each in record.participants} in self._started_by_admin
        require(is_by_admin or not locked, "a closed kit has no matches", record)
        for each in record.participants:
            self._rosters[each.player] = _roster(core.parties, each.player)
            self.regrouped.discard(each.player)

    def _check_pairing(self, record, waits):
        core, everyone = self._sim.shell.core, record.participants
        kit = core.settings.config.kits[record.kit]
        self._sim.count(f"matches in {kit.mode}")
        shared = core.seasons.shared
        locked = shared.locked or shared.rotation or kit.loadout in shared.locked_kits
        require(kit.enabled and kit.queue and not locked, "a closed kit has no matches", record)
        sides = [each.side for each in everyone]
        require(len(set(sides)) > 1 and len(sides) <= kit.players, "a match has its size", record)
        require(max(map(sides.count, sides)) <= kit.team_size, "a side has its size", record)
        if kit.mode == "mmr":
            require(len(sides) == kit.players, "an mmr match is full", record)
        if kit.mode == "mmr" and kit.players == 2 and not record.terms.by_skill:
            radius = min(600, 150 + 50 * (max(waits) // 2))
            gap = abs(everyone[0].rating - everyone[1].rating)
            require(gap <= radius + 1e-3, "a pair is within the radius", gap, waits)
        leaders = set()
        for each in everyone:
            roster = self._rosters[each.player] = _roster(core.parties, each.player)
            self.regrouped.discard(each.player)
            together = {
                other.player for other in everyone if kit.team_size == 1 or other.side == each.side
            }
            require(together.issuperset(roster), "no party is split", record)
            leaders.add(roster[0])
        if kit.mode == "priority-score":
            platforms = {self._players[leader].platform for leader in leaders}
            require(len(platforms) == 1, "platforms never mix", record)
        if kit.rated or kit.stake:
            self._check_boosting(record)

    def _check_boosting(self, record):
        for one, other in combinations(record.participants, 2):
            if one.side == other.side or (one.party is not None and one.party == other.party):
                continue
            addresses = self._players[one.player].ip, self._players[other.player].ip
            require(addresses[0] != addresses[1], "opponents have two addresses", record)
            for participants, ended_at in self._met.values():
                sides = {p.side for p in participants if p.player in (one.player, other.player)}
                # A match seems to come long before the last one if the clock has been set back.
                too_soon = len(sides) == 2 and -600 < record.claimed_at - ended_at < REMATCH_SECONDS
                require(not too_soon, "recent opponents do not meet", record, ended_at)
