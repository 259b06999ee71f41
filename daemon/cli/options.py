"""Options that many commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Preset(StrEnum):
    PRACTICE = "practice"


PresetOption = Annotated[
    Preset | None, typer.Option(help="practice: ranked and unranked kits, in monthly seasons.")
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        envvar="KITQUEUE_CONFIG",
        help="The config file. Default: ./config.yml if there is one, else the shipped defaults.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
