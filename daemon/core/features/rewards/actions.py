"""What staff can do to the rewards that players have won."""

from typing import Annotated

from msgspec import Meta

from daemon.core.features.rewards.requests import Reward, RewardState
from daemon.core.model.admin import AdminCommand, Declaration, Done, Listing, PlayerField, Text

_Id = Annotated[Text, Meta(description="The reward's id, from the list.")]


class RewardList(Done, frozen=True):
    items: tuple[Reward, ...]
    total: int
    next_offset: int | None


class ListGrantedRewards(Listing, frozen=True):
    """List the rewards that were won, newest first, and whether each is paid, owed or held."""

    declared = Declaration(
        "reward list [player]",
        "GET /granted-rewards",
        "viewer",
        "--state owed",
        answer=RewardList,
        panel="Staff",
    )
    player: PlayerField | None = None
    state: Annotated[RewardState | None, Meta(description="Only those in this state.")] = None


class WithholdReward(AdminCommand, frozen=True):
    """Cancel a reward that is owed or held. A command that a server already has may still run."""

    declared = Declaration(
        "reward cancel <id>",
        "POST /granted-rewards/{id}/cancel",
        "moderator",
        "ID",
        "Cancel reward {id}?",
    )
    id: _Id


class RepeatReward(AdminCommand, frozen=True):
    """Send a reward again. A command that was paid runs again. Coins are never paid twice."""

    declared = Declaration(
        "reward resend <id>",
        "POST /granted-rewards/{id}/resend",
        "admin",
        "ID",
        "Send reward {id} again? If it was paid, its command runs a second time.",
    )
    id: _Id
