"""Frees a player who is stuck in a queue, a cooldown or a match."""

from dataclasses import dataclass

from daemon.core.features.dodging.feature import Cooldowns
from daemon.core.features.queue.leaving import Leaving
from daemon.core.features.staff.actions import Release
from daemon.core.lobby.admin import Caller
from daemon.core.lobby.profiles import ProfileLoader
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.model.records import Identity
from daemon.core.state.env import Env
from daemon.core.state.players import Players


@dataclass(frozen=True, slots=True)
class Releasing:
    env: Env
    players: Players
    loader: ProfileLoader
    lifecycle: Lifecycle
    cooldowns: Cooldowns
    leaving: Leaving

    def release(self, caller: Caller, _: Release, who: Identity) -> None:
        """A running match is left unfinished, so that its real result still counts."""
        lifecycle = self.lifecycle
        self.cooldowns.forgive(who.player)
        if player := self.players.get(who.player):
            self.leaving.leave_all(player)
            self.loader.load(player)
            if claim := lifecycle.claims.of.get(player):
                lifecycle.cancelling.cancel(claim, "admin", [player])
        match = lifecycle.matches.playing.get(who.player)
        if match and lifecycle.matches.live(match.record.id):
            lifecycle.suspending.stop(match)
            lifecycle.suspending.suspend(match, match.record)
        audit = caller.audit("release", who.player)
        answers = caller.answers(audit, "released", player=who.name)
        self.env.store.write_behind(lambda: audit, *answers)
