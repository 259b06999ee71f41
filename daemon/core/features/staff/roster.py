"""Adds, lists and removes the members of staff who hold named tokens."""

from dataclasses import dataclass

from daemon.core.features.staff import actions, requests
from daemon.core.features.staff.requests import Member
from daemon.core.lobby.admin import Caller
from daemon.core.model.phrases import joined, phrase
from daemon.core.state.env import Env


@dataclass(frozen=True, slots=True)
class Roster:
    env: Env

    def enrol(self, caller: Caller, command: actions.Enrol) -> None:
        def committed(outcome: str) -> None:
            if outcome == "added":
                caller.done(audit, "staff-added", name=command.name, role=command.role)
            else:
                caller.fail(
                    "conflict", f"staff-{outcome}", name=command.name, limit=requests.MAX_STAFF
                )

        audit = caller.audit("add-staff", staff=command.name, role=command.role)
        member = Member(command.name, command.role, self.env.clock.now)
        op = requests.SaveMember(member, command.digest, audit)
        self.env.store.ask(op, committed, failed=caller.not_stored)

    def remove(self, caller: Caller, command: actions.RemoveStaff) -> None:
        def committed(was_member: bool) -> None:
            if was_member:
                caller.done(audit, "staff-removed", name=command.name)
            else:
                caller.fail("unknown", "unknown-staff", name=command.name)

        audit = caller.audit("remove-staff", staff=command.name)
        op = requests.DeleteMember(command.name, audit)
        self.env.store.ask(op, committed, failed=caller.not_stored)

    def show(self, caller: Caller, _: actions.ListStaff) -> None:
        def read(members: tuple[Member, ...]) -> None:
            lines = [phrase("admin.staff-row", name=it.name, role=it.role) for it in members]
            text = joined(lines or [phrase("admin.no-staff")])
            caller.reply("done", text, actions.StaffList(members))

        self.env.store.ask(requests.ReadMembers(), read, failed=caller.not_stored)
