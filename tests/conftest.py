import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import torsiograph as tg
from tests.support import data, hostile_names, states


def pytest_configure():
    # A background job is deaf to Ctrl-C, and so would be the programs that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside the checkout."""
    if not data.SHARED.is_dir():
        pytest.skip(f"the real data in {data.SHARED} is absent")
    return data.SHARED


@pytest.fixture(scope="session")
def oxidized():
    """The network of the bundled example's oxidized state."""
    return tg.network(tg.read_angles(*data.example("oxidized")))


@pytest.fixture(scope="session")
def reduced():
    return tg.network(tg.read_angles(*data.example("reduced")))


@pytest.fixture(scope="session")
def program():
    """Finds another program. Its absence skips a test, except in CI, where it is a failure."""

    def find(name):
        found = os.environ.get(f"TORSIOGRAPH_TEST_{name.upper()}") or shutil.which(name)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return Path(found)

    return find


@pytest.fixture(scope="session")
def results(oxidized, reduced, tmp_path_factory):
    """A folder with `oxidized` and `reduced`, whose name would run as Tcl if it could."""
    folder = tmp_path_factory.mktemp("results") / "Zoë's [exit] $runs, {(new) \""
    for name, network in ("oxidized", oxidized), ("reduced", reduced):
        network.save(folder / name, figures=False)
    return folder


@pytest.fixture(scope="session")
def turned(oxidized, tmp_path_factory):
    """The folder of a comparison in which Phe22's side chain alone has turned, by 120° in χ1."""
    change = tg.compare(oxidized, states.with_chi1_turned(22, 120), names=["wild", "turned"])
    return change.save(tmp_path_factory.mktemp("turned") / "turned", figures=False)


@pytest.fixture(scope="session")
def homodimer(tmp_path_factory):
    """A PDB file with the example's protein twice: as chain C, and 60 Å along x as chain D."""
    lines = data.example("oxidized")[0].read_text().splitlines()
    file = tmp_path_factory.mktemp("homodimer") / "homodimer.pdb"
    file.write_text(
        "".join(
            f"{line[:21]}{chain}{line[22:30]}{float(line[30:38]) + shift:8.3f}{line[38:]}\n"
            for chain, shift in (("C", 0), ("D", 60))
            for line in lines
            if line.startswith("ATOM")
        )
    )
    return file


@pytest.fixture(scope="session")
def crystal(shared):
    """BPTI from the laboratory, with alternate locations, a phosphate and water."""
    return shared / "cases" / "bom-and-crlf" / "1bpi.pdb"


@pytest.fixture(scope="session")
def screen(program):
    """The DISPLAY of a virtual screen."""
    ours, theirs = os.pipe()
    command = [program("Xvfb"), "-displayfd", str(theirs), "-screen", "0", "1500x900x24"]
    with subprocess.Popen(command, pass_fds=[theirs], stderr=subprocess.DEVNULL) as server:
        os.close(theirs)
        with os.fdopen(ours) as number:
            yield f":{number.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="session")
def labelled(oxidized, tmp_path_factory):
    """A folder with labels.csv, and the oxidized network with those labels as `network`."""
    folder = tmp_path_factory.mktemp("labelled")
    hostile_names.write_labels(folder / "labels.csv")
    oxidized.labelled(folder / "labels.csv").save(folder / "network", figures=False)
    return folder
