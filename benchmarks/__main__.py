"""Runs suites. A suite is a module of this package with `run(folder)`."""

import argparse
import compileall
import platform
import tempfile
from importlib import import_module
from pathlib import Path

import torsiograph
from torsiograph.runtime import resources

USUAL = ("network", "residues", "information", "interfaces", "many")
# These take several minutes each, the last about 40, and the spike 25 GB of disk.
LONG = (
    "graphs",
    "pymol",
    "release",
    "scale",
    "simulation",
    "spike",
    "spike_residues",
    "spike_information",
)


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"of {USUAL + LONG}; by default {USUAL}")
    parser.add_argument("--folder", type=Path, help="keep generated inputs here, and reuse them")
    arguments = parser.parse_args()
    print(f"{platform.platform()}, Python {platform.python_version()}, {resources.cores()} cores")
    # pip does this for an installed package, but not for an editable one.
    compileall.compile_dir(Path(torsiograph.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for suite in arguments.suites or USUAL:
            import_module(f"benchmarks.{suite}").run(folder)


if __name__ == "__main__":
    main()
