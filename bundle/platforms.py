"""The platforms that have a bundle, and the folders that a build uses."""

import sys
from dataclasses import dataclass
from pathlib import Path
from platform import machine

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
DOWNLOADS = ROOT / "target/bundle"
PYTHON = "3.14"


class BuildError(Exception):
    """The build cannot go on, for a reason that its message gives."""


@dataclass(frozen=True)
class Platform:
    """One kind of machine, by each tool's name for it, and where CPython keeps its files there."""

    name: str
    conda: str
    wheels: str
    python: str = f"bin/python{PYTHON}"
    standard_library: str = f"lib/python{PYTHON}"
    extensions: str = f"lib/python{PYTHON}/lib-dynload"
    libraries: str = "lib"
    """The folder in which the system's loader finds the shared libraries that we bring."""
    system_libraries: str = r"(ld-linux.*|lib(c|m|dl|rt|util|pthread|gcc_s))\.so\.\d"
    """A pattern for the shared libraries that every such machine already has."""


PLATFORMS = {
    platform.name: platform
    for platform in (
        Platform("linux-amd64", "linux-64", "x86_64-manylinux_2_17"),
        Platform("linux-arm64", "linux-aarch64", "aarch64-manylinux_2_17"),
        Platform(
            "windows-amd64",
            "win-64",
            "x86_64-pc-windows-msvc",
            python="python.exe",
            standard_library="Lib",
            extensions="DLLs",
            libraries=".",
            system_libraries=r"(api-ms-win-.*|advapi32|bcrypt|bcryptprimitives|crypt32|iphlpapi"
            r"|kernel32|ntdll|ole32|oleaut32|propsys|rpcrt4|user32|version|winmm|ws2_32)\.dll",
        ),
    )
}


def this_machine() -> str:
    """The name of this machine's platform. One that has no bundle gets the most common."""
    if sys.platform == "win32":
        return "windows-amd64"
    return "linux-arm64" if machine() == "aarch64" else "linux-amd64"
