"""What staff can do to one match: resolve it by winning chance, or void it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from daemon.config import owner_plain
from daemon.core.features.staff import amounts
from daemon.core.features.staff.actions import ResolveMatch, VoidMatch
from daemon.core.features.staff.previews import Forecast
from daemon.core.features.staff.requests import ChangePlan, ReadResult, StoredResult
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.match.matches import Matches
from daemon.core.match.settling import Settling
from daemon.core.match.suspending import Suspending
from daemon.core.model.admin import Effect
from daemon.core.model.phrases import Phrase, phrase
from daemon.core.model.records import MatchRecord, Notice
from daemon.core.model.storage import SaveAudit, SaveNotice
from daemon.core.rating.evaluator import resolved
from daemon.core.rating.outcomes import entries_for, score_against
from daemon.core.rating.stakes import payouts_for
from daemon.core.state.env import Env
from daemon.core.state.players import Players


def closing_plan(match: MatchRecord) -> ChangePlan:
    """Says what closing an open match as this record would give its players."""
    deltas, paid = {it.player: it.delta for it in entries_for(match)}, payouts_for(match)
    effects = (
        Effect(
            *(each.player, each.name, match.kit),
            chance=None if match.chance is None else score_against(match, each.side, 1 - each.side),
            rating_change=deltas.get(each.player),
            coins=paid.get(each.player, 0),
        )
        for each in match.participants
    )
    return ChangePlan((match.id,), tuple(effects))


def _audits(caller: Caller, action: str, match: str, plan: ChangePlan) -> tuple[SaveAudit, ...]:
    """Each player gets a row, so that the log can be searched by them, and erased of them."""
    rows = (
        caller.audit(action, it.player, match=match, **amounts.audited(it)) for it in plan.effects
    )
    return tuple(rows)


def _about_bracket(match: MatchRecord) -> list[Phrase]:
    return [phrase("preview.bracket")] if match.origin == "tournament" else []


@dataclass(frozen=True, slots=True)
class MatchActions:
    env: Env
    players: Players
    loader: ProfileLoader
    matches: Matches
    suspending: Suspending
    settling: Settling

    def resolve(self, caller: Caller, command: ResolveMatch) -> None:
        match = self.matches.live(command.match)
        if match is None:
            caller.fail("unknown", "no-open-match", match=command.match)
            return
        record = resolved(match.record, self.env.clock.now)
        plan, sentence = closing_plan(record), phrase("preview.resolve", match=record.id)
        forecast = Forecast(caller, command, [sentence], plan, stake=record.terms.stake)
        if forecast.may_proceed():
            key = "resolved" if len(record.position.score) == 2 else "resolved-void"
            done = partial(self._answer, forecast, "resolve", key, record.id)
            delayed = partial(self._answer, forecast, "resolve", "not-stored-yet", record.id)
            self.suspending.resolve(
                match, done, delayed, _audits(caller, "resolve", record.id, plan)
            )

    def void(self, caller: Caller, command: VoidMatch) -> None:
        match = self.matches.live(command.match)
        if match is None:
            read = partial(self._result_read, caller, command)
            self.env.store.ask(ReadResult(command.match), read, failed=caller.not_stored)
            return
        record = replace(match.record, state="voided")
        record = replace(record, ended_at=record.ended_at or self.env.clock.now)
        plan, sentence = closing_plan(record), phrase("preview.void", match=record.id)
        forecast = Forecast(caller, command, [sentence], plan, stake=record.terms.stake)
        if forecast.may_proceed():
            done = partial(self._answer, forecast, "void", "voided", record.id)
            delayed = partial(self._answer, forecast, "void", "not-stored-yet", record.id)
            self.suspending.stop(match)
            self.settling.close(record, done, delayed, _audits(caller, "void", record.id, plan))

    def _result_read(self, caller: Caller, command: VoidMatch, result: StoredResult | None) -> None:
        match_id = command.match

        def loaded(record: MatchRecord | None) -> None:
            if record is None or result is None:
                caller.fail("unknown", "unknown-match", match=match_id)
            elif record != result.match:
                self.void(caller, command)
            elif record.state == "voided":
                caller.fail("conflict", "already-voided", match=match_id)
            elif record.state in ("finished", "resolved") and match_id not in self.matches.closing:
                self._void_closed(caller, command, result)
            else:
                caller.fail("conflict", "cannot-void", match=match_id)

        # The record is written back, and only this way of reading it cannot undo an erasure.
        self.env.store.load_match(match_id, loaded, failed=caller.not_stored)

    def _void_closed(self, caller: Caller, command: VoidMatch, result: StoredResult) -> None:
        record, plan = result.match, result.void
        sentences = [phrase("preview.void", match=record.id), *_about_bracket(record)]
        forecast = Forecast(caller, command, sentences, plan, stake=record.terms.stake)

        def done() -> None:
            # A profile that is loaded afresh has the match of the day back, and brings the notices.
            self.loader.refresh([each.player for each in record.participants])
            self._answer(forecast, "void", "voided", record.id, *_about_bracket(record))

        if forecast.may_proceed():
            also = (*_audits(caller, "void", record.id, plan), *self._notices(record, plan))
            self.settling.close(replace(record, state="voided"), done, caller.not_stored, also)

    def _notices(self, match: MatchRecord, plan: ChangePlan) -> Iterator[SaveNotice]:
        """Closing a match tells only those who are online, and only of that match's season."""
        kit, now = owner_plain(self.env.settings.kit_name(match.kit)), self.env.clock.now
        for effect in plan.effects:
            player = self.players.get(effect.player)
            if plan.past_seasons or not (player and player.server):
                for line in amounts.rating_lines(effect, kit):
                    key = f"{match.id}:voided:{effect.player}:rating"
                    yield SaveNotice(Notice(key, effect.player, now, *line))

    def _answer(self, forecast: Forecast, action: str, key: str, match: str, *more: Phrase) -> None:
        forecast.caller.report(forecast.caller.audit(action, match=match))
        forecast.answer(phrase(f"admin.{key}", match=match), *more)
