"""Packs a runtime into a jar, laid out as the launcher's `Bundle` class reads it."""

import hashlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from bundle.platforms import HERE, ROOT, BuildError, Platform

MAX_BYTES = 25_000_000
_PREFIX = "kitqueue-bundle/"
_CONFIG_PARTS = (ROOT / "daemon/config/presets/practice.yml", HERE / "ports.yml")


def pack(platform: Platform, runtime: Path, plugin: Path | None, jar: Path) -> None:
    """Writes `jar`, with the runtime, the daemon's first config.yml, and all that `plugin` has."""
    files = {
        f"runtime/{file.relative_to(runtime).as_posix()}": file.read_bytes()
        for file in sorted(runtime.rglob("*"))
        if file.is_file()
    }
    build = hashlib.sha256()
    for name, content in files.items():
        build.update(name.encode() + content)
    facts = f"platform={platform.name}\npython={platform.python}\nbuild={build.hexdigest()}\n"
    files["bundle.properties"] = facts.encode()
    files["config.yml"] = b"\n".join(part.read_bytes() for part in _CONFIG_PARTS)

    draft = jar.with_suffix(".part")
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(plugin.read_bytes() if plugin else b"")
    with ZipFile(draft, "a") as archive:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so the same inputs give the same jar.
            archive.writestr(ZipInfo(_PREFIX + name), content, ZIP_DEFLATED)
    if (size := draft.stat().st_size) > MAX_BYTES:
        draft.unlink()
        raise BuildError(f"{jar.name} would have {size:,} bytes, and may have {MAX_BYTES:,}.")
    draft.replace(jar)
