"""A simulator that finds nothing proves nothing, so it has to find each of these."""

from contextlib import suppress
from functools import partial, partialmethod
from itertools import count

import pytest
from msgspec.structs import replace

from daemon.core.engine import Core
from daemon.core.features.challenge import arranging
from daemon.core.features.queue.keeping import Keeping
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.rewards.courier import Courier
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.match.fighting import Fighting
from daemon.core.match.matches import Matches
from daemon.core.match.resyncing import Resyncing
from daemon.core.match.settling import Settling
from daemon.core.match.suspending import Suspending
from daemon.core.model.storage import ReserveStakes, SaveCooldown, SaveDrain, SaveMatch, Settle
from daemon.core.pairing.boosting import Guard
from daemon.core.rating.models import terms_of
from daemon.core.state.store_client import StoreClient, nothing
from daemon.service.clock import SteadyClock
from daemon.service.supervisor import Supervisor
from daemon.store.ops import coins, settle
from tests.faults import weather
from tests.faults.shell import PlantedError
from tests.faults.simulation import run_seeds

MOST_SEEDS = 1000


def ignore(*_):
    pass


def ack_before_the_commit(patch):
    result = Fighting.result

    def hasty(self, server, report):
        self._answers(server, report)[0]()
        result(self, server, report)

    patch(Fighting, "result", hasty)


def keep_an_automatic_result_over_a_played_one(patch):
    finish = Fighting._finish

    def stubborn(self, server, report, record):
        if record.state == "resolved":
            self._answers(server, report)[0]()
        else:
            finish(self, server, report, record)

    patch(Fighting, "_finish", stubborn)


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
    refund = Settling.refund
    patch(Settling, "refund", lambda self, record, then=None: then and refund(self, record, then))


def ignore_a_resync(patch):
    patch(Resyncing, "sync", lambda self, server, sync: self.servers.synced(server, sync))


def pair_one_address(patch):
    patch(Guard, "same_address", ignore)


def stay_queued_when_a_party_changes(patch):
    patch(Leaving, "party_changed", ignore)


def forget_memos(patch):
    patch(Keeping, "restore_from_memo", ignore)


def forget_the_loads_put_off_in_an_outage(patch):
    patch(ProfileLoader, "_load_postponed", ignore)


def keep_every_closed_match(patch):
    remove = Matches.remove

    def leaky(self, match):
        vars(self).setdefault("closed", []).append(match)
        return remove(self, match)

    patch(Matches, "remove", leaky)


def _on_asking(patch, kind, instead):
    """`instead` gets the real `ask`, and each request of that kind."""
    ask = StoreClient.ask

    def asking(self, op, then, *, failed, also=()):
        if type(op) is kind:
            instead(partial(ask, self), op, then, failed, also)
        else:
            ask(self, op, then, failed=failed, also=also)

    patch(StoreClient, "ask", asking)


def _pass_over_a_failure(ask, op, then, _, also):
    ask(op, then, failed=nothing, also=also)


def pass_over_a_failed_start(patch):
    _on_asking(patch, SaveMatch, _pass_over_a_failure)


def pass_over_a_failed_reservation(patch):
    # A crash would clear the evidence, so among all the faults this takes hundreds of seeds.
    patch(weather, "CHANCES", {"refused request": 0.3, "ambush": 0})
    _on_asking(patch, ReserveStakes, _pass_over_a_failure)


def leave_a_failed_result_to_chance(patch):
    def forget(self, match, _):
        self.end_closing(match)

    def resolve_in_the_end(self, server, report):
        def resolve():
            if (match := self.matches.live(report.match)) and match.record.state == "unfinished":
                self.suspending.resolve(match)

        return answers(self, server, report)[0], partial(self.env.clock.after, 1, resolve)

    answers = Fighting._answers
    patch(Matches, "close_later", forget)
    patch(Fighting, "_answers", resolve_in_the_end)


def split_a_group_of_writes(patch):
    def one_by_one(ask, op, then, failed, also):
        for each in also:
            ask(each, ignore, failed=nothing)
        ask(op, then, failed=failed)

    _on_asking(patch, Settle, one_by_one)


def carry_on_after_an_exception(patch):
    def heedless(self, method, *given):
        with suppress(PlantedError):
            method(self.core, *given)

    patch(Supervisor, "receive", partialmethod(heedless, Core.receive))
    patch(Supervisor, "handle", partialmethod(heedless, Core.handle))


def take_a_lost_start_for_an_interruption(patch):
    def suspend(self, match, before=None):
        if match.record.state == "running":
            self.suspend(match, match.record)

    patch(Suspending, "undo_start", suspend)


def keep_drains_in_memory(patch):
    _on_asking(patch, SaveDrain, lambda ask, op, then, failed, also: then(None))


def keep_cooldowns_in_memory(patch):
    _on_asking(patch, SaveCooldown, lambda ask, op, then, failed, also: then(None))


def give_a_command_to_any_server(patch):
    real_send = Courier._send

    def send_to_all(courier, orders):
        servers = list(courier._unconfirmed)
        real_send(courier, [replace(it, server=server) for it in orders for server in servers])

    patch(Courier, "_send", send_to_all)


def rate_a_challenge(patch):
    patch(arranging, "friendly_terms", lambda kit, _: replace(terms_of(kit, 1), rated=True))


def read_the_clock_only_once(patch):
    patch(SteadyClock, "take_correction", ignore)


PLANTED = {
    read_the_clock_only_once: "every period ends",
    give_a_command_to_any_server: "a reward's command runs once",
    rate_a_challenge: "a challenge risks nothing",
    pass_over_a_failed_start: "a running match is being played",
    pass_over_a_failed_reservation: "no place is held for a match that is off",
    leave_a_failed_result_to_chance: "a known result never gives way to chance",
    split_a_group_of_writes: "a player is told only of a stored result",
    carry_on_after_an_exception: "a claim expires",
    take_a_lost_start_for_an_interruption: "an unfinished match was played",
    keep_drains_in_memory: "a drain survives a restart",
    keep_cooldowns_in_memory: "a cooldown survives a restart",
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
