"""What staff can do to a player's coins."""

from typing import Annotated

from msgspec import Meta

from daemon.core.model.admin import AdminCommand, Declaration, PlayerField, Text


class Payment(AdminCommand, frozen=True):
    player: PlayerField
    amount: Annotated[int, Meta(ge=1, le=10**12, description="Whole coins.")]
    key: Annotated[
        Text,
        Meta(description="Such as an order's number. A repeat with the same key moves nothing."),
    ]


class Deposit(Payment, frozen=True):
    """Give a player coins."""

    declared = Declaration(
        "coins deposit <player> <amount>",
        "POST /players/{player}/deposit",
        "admin",
        "Steve 500 --key order-1041",
        panel="Ratings",
        invented="key",
    )


class Withdraw(Payment, frozen=True):
    """Take coins from a player, if they have that many."""

    declared = Declaration(
        "coins withdraw <player> <amount>",
        "POST /players/{player}/withdraw",
        "admin",
        "Steve 200",
        "Take {amount} coins from {player}?",
        panel="Ratings",
        invented="key",
    )
