"""`kitqueue init`, `check` and `schema`: the owner's files."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from daemon.cli.options import ConfigOption, JsonOption, PresetOption
from daemon.errors import KitqueueError

app = typer.Typer()


@app.command(rich_help_panel="Run")
def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="Made if missing.")] = Path(),
    preset: PresetOption = None,
) -> None:
    """Write a commented config.yml and lang/ to edit. Files that exist are kept.

    Example: `kitqueue init my-network --preset practice`
    """
    from daemon.config.shipped_files import PRESETS, SHIPPED, SHIPPED_CONFIG, SHIPPED_LANG

    for source in (SHIPPED_CONFIG, *sorted(SHIPPED_LANG.glob("*.yml"))):
        target = directory / source.relative_to(SHIPPED)
        is_preset = preset and source is SHIPPED_CONFIG
        is_new = _create(target, (PRESETS / f"{preset}.yml" if is_preset else source).read_bytes())
        print(f"Wrote {target}" if is_new else f"Kept {target}, which exists")
    config = directory / SHIPPED_CONFIG.name
    argument = f'"{config}"' if " " in str(config) else config
    print(f"\nEdit them, then start with: kitqueue run --config {argument}")


def _create(path: Path, content: bytes) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            return False
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise KitqueueError(f"Cannot write {path}: {error.filename}: {error.strerror}.") from None
    return True


@app.command(rich_help_panel="Run")
def check(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """List every problem in config.yml and lang/, with its file, line and fix.

    Exits with 1 if there is any. A warning is about what works, but may not be meant.

    Example: `kitqueue check --config my-network/config.yml`
    """
    from daemon.config import ConfigError, load_settings
    from daemon.config.doubts import doubts

    try:
        settings = load_settings(config)
    except ConfigError as error:
        if not as_json:
            raise
        print(json.dumps({"ok": False, "problems": [asdict(each) for each in error.problems]}))
        raise typer.Exit(1) from None
    kits, languages = list(settings.config.kits), sorted(settings.lang.texts)
    warnings = list(doubts(settings.config, time.time()))
    if as_json:
        file = settings.path and str(settings.path)
        found = {"file": file, "kits": kits, "languages": languages, "warnings": warnings}
        print(json.dumps({"ok": True, "problems": [], **found}))
        return
    if settings.path:
        print(f"{settings.path} is good.")
    else:
        print("There is no config.yml here, so the defaults apply. `kitqueue init` writes one.")
    print(f"Kits: {', '.join(kits)}\nLanguages: {', '.join(languages)}")
    for warning in warnings:
        print(f"Warning: {warning}")


@app.command(rich_help_panel="Run")
def schema(
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print the reference of every key instead.")
    ] = False,
) -> None:
    """Print the JSON Schema of config.yml, with which an editor completes and checks it.

    Example: `kitqueue schema > config.schema.json`
    """
    from daemon.config.reference import reference_page
    from daemon.config.schema import config_schema

    print(reference_page() if markdown else json.dumps(config_schema(), indent=2))
