"""A job that is started in PyMOL's window, outlives it, and is taken up by other viewers."""

import shutil
import time

import pytest

import torsiograph as tg
from tests.support import simulations
from tests.support.pymol import PyMOL, install
from tests.support.tcl import Vmd

# A frame at every step, with the water that is the quicker.
BRIEF = {"ns": 0.00012, "replicates": 2, "save_every": 0.004, "equilibrate": 0}
THREADS = simulations.ONE_THREAD


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    install(home := tmp_path_factory.mktemp("home"))
    simulations.peptide(home)
    return home


@pytest.fixture(scope="module")
def left(program, screen, home):
    """The folder, what the panel showed, and the job's state once PyMOL had gone."""
    folder = home / "torsiograph-results" / "peptide-simulate"
    with PyMOL(program("pymol"), home, screen, **THREADS) as pymol:
        pymol("panel = window.findChild(plugin('window.panel').Panel); cmd.load('peptide.pdb')")
        pymol("cmd.edit('resi 24 and name SG', 'resi 27 and name SG'); fire('Simulate…')")
        fields = "panel.compute.form.fields"
        pymol.until(f"panel.compute.form and {fields}['reduce'].value() == 'A:24,A:27'")
        pymol(f"[{fields}[k].editor.setText(str(v)) for k, v in given.items()]", given=BRIEF)
        pymol(f"{fields}['force_field'].editor.setCurrentText('ff14SB')")
        pymol(f"{fields}['no_figures'].editor.click(); panel.compute.start.click()")
        pymol.until(
            "panel.progress.text() and plugin('jobs').followed and not plugin('jobs').running"
        )
    yield folder, tg.Simulation(folder).status.state
    tg.Simulation(folder).stop()


@pytest.fixture(scope="module")
def finished(program, screen, home, left):
    """The folder, once a second PyMOL has attached to it and shown its result."""
    with PyMOL(program("pymol"), home, screen) as pymol:
        pymol("cmd.load('peptide.pdb')")
        assert pymol.type("tg_simulation status, torsiograph-results/peptide-simulate")
        pymol.until("not plugin('jobs').followed")
        assert pymol("plugin('session').view.column") == tg.load(left[0]).opening_column
        assert pymol("plugin('session').shown_on()") == "peptide"
    return left[0]


def test_a_job_outlives_pymol_and_another_shows_its_result(left, finished):
    assert left[1] == "running"
    change = tg.load(finished)
    assert change.meta.runs_of_states == [[30, 30], [30, 30]]
    assert change.table("disulfides").bonded_b.tolist() == [False]


def test_vmd_extends_it_by_the_same_command_and_follows_it(program, home, finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "study")
    options = (
        f"-{name.replace('_', '-')} {value}" for name, value in BRIEF.items() if name != "ns"
    )
    with Vmd([program("vmd"), "-dispdev", "text"], tmp_path, **THREADS) as vmd:
        vmd.load(home / "peptide.pdb")
        command = "torsiograph simulate -reduce 24,27 -ns 0.00014 -output study -force-field ff14SB"
        assert vmd(f"{command} -no-figures {' '.join(options)}") == str(folder)
        deadline = time.monotonic() + 120
        while vmd("after 100; update; dict size $::torsiograph::simulations::followed") != "0":
            assert time.monotonic() < deadline
        assert vmd("dict get [torsiograph info] result") == str(folder / "change")
        assert tg.load(folder).opening_column in vmd("::torsiograph::session::drawn coloring")
    assert tg.load(folder).meta.runs_of_states == [[35, 35], [35, 35]]
