"""Takes back a player's wins, and undoes that.

The store does the work a few matches at a time, as `store/ops/refunds.py` explains. This part asks
for one step after another, announces each, and carries on after a restart.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from daemon.config import owner_plain
from daemon.core.features.staff import actions, requests
from daemon.core.features.staff.events import Refunded
from daemon.core.features.staff.previews import Forecast
from daemon.core.features.staff.requests import ChangePlan, RefundStep, RefundTotals, UndoPlan
from daemon.core.features.staff.wins import is_win
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.match.signals import ResultOfVoided
from daemon.core.model.admin import seconds_in
from daemon.core.model.events import MatchClosed
from daemon.core.model.phrases import Phrase, phrase
from daemon.core.model.records import Identity, MatchRecord
from daemon.core.model.storage import Settle
from daemon.core.rating.evaluator import resolved
from daemon.core.rating.outcomes import entries_for
from daemon.core.rating.stakes import payouts_for
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.profiles import Profiles
from daemon.core.state.store_client import Action, Writes, nothing


def foretold(who: Identity, plan: ChangePlan) -> Phrase:
    key = "preview.refund" if plan.matches else "admin.nothing-to-refund"
    return phrase(key, player=who.name, count=len(plan.matches))


@dataclass(frozen=True, slots=True)
class Refunding:
    env: Env
    players: Players
    profiles: Profiles
    loader: ProfileLoader
    life: Lifecycle

    def refund(self, caller: Caller, command: actions.Refund, who: Identity) -> None:
        def planned(plan: ChangePlan) -> None:
            forecast = Forecast(caller, command, [foretold(who, plan)], plan)
            if not (plan.has_wins or command.seal):
                forecast.answer(foretold(who, plan))
            elif forecast.may_proceed():
                self.begin(forecast, who, command.duration)

        self.plan(caller, who, command.duration, planned)

    def plan(
        self, caller: Caller, who: Identity, span: str, then: Callable[[ChangePlan], None]
    ) -> None:
        """An unfinished match that would be resolved in their favour counts as a win."""
        now = self.env.clock.now
        since = now - seconds_in(span)

        def planned(plan: ChangePlan | None) -> None:
            if plan is None:
                caller.fail(
                    "invalid", "too-many-wins", player=who.name, limit=requests.MAX_REFUNDED
                )
            else:
                left = (it.record for it in self.life.matches.unfinished_of(who.player))
                recent = (resolved(it, now) for it in left if (it.ended_at or now) > since)
                ahead = [match.id for match in recent if is_win(match, who.player)]
                then(replace(plan, matches=(*plan.matches, *ahead)))

        op = requests.PlanRefund(who.player, since)
        self.env.store.ask(op, planned, failed=caller.not_stored)

    def begin(
        self,
        forecast: Forecast,
        who: Identity,
        span: str,
        also: Writes = (),
        begun: Callable[[], list[Phrase]] = list,
    ) -> None:
        """`also` commits with its start. Then `begun` runs, and gives the answer's first lines."""
        caller, refund, matches = forecast.caller, self.env.clock.new_id(), forecast.plan.matches
        audit = caller.audit("refund", who.player, refund=refund, of=span, matches=len(matches))

        def committed(_: bool) -> None:
            caller.report(audit)
            self._carry_out(refund, forecast, who, "refunded", begun())

        for unfinished in filter(None, map(self.life.matches.live, matches)):
            self.life.suspending.resolve(unfinished)
        op = requests.BeginRefund(refund, who.player, matches, audit, forecast.plan.held)
        self.env.store.ask(op, committed, failed=caller.not_stored, also=also)

    def undo(self, caller: Caller, command: actions.UndoRefund, who: Identity) -> None:
        def planned(found: UndoPlan | None) -> None:
            if found is None:
                caller.fail("conflict", "no-refund", player=who.name)
            elif found.state != "refunded":
                caller.fail("conflict", "refund-under-way", player=who.name)
            else:
                count = len(found.plan.matches)
                sentence = phrase("preview.undo-refund", player=who.name, count=count)
                forecast = Forecast(caller, command, [sentence], found.plan, found.refund)
                if forecast.may_proceed():
                    self._begin_undo(forecast, who, found.refund)

        self.env.store.ask(requests.PlanUndo(who.player), planned, failed=caller.not_stored)

    def carry_on(self) -> None:
        """Completes the refunds that a restart has interrupted, or that the store has begun."""

        def found(refunds: tuple[str, ...]) -> None:
            for refund in refunds:
                self._advance(refund)

        store = self.env.store
        store.ask(requests.FindOpenRefunds(), found, failed=store.later(self.carry_on))

    def check_if_late(self, before: MatchRecord | None, after: MatchRecord) -> Writes:
        """A ban or a refund may have come between a match's interruption and its real result."""
        if after.state != "finished":
            return ()
        winners = [it.player for it in after.participants if after.placings[it.side] == 1]
        clean = [it for it in self.players.online(winners) if it.profile and not it.profile.ban]
        if before and len(clean) == len(winners):
            return ()
        return (requests.CheckLateResult(after.id, self.env.clock.now),)

    def correct(self, event: ResultOfVoided) -> None:
        """A refund that went by a winning chance must not cost a victim the match that they won."""
        match, now = event.match, self.env.clock.now
        result = Settle(match, entries_for(match), payouts_for(match), is_restored=True)
        notices = (
            notice
            for each in match.participants
            for notice in self.life.settling.results.notices_for(result, each, True, now)
        )

        def committed(step: RefundStep | None) -> None:
            if step is None:
                event.failed()
            else:
                self._announce(step)
                event.stored()

        op = requests.CorrectRefunded(result, tuple(notices))
        self.env.store.ask(op, committed, failed=event.failed)

    def _begin_undo(self, forecast: Forecast, who: Identity, refund: str) -> None:
        caller = forecast.caller
        audit = caller.audit("undo-refund", who.player, refund=refund)

        def committed(has_begun: bool) -> None:
            if has_begun:
                caller.report(audit)
                self._carry_out(refund, forecast, who, "refund-undone", [])
            else:
                caller.fail("conflict", "refund-under-way", player=who.name)

        self.env.store.ask(requests.BeginUndo(refund, audit), committed, failed=caller.not_stored)

    def _carry_out(
        self, refund: str, forecast: Forecast, who: Identity, key: str, first: list[Phrase]
    ) -> None:
        # The rows of the plan are left out of an answer for which they are not, or not yet, true.
        bare = Forecast(forecast.caller, forecast.command, ())

        def completed(totals: RefundTotals) -> None:
            as_planned = forecast if totals.matches == len(forecast.plan.matches) else bare
            as_planned.answer(*first, phrase(f"admin.{key}", player=who.name, count=totals.matches))

        self._advance(
            refund, completed, partial(bare.answer, *first, phrase("admin.not-stored-yet"))
        )

    def _advance(
        self,
        refund: str,
        then: Callable[[RefundTotals], None] = lambda _: None,
        delayed: Action = nothing,
    ) -> None:
        """If a step fails, `delayed` runs in place of `then`, and the refund goes on later."""
        env = self.env

        def stepped(step: RefundStep) -> None:
            self._announce(step)
            if step.is_last and step.totals and step.totals.matches:
                self._announce_end(refund, step.totals)
            if step.totals:
                then(step.totals)
            else:
                self._advance(refund, then, delayed)

        def failed() -> None:
            env.store.later(partial(self._advance, refund))()
            delayed()

        names = {key: owner_plain(kit.name) for key, kit in env.settings.kits.items()}
        env.store.ask(requests.AdvanceRefund(refund, env.clock.now, names), stepped, failed=failed)

    def _announce(self, step: RefundStep) -> None:
        emit, now = self.env.events.emit, self.env.clock.now
        for match, settlement in step.closed:
            self.profiles.apply_settlement(match, settlement, is_first=False)
            emit(MatchClosed(now, match, settlement.changes, is_correction=True))
        # A profile that is loaded afresh has the match of the day back, and brings the notices.
        self.loader.refresh(step.told)

    def _announce_end(self, refund: str, totals: RefundTotals) -> None:
        who = totals.who.player, totals.who.name, totals.actor
        counts = totals.matches, totals.victims
        self.env.events.emit(Refunded(self.env.clock.now, refund, *who, *counts, totals.is_undone))
