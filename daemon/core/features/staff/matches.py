"""What staff can do to one match: resolve it by winning chance, or void it."""

from dataclasses import dataclass

from msgspec.structs import replace

from daemon.core.features.staff.actions import ResolveMatch, VoidMatch
from daemon.core.lobby.admin import Caller
from daemon.core.match.matches import Matches
from daemon.core.match.settling import Settling
from daemon.core.match.suspending import Suspending
from daemon.core.model.records import MatchRecord
from daemon.core.state.env import Env
from daemon.core.state.store_client import Action


@dataclass(frozen=True, slots=True)
class MatchActions:
    env: Env
    matches: Matches
    suspending: Suspending
    settling: Settling

    def resolve(self, caller: Caller, command: ResolveMatch) -> None:
        if match := self.matches.live(command.match):
            audit = caller.audit("resolve", match=command.match)
            key = "resolved" if len(match.record.position.score) == 2 else "resolved-void"
            answers = caller.answers(audit, key, match=command.match)
            self.suspending.resolve(match, *answers, also=(audit,))
        else:
            caller.fail("unknown", "no-open-match", match=command.match)

    def void(self, caller: Caller, command: VoidMatch) -> None:
        match_id, audit = command.match, caller.audit("void", match=command.match)
        done, delayed = caller.answers(audit, "voided", match=match_id)

        def void(record: MatchRecord, failed: Action) -> None:
            voided = replace(record, state="voided", ended_at=record.ended_at or self.env.clock.now)
            self.settling.close(voided, done, failed, also=(audit,))

        def loaded(record: MatchRecord | None) -> None:
            if record is None:
                caller.fail("unknown", "unknown-match", match=match_id)
            elif record.state == "voided":
                caller.fail("conflict", "already-voided", match=match_id)
            elif record.state in ("finished", "resolved") and match_id not in self.matches.closing:
                void(record, caller.not_stored)
            else:
                caller.fail("conflict", "cannot-void", match=match_id)

        if match := self.matches.live(match_id):
            self.suspending.stop(match)
            void(match.record, delayed)
        else:
            self.env.store.load_match(match_id, loaded, failed=caller.not_stored)
