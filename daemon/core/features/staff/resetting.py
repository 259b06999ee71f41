"""Makes a player's ratings and hidden skill begin again."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from daemon.core.features.staff import amounts
from daemon.core.features.staff.actions import Reset
from daemon.core.features.staff.previews import Forecast
from daemon.core.features.staff.requests import ChangePlan, PlanReset, SaveReset
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.match.claims import Claims
from daemon.core.model.phrases import phrase
from daemon.core.model.records import Identity
from daemon.core.state.env import Env
from daemon.core.state.players import Players
from daemon.core.state.seasons import Seasons


@dataclass(frozen=True, slots=True)
class Resetting:
    env: Env
    seasons: Seasons
    players: Players
    loader: ProfileLoader
    claims: Claims

    def reset(self, caller: Caller, command: Reset, who: Identity) -> None:
        if caller.player and not command.seal:  # It cannot be undone, so a player must confirm it.
            command = replace(command, dry_run=True)
        planned = partial(self._planned, caller, command, who)
        self.env.store.ask(PlanReset(who.player), planned, failed=caller.not_stored)

    def _planned(
        self, caller: Caller, command: Reset, who: Identity, plan: ChangePlan | None
    ) -> None:
        online = self.players.online([who.player])
        if self.seasons.shared.rotation:
            caller.fail("conflict", "already-rotating", season=self.seasons.number)
        elif plan is None or any(it in self.claims.of for it in online):
            # That match was found by the old rating, and its result would be added to the new one.
            caller.fail("conflict", "erase-open-match", player=who.name)
        else:
            forecast = Forecast(caller, command, [phrase("preview.reset", player=who.name)], plan)
            if forecast.may_proceed():
                self._commit(forecast, who)

    def _commit(self, forecast: Forecast, who: Identity) -> None:
        caller, clock = forecast.caller, self.env.clock
        details = [amounts.audited(effect) for effect in forecast.plan.effects] or [{}]
        audits = tuple(caller.audit("reset", who.player, **detail) for detail in details)

        def committed(is_reset: bool) -> None:
            if is_reset:
                self.loader.refresh([who.player])
                caller.report(audits[0])
                forecast.answer(phrase("admin.was-reset", player=who.name))
            else:
                caller.fail("conflict", "erase-open-match", player=who.name)

        op = SaveReset(clock.new_id(), who.player, clock.now, audits)
        self.env.store.ask(op, committed, failed=caller.not_stored)
