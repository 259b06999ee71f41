"""The staff's commands about bans: ban, with or without a refund, unban, and the list."""

import math
from dataclasses import dataclass
from functools import partial

from daemon.core.features.staff import actions
from daemon.core.features.staff.bans import Bans, terms_of
from daemon.core.features.staff.previews import Forecast
from daemon.core.features.staff.refunding import Refunding, foretold
from daemon.core.features.staff.requests import ChangePlan, LiftBan, ListedBan, ReadBans, SaveBan
from daemon.core.lobby.admin import Caller
from daemon.core.model.admin import seconds_in
from daemon.core.model.phrases import Phrase, joined, phrase
from daemon.core.model.records import BanRecord, Identity
from daemon.core.state.env import Env


def _severity(ban: BanRecord) -> tuple[float, bool]:
    return ban.ends_at or math.inf, ban.all_queues


@dataclass(frozen=True, slots=True)
class Banning:
    env: Env
    bans: Bans
    refunding: Refunding

    def ban(self, caller: Caller, command: actions.Ban, who: Identity) -> None:
        def planned(plan: ChangePlan) -> None:
            if caller.typist and not caller.player:
                read = partial(self._ban_for_console, caller, command, who, plan)
                self.env.store.ask(ReadBans(0, 1, who.player), read, failed=caller.not_stored)
            else:
                self._ban(caller, command, who, plan)

        if command.refund:
            self.refunding.plan(caller, who, command.refund, planned)
        else:
            planned(ChangePlan())

    def unban(self, caller: Caller, _: actions.Unban, who: Identity) -> None:
        def committed(was_banned: bool) -> None:
            if was_banned:
                self.bans.adopt(who.player, who.name, caller.actor, None)
                caller.done(audit, "unbanned", player=who.name)
            else:
                caller.reply("done", phrase("admin.not-banned", player=who.name))

        audit = caller.audit("unban", who.player)
        self.env.store.ask(LiftBan(who.player, audit), committed, failed=caller.not_stored)

    def show(self, caller: Caller, command: actions.ListBans) -> None:
        def read(bans: tuple[ListedBan, ...]) -> None:
            page, now = bans[: command.limit], self.env.clock.now
            lines = [
                phrase("ban.row", player=it.name, actor=it.actor or "?", terms=terms_of(it, now))
                for it in page
            ]
            next_offset = command.offset + command.limit if len(bans) > len(page) else None
            if next_offset:
                lines.append(phrase("admin.more", offset=next_offset))
            text = joined(lines or [phrase("admin.no-bans")])
            caller.reply("done", text, actions.BanList(page, next_offset))

        op = ReadBans(command.offset, command.limit + 1)
        self.env.store.ask(op, read, failed=caller.not_stored)

    def _ban_for_console(
        self,
        caller: Caller,
        command: actions.Ban,
        who: Identity,
        plan: ChangePlan,
        in_force: tuple[ListedBan, ...],
    ) -> None:
        """An anticheat's ban must not replace one that a moderator gave, unless it is harsher."""
        now, ban = self.env.clock.now, self._record(caller, command, who)
        if all(_severity(ban) > _severity(it) for it in in_force):
            self._ban(caller, command, who, plan)
            return
        stands = phrase("admin.ban-stands", player=who.name, terms=terms_of(in_force[0], now))
        forecast = Forecast(caller, command, [stands, foretold(who, plan)], plan)
        if not (command.refund and plan.has_wins):
            caller.reply("conflict", joined(forecast.sentences) if command.refund else stands)
        elif forecast.may_proceed():
            self.refunding.begin(forecast, who, command.refund, begun=lambda: [stands])

    def _ban(self, caller: Caller, command: actions.Ban, who: Identity, plan: ChangePlan) -> None:
        ban = self._record(caller, command, who)
        values = {"player": who.name, "terms": terms_of(ban, ban.at)}
        running = self.bans.running_under(ban)
        sentences = [phrase("preview.ban", **values)]
        sentences += [phrase("preview.running")] if running else []
        refunded = [foretold(who, plan)] if command.refund else []
        forecast = Forecast(
            caller, command, sentences + refunded, plan, running and running.record.id
        )
        if not forecast.may_proceed():
            return
        asked = {"duration": command.duration, "reason": command.reason}
        detail = {name: it for name, it in asked.items() if it}
        audit = caller.audit(
            "ban", who.player, **detail | ({"scope": "all"} if ban.all_queues else {})
        )

        def in_force() -> list[Phrase]:
            is_plain = not (command.duration or command.reason or command.all_queues)
            lines = [phrase("admin.banned" if is_plain else "admin.banned-for", **values)]
            lines += [phrase("preview.running")] if self.bans.running_under(ban) else []
            self.bans.adopt(who.player, who.name, caller.actor, ban)
            caller.report(audit)
            return lines

        def committed(_: None) -> None:
            forecast.answer(*in_force(), *refunded)

        if command.refund and plan.has_wins:
            self.refunding.begin(forecast, who, command.refund, (SaveBan(ban), audit), in_force)
        else:
            self.env.store.ask(SaveBan(ban), committed, failed=caller.not_stored, also=(audit,))

    def _record(self, caller: Caller, command: actions.Ban, who: Identity) -> BanRecord:
        now = self.env.clock.now
        end = now + seconds_in(command.duration) if command.duration else None
        return BanRecord(
            who.player, now, end, command.reason or "", command.all_queues, caller.actor
        )
