"""Secrets and tokens: one line of text, in a file that only its owner can read."""

import csv
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from daemon.config.text_files import decode
from daemon.errors import KitqueueError

MIN_LENGTH = 16
MAX_BYTES = 4096


def read_secret(path: Path) -> str:
    """The file's text, without the white space around it."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise KitqueueError(f"Cannot read the secret in {path}: {error.strerror}.") from None
    secret = decode(data, str(path)).strip()
    if len(secret) < MIN_LENGTH or len(data) > MAX_BYTES:
        raise KitqueueError(
            f"The secret in {path} must have from {MIN_LENGTH} to {MAX_BYTES} characters. "
            "Delete the file to have one generated."
        )
    return secret


def ensure_secret(path: Path) -> str:
    """Reads the secret, which is first generated if its file is missing."""
    try:
        if not path.exists():
            _generate(path)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "strerror", None) or error
        raise KitqueueError(f"Cannot create a secret in {path}: {cause}.") from None
    return read_secret(path)


def _generate(path: Path) -> None:
    """The file appears whole and private, or not at all. Of two daemons at once, the first wins."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # Mode 600.
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "w", encoding="ascii", newline="\n") as file:
            if sys.platform == "win32":
                _restrict_on_windows(draft)
            file.write(f"{secrets.token_hex(32)}\n")
            file.flush()
            os.fsync(descriptor)
        try:
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # A file system without hard links.
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _restrict_on_windows(path: Path) -> None:
    """Windows ignores the mode, and hands down the folder's access list instead."""
    whoami = subprocess.check_output(["whoami", "/user", "/fo", "csv", "/nh"], encoding="latin-1")
    sid = next(csv.reader(whoami.splitlines()))[-1]
    subprocess.check_output(["icacls", str(path), "/inheritance:r", "/grant:r", f"*{sid}:F"])
