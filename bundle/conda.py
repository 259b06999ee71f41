"""Pins and downloads conda-forge's packages."""

import asyncio
import json
import os
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

from bundle.platforms import DOWNLOADS, HERE, PLATFORMS, PYTHON, BuildError, Platform

_LOCK = HERE / "runtime.lock"
_CHANNEL = rattler.Channel("conda-forge")
_CPYTHON = f"python {PYTHON}.* *_cp{PYTHON.replace('.', '')}"
_WANTED = (
    _CPYTHON,
    # Older ones can corrupt a database that two processes write, as an import beside a daemon does.
    "libsqlite >=3.51.3",
)
_UNWANTED = ("icu <0",)  # Some builds of SQLite need these 15 MB of Unicode tables.
_OLDEST_SYSTEMS = {"__unix": "0", "__linux": "3.10", "__glibc": "2.17", "__win": "10"}
_PINNED = {
    *("bzip2", "ca-certificates", "libexpat", "libffi", "liblzma", "libmpdec", "libsqlite"),
    *("libuuid", "libzlib", "openssl", "python", "vc14_runtime"),
}
"""The packages that a bundle takes files from. CPython's other dependencies are for a terminal,
a desktop or a compiler."""
_TOOLS = (_CPYTHON, "llvm-tools 22.*")


@dataclass(frozen=True)
class Package:
    """One pinned package. `file` is its path within the channel."""

    name: str
    version: str
    licence: str
    file: str
    sha256: str

    @property
    def folder(self) -> Path:
        return DOWNLOADS / self.sha256


def fetch(platform: Platform) -> dict[str, Package]:
    """The platform's pinned packages by name, each checked against its hash and unpacked."""
    packages = [Package(**fields) for fields in json.loads(_LOCK.read_bytes())[platform.name]]
    for package in packages:
        if not package.folder.exists():
            draft = package.folder.with_suffix(".part")
            shutil.rmtree(draft, ignore_errors=True)
            url, digest = _CHANNEL.base_url + package.file, bytes.fromhex(package.sha256)
            asyncio.run(download_and_extract(rattler.Client(), url, draft, digest))
            draft.rename(package.folder)
    return {package.name: package for package in packages}


def tool(name: str) -> str:
    """The path of a program for this machine, which is installed if need be.

    LLVM's tools read and strip the programs of every platform. CPython's bytecode, too, is the
    same on all of them.
    """
    prefix = DOWNLOADS / f"tools-{PYTHON}"
    done = prefix / "installed"
    if not done.exists():
        here = rattler.VirtualPackage.detect()
        records = asyncio.run(rattler.solve([_CHANNEL], _TOOLS, virtual_packages=here))
        asyncio.run(rattler.install(records, prefix, show_progress=False))
        done.touch()
    folders = (prefix / "bin", prefix / "Library/bin", prefix)
    if path := shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return path
    raise BuildError(f"{name} is missing from {prefix}. Delete that folder, and build again.")


def renew_lock() -> None:
    """Pins the newest packages for every platform."""
    lock = {name: list(map(asdict, _newest(platform))) for name, platform in PLATFORMS.items()}
    _LOCK.write_text(json.dumps(lock, indent=2) + "\n", encoding="utf-8")


def _newest(platform: Platform) -> list[Package]:
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _OLDEST_SYSTEMS.items()
        if (name == "__win") == platform.conda.startswith("win")
    ]
    subdirs = [rattler.Subdir(platform.conda), rattler.Subdir("noarch")]
    solving = rattler.solve(
        [_CHANNEL], _WANTED, constraints=_UNWANTED, platforms=subdirs, virtual_packages=system
    )
    return [
        Package(
            record.name.normalized,
            str(record.version),
            record.license or "",
            f"{record.subdir}/{record.file_name}",
            (record.sha256 or b"").hex(),
        )
        for record in sorted(asyncio.run(solving), key=lambda record: record.file_name)
        if record.name.normalized in _PINNED
    ]
