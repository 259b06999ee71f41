"""Lets staff list rewards, cancel one, or send one again."""

from dataclasses import dataclass

from daemon.core.features.rewards import actions, requests
from daemon.core.features.rewards.requests import Reward, RewardChange, RewardPage, RewardsChanged
from daemon.core.lobby.admin import AdminDesk, Caller
from daemon.core.model.phrases import Phrase, joined, painted, phrase
from daemon.core.model.records import Identity
from daemon.core.state.env import Env


def _state(reward: Reward) -> Phrase:
    return phrase(f"admin.reward-state.{reward.state}")


def _row(reward: Reward) -> Phrase:
    what: dict[str, object] = {
        "coins": phrase("admin.reward-coins", coins=reward.coins),
        "message": painted(reward.text),
        "command": f"/{reward.text}",
    }
    facts = {name: getattr(reward, name) for name in ("id", "source", "occasion", "title", "place")}
    return phrase(
        "admin.reward-row",
        player=reward.name,
        state=_state(reward),
        what=what[reward.kind],
        **facts,
    )


@dataclass(frozen=True, slots=True)
class Oversight:
    env: Env
    desk: AdminDesk

    def show(self, caller: Caller, command: actions.ListGrantedRewards) -> None:
        def read(page: RewardPage) -> None:
            lines, following = list(map(_row, page.rewards)), command.offset + command.limit
            next_offset = following if following < page.total else None
            if next_offset:
                lines.append(phrase("admin.more", offset=next_offset))
            text = joined(lines or [phrase("admin.no-rewards")])
            caller.reply("done", text, actions.RewardList(page.rewards, page.total, next_offset))

        def ask(who: Identity | None) -> None:
            player = who.player if who else None
            op = requests.ReadRewards(command.offset, command.limit, player, command.state)
            self.env.store.ask(op, read, failed=caller.not_stored)

        if command.player:
            self.desk.find(caller, command.player, ask)
        else:
            ask(None)

    def change(
        self, caller: Caller, command: actions.WithholdReward | actions.RepeatReward
    ) -> None:
        cancels = isinstance(command, actions.WithholdReward)

        def committed(change: RewardChange) -> None:
            if change.reward is None:
                caller.fail("unknown", "unknown-reward", id=command.id)
            elif not change.is_made:
                caller.fail("conflict", "reward-unchanged", state=_state(change.reward))
            else:
                self.env.events.emit(RewardsChanged((change.reward.player,)))
                key = "reward-cancelled" if cancels else "reward-resent"
                caller.done(audit, key, player=change.reward.name)

        audit = caller.audit("cancel-reward" if cancels else "resend-reward", reward=command.id)
        op = (requests.CancelReward if cancels else requests.ResendReward)(command.id, audit)
        self.env.store.ask(op, committed, failed=caller.not_stored)
