"""Redrawing in a real PyMOL without a window: from the command to a loaded CGO object."""

import os

import torsiograph as tg
from benchmarks import harness
from benchmarks.assemblies import assembly
from tests.support.pymol import PyMOL, install

_TIMED = "start = time.perf_counter(); cmd.{}; time.perf_counter() - start"
_CALLS = ("tg_draw()", "tg_draw(top=10000)", "tg_color('strength')")


def run(folder):
    (home := folder / "pymol-home").mkdir(exist_ok=True)
    install(home)
    with PyMOL(os.environ.get("TORSIOGRAPH_TEST_PYMOL", "pymol"), home) as pymol:
        for copies in 1, 18, 52:
            topology, trajectory = assembly(folder, copies, 200)
            if not (result := folder / f"pymol-{copies}").exists():
                network = tg.network(tg.read_angles(topology, [trajectory]), matrix="covariance")
                network.save(result, figures=False)
            pymol("import time; cmd.delete('all'); cmd.load(pdb, 'protein')", pdb=topology)
            pymol("cmd.tg_load(result, 'protein')", result=result)
            harness.heading(f"PyMOL, {58 * copies:,} residues")
            for call in _CALLS:
                harness.row(call, harness.Cost(min(pymol(_TIMED.format(call)) for _ in range(3))))
