"""A protein of the size of the SARS-CoV-2 spike, from XTC to a drawn network."""

import os
import shutil
import time

import numpy as np
from scipy.linalg import blas, lapack

import torsiograph as tg
from benchmarks.assemblies import DIHEDRALS_PER_COPY, assembly, recovered
from benchmarks.harness import PROGRAM, Cost, heading, process, row
from benchmarks.viewers import REDRAW, Step, in_pymol, in_vmd
from torsiograph.io.files import uncache

COPIES, FRAMES = 58, 100_000


def run(folder):
    heading("3,364 residues, 13,050 dihedrals × 100,000 frames, against BLAS and LAPACK alone")
    result = folder / "spike"
    files = assembly(folder, COPIES, FRAMES)
    shutil.rmtree(result, ignore_errors=True)
    # A laptop cannot hold the trajectory in memory, so it is read from the disk.
    os.sync()
    uncache(files[1], 0, files[1].stat().st_size)
    network = process(PROGRAM, "network", *files, "-o", result, repeats=1)
    script = folder / "spike.pml"
    drawing = process(PROGRAM, "export", result, "-o", script, "--overwrite", repeats=1)
    assert recovered(tg.load(result), COPIES)
    both = Cost(network.seconds + drawing.seconds, max(network.peak_bytes, drawing.peak_bytes))
    row("`network` with figures, then `export`", both, _algebra_alone(), 1 / 1.5)
    show(result, folder)


def show(result, folder):
    row("`report`", process(PROGRAM, "report", result, repeats=1))
    (home := folder / "spike-viewers").mkdir(exist_ok=True)
    for viewer, timed in ("PyMOL", in_pymol), ("VMD", in_vmd):
        steps = [Step("load", (result,)), REDRAW, REDRAW]
        for title, seconds in timed(steps, result / "structure.pdb", home).items():
            row(f"{viewer}: {title}", Cost(seconds))


def _algebra_alone(block=4000):
    size, random = COPIES * DIHEDRALS_PER_COPY, np.random.default_rng(0)
    products, seconds = np.zeros((size, size), np.float32, order="F"), 0.0
    for _ in range(FRAMES // block):
        deviations = random.standard_normal((block, size), np.float32)
        start = time.perf_counter()
        blas.ssyrk(1.0, deviations.T, 1.0, products, overwrite_c=True)
        seconds += time.perf_counter() - start
    covariance = products.astype(np.float64)
    start = time.perf_counter()
    factor, failed = lapack.dpotrf(covariance, overwrite_a=True, clean=False)
    lapack.dpotri(factor, overwrite_c=True)
    assert not failed
    return Cost(seconds + time.perf_counter() - start)
