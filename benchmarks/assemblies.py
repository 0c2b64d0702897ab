"""Large proteins with planted couplings: many copies of BPTI, each in a random real frame.

Copies are independent, but for pairs of them. In a pair, the second copy's frame is drawn so that
one of its dihedrals follows one of the first's, which plants exactly one edge between the two.
"""

import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from string import ascii_letters, digits

import mdtraj
import numpy as np
from scipy.special import ndtr

from benchmarks import inputs, recipe
from torsiograph.model.edges import EdgeFilter
from torsiograph.runtime import resources

CHAINS = ascii_letters.swapcase() + digits
DIHEDRALS_PER_COPY = 225
_PLANTED = ((22, "psi"), (51, "phi"))
_CORRELATION = 0.7
_SPACING = 3.5  # nm


def planted_edges(copies):
    (first, first_kind), (second, second_kind) = _PLANTED
    return {
        (f"{CHAINS[copy]}:{first}", first_kind, f"{CHAINS[copy + 1]}:{second}", second_kind)
        for copy in range(0, copies - 1, 2)
    }


def recovered(network, copies):
    """Whether the strongest selected edges between chains are exactly the planted ones."""
    planted = planted_edges(copies)
    strongest = network.selected_edges(EdgeFilter(len(planted), separation=1000))
    return set(zip(*list(strongest.values())[:4], strict=True)) == planted


def assembly(folder, copies, frames, run=0):
    """A PDB file and an XTC file. Each `run` has other frames."""
    topology = folder / f"assembly-{copies}.pdb"
    path = folder / f"assembly-{copies}-{frames}{f'-{run}' * bool(run)}.xtc"
    if not path.exists():
        bpti, system = _bpti(), mdtraj.Topology()
        for copy in range(copies):
            system = system.join(bpti.topology)
            system.chain(copy).chain_id = CHAINS[copy]
        first = _placed(bpti.xyz, np.zeros((1, copies), int))
        mdtraj.Trajectory(first, system).save(topology)
        shares = np.diff(np.linspace(0, frames, resources.cores() + 1).astype(int))
        pieces = [path.with_suffix(f".{seed}.xtc") for seed in range(len(shares))]
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            seeds = [(piece, run) for piece in range(len(pieces))]
            list(pool.map(_write, pieces, [copies] * len(pieces), shares, seeds))
        with pieces[0].open("ab") as whole:
            for piece in pieces[1:]:
                with piece.open("rb") as part:
                    shutil.copyfileobj(part, whole, 1 << 24)
                piece.unlink()
        pieces[0].rename(path)
    return topology, path


def _bpti():
    topology, runs = inputs.example()
    bpti = mdtraj.load(runs, top=topology)
    return bpti.superpose(bpti).center_coordinates()


def _write(path, copies, frames, seed):
    bpti, random = _bpti(), np.random.default_rng(seed)
    radians, labels, _ = recipe.dihedrals(bpti)
    ranked = []
    for number, kind in _PLANTED:
        turns = np.exp(1j * radians[:, labels.index((f"A:{number}", kind))])
        ranked.append(np.argsort(np.angle(turns / turns.mean())))
    with mdtraj.formats.XTCTrajectoryFile(str(path), "w") as file:
        for start in range(0, frames, 100):
            scores = random.standard_normal((min(100, frames - start), copies))
            scores[:, 1::2] *= np.sqrt(1 - _CORRELATION**2)
            scores[:, 1::2] += _CORRELATION * scores[:, : copies - 1 : 2]
            ranks = np.minimum(len(bpti) - 1, (ndtr(scores) * len(bpti)).astype(int))
            chosen = np.array(ranked)[np.arange(copies) % 2, ranks]
            file.write(_placed(bpti.xyz, chosen))


def _placed(xyz, chosen):
    """Frames × copies of frame numbers, as coordinates on a grid."""
    grid = np.array(np.unravel_index(np.arange(chosen.shape[1]), (4, 4, 4)), np.float32).T
    return (xyz[chosen] + _SPACING * (grid[:, None] + 1)).reshape(len(chosen), -1, 3)
