"""The store's modules. A feature that stores something adds its own here."""

from daemon.store.ops import (
    audit,
    blocks,
    boards,
    boosting,
    coins,
    duels,
    health,
    ladders,
    matches,
    names,
    players,
    ratings,
    restrictions,
    rewards,
    seasons,
    settle,
    tournaments,
    verify,
)

MODULES = (
    seasons.MODULE,
    players.MODULE,
    names.MODULE,
    matches.MODULE,
    settle.MODULE,
    ratings.MODULE,
    boards.MODULE,
    coins.MODULE,
    audit.MODULE,
    restrictions.MODULE,
    blocks.MODULE,
    duels.MODULE,
    ladders.MODULE,
    tournaments.MODULE,
    rewards.MODULE,
    health.MODULE,
    boosting.MODULE,
    verify.MODULE,
)
"""Archives list tables in this order, and upgrade steps run in it."""
