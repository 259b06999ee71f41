"""Defines `FeatureHost`: the shared parts of the core that each feature's `install` receives."""

from dataclasses import dataclass
from random import Random

from daemon.core.lobby.lobby import Lobby
from daemon.core.match.lifecycle import Lifecycle
from daemon.core.model.records import Stored
from daemon.core.state.env import Env


@dataclass(frozen=True, slots=True)
class FeatureHost:
    """A feature's `install` builds its parts from these, and registers them. No part keeps this."""

    env: Env
    lobby: Lobby
    lifecycle: Lifecycle
    stored: Stored
    """What the store held at the start."""
    random: Random
