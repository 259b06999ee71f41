"""The command line: `python -m bundle --help`."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle import conda, jar, runtime
from bundle.platforms import PLATFORMS, ROOT, BuildError, this_machine


def main() -> None:
    parser = argparse.ArgumentParser("python -m bundle", description="Build the jars in dist/.")
    parser.add_argument(
        "--plugin",
        type=Path,
        metavar="JAR",
        help="the plugin to put the daemon in; without it, the jars hold the daemon alone",
    )
    parser.add_argument(
        "--platform", choices=[*PLATFORMS, "here"], help="build only for this platform"
    )
    parser.add_argument(
        "--renew-lock", action="store_true", help="first pin the newest CPython and libraries"
    )
    options = parser.parse_args()
    if options.plugin and not options.plugin.is_file():
        parser.error(f"{options.plugin} is missing. `make plugin` builds it.")
    chosen = this_machine() if options.platform == "here" else options.platform
    if options.renew_lock:
        conda.renew_lock()
    with TemporaryDirectory() as scratch:
        wheel = runtime.build_wheel(Path(scratch))
        for name in [chosen] if chosen else PLATFORMS:
            stem = "kitqueue" if options.plugin else "kitqueue-daemon"
            target, folder = ROOT / "dist" / f"{stem}-{name}.jar", Path(scratch, name)
            runtime.assemble(PLATFORMS[name], wheel, folder)
            jar.pack(PLATFORMS[name], folder, options.plugin, target)
            print(f"{target.relative_to(ROOT)}: {target.stat().st_size / 1e6:.1f} MB")


try:
    main()
except BuildError as error:
    sys.exit(str(error))
