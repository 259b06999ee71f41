"""Lists every admin action, for the API and the terminal. A feature adds its `actions` here."""

from daemon.core.features.challenge import actions as challenge
from daemon.core.features.coins import actions as coins
from daemon.core.features.rewards import actions as rewards
from daemon.core.features.season import actions as season
from daemon.core.features.staff import actions as staff
from daemon.core.features.tournament import actions as tournament
from daemon.core.model.admin import AdminCommand

ACTIONS: tuple[type[AdminCommand], ...] = tuple(
    each
    for module in (season, staff, challenge, coins, rewards, tournament)
    for each in vars(module).values()
    if isinstance(each, type) and "declared" in vars(each)
)

GROUPS = {
    "staff": "Give each member of staff a token of their own.",
    "reward": "List, cancel and resend the rewards that were won.",
    "tournament": "Host a tournament, and overrule its bracket.",
}
"""The terminal's help for each first word that several actions share, unless the terminal has
a group of that name already."""
