"""Locks and unlocks queues for an admin, and says truthfully what came of it.

A queue is closed by any lock that covers it: its own, its kit's, its type's, or the one on all
queues. A command changes one lock. If it changes nothing, it is not audited.
"""

from dataclasses import dataclass

from daemon.core.features.season.actions import Lock, Unlock
from daemon.core.features.season.following import Following
from daemon.core.features.season.requests import LockChange, SaveLock
from daemon.core.lobby.admin import Caller
from daemon.core.model.phrases import Phrase, listing, phrase
from daemon.core.state.env import Env
from daemon.core.state.seasons import Seasons


@dataclass(frozen=True, slots=True)
class Locking:
    env: Env
    seasons: Seasons
    following: Following

    def lock(self, caller: Caller, command: Lock | Unlock) -> None:
        settings, locked = self.env.settings, isinstance(command, Lock)
        before, typed = self.seasons.shared.locked_kits, command.kit or ""
        key = typed if typed in before else settings.lock_key(typed)
        if typed and not key:
            caller.reply("unknown", settings.unknown_kit(typed))
            return
        audit = caller.audit("lock" if locked else "unlock", kit=key or "all")
        label = self._labels([key] if key else sorted(before))
        suffix = "-kit" if key else ""

        def committed(change: LockChange) -> None:
            self.following.adopt(change.shared)
            if change.is_made:
                text = f"locked{suffix}" if locked else self._after_unlocking(key, bool(before))
                caller.done(audit, text, kit=label)
            elif locked:
                caller.reply("done", phrase(f"admin.already-locked{suffix}", kit=label))
            elif self.seasons.shared.rotation:
                caller.fail("conflict", "locked-by-rotation")
            elif self.seasons.shared.locked:
                caller.fail("conflict", "locked-by-all", kit=label)
            elif others := self._locks_over(key):
                caller.fail("conflict", "locked-by-another", kit=label, locks=self._labels(others))
            else:
                caller.reply("done", phrase(f"admin.not-locked{suffix}", kit=label))

        self.env.store.ask(SaveLock(key, locked, audit), committed, failed=caller.not_stored)

    def _after_unlocking(self, key: str | None, had_single_locks: bool) -> str:
        """Picks the answer to an unlock that did lift a lock. Others may still hold."""
        if self.seasons.is_locked():
            return "still-rotating" if self.seasons.shared.rotation else "still-locked"
        if key:
            return "partly-locked" if self._locks_over(key) else "unlocked-kit"
        return "unlocked-also" if had_single_locks else "unlocked"

    def _locks_over(self, key: str | None) -> list[str]:
        """Finds the locks that close any of the queues of that kit or type."""
        queues = self.env.settings.config.queues_named(key) if key else []
        return sorted({lock for queue in queues for lock in self.seasons.locks_on(queue)})

    def _labels(self, keys: list[str]) -> Phrase:
        return listing(map(self.env.settings.lock_label, keys))
