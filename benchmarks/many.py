"""Many runs and many states, as whole commands without figures."""

import mdtraj
import numpy as np

import torsiograph as tg
from benchmarks import inputs
from benchmarks.harness import PROGRAM, heading, process, row
from validation.data import SHARED

FRAMES = 40_000


def run(folder):
    folder = folder / "many"
    folder.mkdir(exist_ok=True)
    heading("Many runs, beside the same files with `--join`")
    trypsin = SHARED / "public/trypsin"
    if trypsin.is_dir():
        files = trypsin / "trypsin.pdb", *sorted(trypsin.glob("*.xtc"))
        _beside_joined("network", "25 runs of trypsin", files, folder, 1 / 2)
    else:
        print(f"| the real data in {trypsin} is absent | | | | | |")
    for count in 25, 200:
        files = _runs(folder, "oxidized", FRAMES // count, range(count))
        title = f"{count} runs of BPTI, {FRAMES:,} frames in all"
        for command in "network", "network --features rotamers", "information", "conformations":
            _beside_joined(command, title, files, folder, None)
    _states(folder)


def _beside_joined(command, title, files, folder, target):
    words = *command.split(), *files
    row(f"`{command}`, {title}", _cost(folder, *words), _cost(folder, *words, "--join"), target)


def _states(folder):
    heading("Many states of BPTI, each 3 × 2,000 frames")
    states = [folder / f"state-{number}" for number in range(8)]
    for number, state in enumerate(states):
        seeds = range(3 * number, 3 * number + 3)
        topology, *runs = _runs(folder, ("oxidized", "reduced")[number % 2], 2000, seeds)
        tg.network(tg.read_angles(topology, runs)).save(state, overwrite=True, figures=False)
    for count in 2, 4, 8:
        row(f"`compare` of {count}", _cost(folder, "compare", *states[:count]))


def _runs(folder, state, frames, seeds):
    """A topology, and a run for each seed."""
    topology, runs = inputs.example(state)
    pool = mdtraj.load(runs, top=topology)
    pool.unitcell_vectors = np.tile(10 * np.eye(3), (len(pool), 1, 1))
    name = f"{state}-{frames}.xtc"
    return topology, *(inputs.drawn(folder, name, lambda: pool, frames, seed)[1] for seed in seeds)


def _cost(folder, *words):
    where = "-o", folder / "result", "--overwrite", "--no-figures"
    return process(PROGRAM, *words, *where, repeats=2)
