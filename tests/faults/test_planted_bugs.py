"""A simulator that finds nothing proves nothing, so it has to find each of these."""

from itertools import count

import pytest
from msgspec.structs import replace

from daemon.core.matches.running import Running
from daemon.core.matches.settlement import Settler
from daemon.core.matches.table import MatchTable
from daemon.core.pairing.boosting import Guard
from daemon.core.profiles import Profiles
from daemon.core.queues.memos import Memos
from daemon.core.queues.party_actions import PartyActions
from daemon.store.ops import coins, settle
from tests.faults.simulation import run_seeds

MOST_SEEDS = 1000


def ignore(*_):
    pass


def ack_before_the_commit(patch):
    result = Running.result

    def hasty(self, server, report):
        self._ack(server, report.id)
        result(self, server, report)

    patch(Running, "result", hasty)


def keep_an_automatic_result_over_a_played_one(patch):
    patch(Running, "_late_result", lambda self, server, report, _: self._ack(server, report.id))


def correct_a_result_without_reversing_it(patch):
    async def nothing_to_reverse(*_):
        return []

    patch(settle, "reversals", nothing_to_reverse)


def repeat_a_repeated_deposit(patch):
    transfer, keys = coins._transfer, map(str, count())

    def forgetful(book, op):
        return transfer(book, replace(op, key=next(keys)))

    patch(coins, "_transfer", forgetful)


def keep_the_stakes_of_a_claim_lost_in_a_crash(patch):
    refund = Settler.refund
    patch(Settler, "refund", lambda self, record, then=None: then and refund(self, record, then))


def ignore_a_resync(patch):
    patch(Running, "sync", lambda self, server, _: setattr(server, "synced", True))


def pair_one_address(patch):
    patch(Guard, "same_address", ignore)


def stay_queued_when_a_party_changes(patch):
    patch(PartyActions, "_unqueue", ignore)


def forget_memos(patch):
    patch(Memos, "recall", ignore)


def forget_the_loads_put_off_in_an_outage(patch):
    patch(Profiles, "load_postponed", ignore)


def keep_every_closed_match(patch):
    remove = MatchTable.remove

    def leaky(self, match):
        vars(self).setdefault("closed", []).append(match)
        remove(self, match)

    patch(MatchTable, "remove", leaky)


PLANTED = {
    ack_before_the_commit: "an acknowledged result is stored",
    keep_an_automatic_result_over_a_played_one: "an acknowledged result is stored",
    correct_a_result_without_reversing_it: "a result counts once",
    repeat_a_repeated_deposit: "coins are conserved",
    keep_the_stakes_of_a_claim_lost_in_a_crash: "every match closes",
    ignore_a_resync: "a running match is being played",
    pair_one_address: "opponents have two addresses",
    stay_queued_when_a_party_changes: "no party is split",
    forget_memos: "a wait survives a restart",
    forget_the_loads_put_off_in_an_outage: "stats are loaded",
    keep_every_closed_match: "nothing is left behind",
}


@pytest.mark.parametrize(("plant", "invariant"), PLANTED.items())
def test_it_finds(plant, invariant, monkeypatch):
    plant(monkeypatch.setattr)
    for seed in range(MOST_SEEDS):
        _, failures = run_seeds([seed])
        if getattr(failures.get(seed), "invariant", None) == invariant:
            print(f"{plant.__name__}: found by seed {seed}")
            return
    pytest.fail(f"{MOST_SEEDS} seeds never broke the invariant: {invariant}")
