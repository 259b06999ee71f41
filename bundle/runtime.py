"""Lays out the folder that the launcher unpacks: CPython, kitqueue, and their licences."""

import re
import shutil
import subprocess
from importlib.metadata import distributions
from pathlib import Path

from uv import find_uv_bin

from bundle import conda
from bundle.conda import Package
from bundle.platforms import HERE, PYTHON, ROOT, BuildError, Platform

_UNUSED = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "config-3*", "*.orig", "*.ico", "instrumented"),
    *("test", "_test*", "*_test.*", "xx*", "_xx*", "ensurepip", "venv", "pydoc_data"),
    *("idlelib", "tkinter", "_tkinter.*", "turtle*", "curses", "_curses*", "readline.*"),
    *("unittest", "doctest.py", "pdb.py", "_pyrepl", "_remote_debugging.*", "_pydecimal.py"),
    *("_wmi.*", "_zstd.*", "_codecs_??.*", "_codecs_iso2022.*"),
)
"""The parts of CPython that serve tests, a compiler, a desktop or an interactive prompt, and the
optional extensions that kitqueue has no use for."""
_KEPT_LEXERS = ("__init__.py", "_mapping.py", "special.py", "python.py", "shell.py", "data.py")
"""rich needs Pygments, whose lexers for all other languages would take over a megabyte."""
_BUILD_LEFTOVERS = ("*.c", "*.cpp", "*.h", "*.pxd", "*.pxi", "*.pyx", "*.pyi", "RECORD")
_NEEDS_CPLUSPLUS = "_frozenlist.*"
"""This optional speed-up would load the C++ library, which not every machine has."""
_PRIVATE_NOTES = ("direct_url.json", "uv_cache.json", ".lock")
"""What the installer records about the machine that ran the build."""
_NOTICE = """\
This folder holds kitqueue and the software that it runs on. Python's source was compiled,
programs were stripped of debug symbols, and unused files were left out. Nothing else was changed.

"""


def build_wheel(folder: Path) -> Path:
    """Builds kitqueue's own wheel from the checkout."""
    _run(find_uv_bin(), "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def assemble(platform: Platform, wheel: Path, runtime: Path) -> None:
    """Fills the new folder `runtime`."""
    packages = conda.fetch(platform)
    python, site = packages["python"].folder, runtime / platform.standard_library / "site-packages"
    for folder in (platform.standard_library, platform.extensions):
        shutil.copytree(python / folder, runtime / folder, ignore=_UNUSED, dirs_exist_ok=True)
    _copy(python / platform.python, runtime / platform.python)
    _split(next(packages["ca-certificates"].folder.rglob("cacert.pem")), runtime / "authorities")
    _copy(HERE / "kqdaemon", runtime / "kqdaemon")
    _install(wheel, platform, site)

    programs = [runtime / platform.python, *runtime.rglob("*.so"), *runtime.rglob("*.pyd")]
    programs += _add_libraries(programs, platform, packages, runtime / platform.libraries)
    if platform.name.startswith("linux"):
        _run(conda.tool("llvm-strip"), "--strip-unneeded", *programs)
    _write_licences(packages, site, runtime)
    _compile(runtime, [site / "daemon", site / "plugin_protocol"])


def _split(authorities: Path, folder: Path) -> None:
    """Gives each certificate a file named by its hash, which OpenSSL reads only when it needs it.

    From a single file it would load them all at every start, and hold 2 MB for them.
    """
    folder.mkdir()
    text = authorities.read_text(encoding="utf-8")
    for pem in re.findall(r"-+BEGIN CERTIFICATE.+?END CERTIFICATE-+\n", text, re.DOTALL):
        subject = _run(conda.tool("openssl"), "x509", "-noout", "-hash", given=pem).strip()
        namesakes = len(list(folder.glob(f"{subject}.*")))
        (folder / f"{subject}.{namesakes}").write_text(pem, encoding="ascii")


def _install(wheel: Path, platform: Platform, site: Path) -> None:
    _run(
        *(find_uv_bin(), "pip", "install", "--quiet", "--link-mode=copy", "--only-binary=:all:"),
        *("--python-version", PYTHON, "--python-platform", platform.wheels),
        *("--constraints", ROOT / ".ci/constraints.txt", "--excludes", HERE / "left-out.txt"),
        *("--target", site, wheel),
    )
    shutil.rmtree(site / "bin", ignore_errors=True)
    for pattern in (*_BUILD_LEFTOVERS, *_PRIVATE_NOTES, _NEEDS_CPLUSPLUS):
        for file in site.rglob(pattern):
            file.unlink()
    for lexer in (site / "pygments/lexers").glob("*.py"):
        if lexer.name not in _KEPT_LEXERS:
            lexer.unlink()


def _add_libraries(
    programs: list[Path], platform: Platform, packages: dict[str, Package], folder: Path
) -> list[Path]:
    """Copies in the shared libraries that `programs` need, and those that these need in turn."""
    offered = {
        file.name.lower(): file
        for package in packages.values()
        for pattern in ("lib/*.so*", "*.dll", "Library/bin/*.dll")
        for file in package.folder.glob(pattern)
    }
    added: list[Path] = []
    while programs:
        listing = _run(conda.tool("llvm-readobj"), "--needed-libs", *programs)
        programs = []
        for name in sorted(set(re.findall(r"^  (\S+)$", listing.lower(), re.MULTILINE))):
            if re.fullmatch(platform.system_libraries, name) or folder / name in added:
                continue
            if name not in offered:
                raise BuildError(f"{platform.name} needs {name}, which no pinned package has.")
            programs.append(_copy(offered[name], folder / name))
        added += programs
    return added


def _compile(runtime: Path, ours: list[Path]) -> None:
    """Compiles every module, which the first start would otherwise spend seconds and memory on.

    There is no room for both source and bytecode, so only kitqueue keeps its source, for
    tracebacks. It also keeps its docstrings, which are its help.
    """
    compiling = (
        *(conda.tool("python"), "-I", "-X", "no_debug_ranges", "-m", "compileall", "-q"),
        *("--invalidation-mode=unchecked-hash", "-s", str(runtime)),
    )
    others = [file for file in runtime.rglob("*.py") if set(ours).isdisjoint(file.parents)]
    _run(*compiling, "-b", "-o2", "-i-", given="".join(f"{file}\n" for file in others))
    _run(*compiling, *ours)
    for file in others:
        file.unlink()


def _write_licences(packages: dict[str, Package], site: Path, runtime: Path) -> None:
    """Writes NOTICE.txt, which lists every part with its licence and where the text of that is."""
    lines = []
    for package in packages.values():
        texts, line = package.folder / "info/licenses", f"{package.name} {package.version}"
        if texts.exists():
            shutil.copytree(texts, runtime / "licences" / package.name)
            lines.append(f"{line}: {package.licence}, in licences/{package.name}/")
        elif package.licence == "blessing":
            lines.append(f"{line}: in the public domain")
        else:
            raise BuildError(f"{line} comes without the text of its licence.")
    for info in sorted(site.glob("*.dist-info")):
        (wheel,) = distributions(name=info.name.partition("-")[0], path=[str(site)])
        if not any(re.match("LICEN[CS]E|COPYING", file.name) for file in info.rglob("*")):
            raise BuildError(f"{wheel.name} comes without the text of its licence.")
        lines.append(f"{wheel.name} {wheel.version}: see {info.relative_to(runtime).as_posix()}/")
    (runtime / "NOTICE.txt").write_text(_NOTICE + "\n".join(lines) + "\n", encoding="utf-8")


def _copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(source, target)


def _run(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
