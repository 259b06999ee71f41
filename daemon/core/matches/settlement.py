"""Closes a match. Every ending takes this one path: commit, then announce."""

from collections.abc import Callable

from msgspec.structs import replace

from daemon.core.matches.table import MatchTable
from daemon.core.model.events import MatchClosed
from daemon.core.model.records import MatchRecord
from daemon.core.model.storage import SaveNotice, Settle, Settlement
from daemon.core.profiles import Profiles
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.stakes import payouts_for
from daemon.core.views import results
from daemon.core.world import World

Then = Callable[[], None] | None


class Settler:
    def __init__(self, world: World, table: MatchTable, profiles: Profiles) -> None:
        self._world = world
        self._table = table
        self._profiles = profiles

    def close(self, record: MatchRecord, then: Then = None) -> None:
        """Takes a finished, resolved or voided record. Its players are free after the commit."""
        world, table = self._world, self._table
        table.closing.add(record.id)
        if match := table.open.get(record.id):
            match.cancel_timers()
        corrected = match is None and record.state == "finished"
        op = Settle(record, entries_for(record), payouts_for(record))
        present = []
        for participant in record.participants:
            if (player := world.players.get(participant.player)) and player.server:
                present.append(participant)
            else:
                for notice in results.notices_for(world, op, participant, corrected):
                    world.out.ask(SaveNotice(notice))
                if player:
                    self._profiles.postpone(player)

        def committed(settlement: Settlement) -> None:
            table.closing.remove(record.id)
            changes = {change.player: change for change in settlement.changes}
            for change in settlement.changes:
                self._profiles.apply_change(record.kit, change)
            self._profiles.apply_balances(settlement.balances)
            for each in present:
                if player := world.players.get(each.player):
                    results.announce(world, player, op, each, changes.get(player.id), corrected)
            if match:
                table.remove(match)
            world.out.emit(MatchClosed(world.now, record, settlement.changes))
            if then:
                then()

        def failed() -> None:
            """The players go free. Their server keeps the result, and an admin can void it."""
            table.closing.remove(record.id)
            if match and match.record.state == "running":
                table.put(match, replace(match.record, state="unfinished", ended_at=world.now))

        world.out.ask(op, committed, failed)

    def refund(self, record: MatchRecord, then: Then = None) -> None:
        """Returns the stakes of a match that never started."""
        cancelled = replace(record, state="cancelled", ended_at=self._world.now)

        def committed(settlement: Settlement) -> None:
            self._profiles.apply_balances(settlement.balances)
            if then:
                then()

        self._world.out.ask(Settle(cancelled, (), payouts_for(cancelled)), committed)
