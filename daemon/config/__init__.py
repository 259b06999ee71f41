"""Reads the owner's files, config.yml and lang/, into frozen and validated objects."""

from daemon.config.colours import owner_plain
from daemon.config.lang import Lang, Voice
from daemon.config.models import (
    AntiBoost,
    Config,
    Elo,
    Groups,
    Kit,
    PriorityScore,
    Rank,
    SeasonConfig,
)
from daemon.config.problems import ConfigError, Problem
from daemon.config.settings import Settings, load_settings, settings_from
from daemon.config.styled import Styled, plain, to_rich

__all__ = [
    "AntiBoost",
    "Config",
    "ConfigError",
    "Elo",
    "Groups",
    "Kit",
    "Lang",
    "PriorityScore",
    "Problem",
    "Rank",
    "SeasonConfig",
    "Settings",
    "Styled",
    "Voice",
    "load_settings",
    "owner_plain",
    "plain",
    "settings_from",
    "to_rich",
]
