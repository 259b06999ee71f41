"""Finds the default files: beside this module in a wheel, and at the root of a checkout.

An owner who runs a checkout edits those same files, so there they are also read as an owner's.
"""

import sysconfig
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_INSTALLED_COPY = Path(sysconfig.get_path("purelib"), "daemon", "config", "shipped", "config.yml")

SHIPPED = _HERE / "shipped" if (_HERE / "shipped").is_dir() else _HERE.parents[1]
SHIPPED_CONFIG = SHIPPED / "config.yml"
SHIPPED_LANG = SHIPPED / "lang"
PRESETS = _HERE / "presets"
INSTALLED_CONFIG = (
    _INSTALLED_COPY if SHIPPED.name != "shipped" and _INSTALLED_COPY.is_file() else SHIPPED_CONFIG
)
"""This is config.yml as it was installed, with any keys that the owner has since removed."""
