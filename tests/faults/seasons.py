"""Two invariants: each period ends once, and each reward is paid once to its winner.

They go only by the wall clock, the servers' consoles and the store's public reads.
"""

from collections import Counter

from daemon.core.model.storage import LoadShared, ReadLeaderboard
from daemon.store.reads import ReadAudit, SearchPlayers
from tests.faults.configs import PRIZE_COINS, PRIZE_PLACES, ZONES, period_ends
from tests.faults.violation import require

GRACE_SECONDS = 600
"""How long a rotation may take once the faults have stopped."""
_PAGE = 100


class Seasons:
    def __init__(self, sim):
        self._sim = sim
        self.number = 1
        self._ended_by = []
        """For each season that has ended, the latest time that the wall clock had shown."""
        self._winners = set()
        """Those on the global podium as a season ended, each as (season, player, place)."""
        self._names = {}
        """By season, each player's stored name as it ended."""
        self._ran = Counter()

    def after_commit(self):
        query = self._sim.store.query
        shared = query(LoadShared())
        if shared.rotation and shared.rotation.carried:
            self._sim.count("commits amid a carry-over")
            self._sim.admins.meddle()
        if shared.season.number == self.number:
            return
        rows = query(ReadLeaderboard(self.number, None, 0, _PAGE)).rows
        podium = [row for row in rows if row.position <= PRIZE_PLACES]
        self._winners |= {(self.number, row.player, row.position) for row in podium}
        self._names[self.number] = {it.player: it.name for it in query(SearchPlayers("", 0, _PAGE))}
        self._ended_by.append(self._sim.clock.latest_wall)
        self.number += 1

    # Each period ends once.

    def check_periods(self):
        """A period's end is the same one in every zone. One rotation may make up for several."""
        sim, edition = self._sim, self._sim.edition
        earliest = period_ends(edition._replace(zone=ZONES[0]))
        begun = [end for end in earliest if end <= sim.clock.latest_wall]
        audit = sim.store.query(ReadAudit(0, _PAGE))
        scheduled = [it for it in audit if (it.actor, it.action) == ("schedule", "rotate")]
        require(len(scheduled) <= len(begun), "a period ends only once", scheduled, begun)
        # An end that a change of zone would put in the past keeps the moment that was announced.
        zone = ZONES[-1] if sim.tally["change of time zone"] else edition.zone
        for first, end in zip(earliest, period_ends(edition._replace(zone=zone)), strict=True):
            if end <= sim.clock.wall - GRACE_SECONDS:
                has_ended = any(by >= first for by in self._ended_by)
                require(has_ended, "every period ends", end, self._ended_by)
                sim.count("periods checked")

    # Each reward is paid once to its winner.

    def command_runs(self, line):
        verb, name, player, season, board_or_place = line.split()
        self._sim.count("rewards' commands")
        reward = verb, player, int(season), board_or_place if verb == "give" else None
        self._ran[reward] += 1
        require(self._ran[reward] == 1, "a reward's command runs once", line)
        if self._sim.is_restored:
            return  # The season may have ended with other winners this time.
        if verb == "crown":
            is_winner = (int(season), player, int(board_or_place)) in self._winners
            require(is_winner, "only a winner is rewarded", line, self._winners)
        for other in self._sim.crowd.players:
            has_taken_it = other.name == name == self._names[int(season)].get(other.id)
            require(other.id == player or not has_taken_it, "a reward names its winner", line)

    def check_rewards(self):
        """Erasing a player cancels the commands that they are still owed."""
        books = self._sim.books
        for season, player, _ in sorted(self._winners):
            is_settled = self._ran["crown", player, season, None] or player in books.erased
            require(is_settled, "every winner is rewarded", season, player)
        owed = PRIZE_COINS * len(self._winners)
        require(books.prize_coins == owed, "a prize's coins are paid once", books.prize_coins, owed)
