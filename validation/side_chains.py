"""Whether the edges of rotamers are real, and join side chains that touch."""

from functools import partial

import numpy as np
from scipy.signal import lfilter
from scipy.spatial import KDTree

import torsiograph as tg
from torsiograph.analyses.contrast.panels import panels_of
from validation import controls, data, edges
from validation.check import Check, selected_ends

NAME = "network, rotamers"
rotamers = partial(tg.network, features="rotamers")
_BOTH_STATES = [partial(data.bpti, state) for state in ("oxidized", "reduced")]


def checks():
    for runs in 1, 3:
        yield Check("splice", NAME, f"BPTI, {runs} × 2,001", partial(splice, _BOTH_STATES, runs))
    for runs in 25, 3:
        run = partial(splice, [partial(data.trypsin, "[ab]*")], runs)
        yield Check("splice", NAME, f"trypsin, {runs} × 200", run)
    yield Check("no coupling", NAME, "synthetic, 3 × 2,000", partial(uncoupled, 3, 2000, 10))
    yield Check("no coupling", NAME, "synthetic, 12 × 200", partial(uncoupled, 12, 200, 40), True)
    for delay in 0, 2:
        label = f"synthetic, {delay} frames apart"
        yield Check("planted switch", NAME, label, partial(planted_switch, delay))
    for source, make, least, share in (
        ("BPTI", data.bpti, 10, 0.8),
        ("BPTI, reduced", _BOTH_STATES[1], 10, 0.8),
        ("trypsin, 25 runs", partial(data.trypsin, "[ab]*"), 100, 0.85),
    ):
        yield Check("contacts", NAME, source, partial(in_contact, make, least, share))
    for source, make in ("BPTI", data.bpti), ("trypsin", data.trypsin):
        yield Check("side by side", "contrast", source, partial(side_by_side, make))
    yield Check("halves", NAME, "trypsin, 25 runs", halves)
    for source, make in ("BPTI", data.bpti), ("trypsin", data.trypsin):
        run = partial(edges.scramble, rotamers, make, controls.shuffled)
        yield Check("shuffle", f"{NAME}, graphs", source, run)


def switching(seed, delay=0, broken=False, frames=1500):
    """20 residues whose χ1 and χ2 hop by themselves, but χ1 of A:15 follows χ2 of A:4.

    Each ψ pulls the next φ, except at a `broken` middle.
    """
    random, runs = np.random.default_rng(seed), []
    for _ in range(3):
        run = lfilter([0.15], [1, -0.5], random.standard_normal((frames, 20, 4)), axis=0)
        run[:, 1:, 0] += 0.5 * run[:, :-1, 1] * ((np.arange(1, 20) != 10) | (not broken))[:, None].T
        wells = (random.random((frames, 20, 2)) < 0.03).cumsum(axis=0) % 2
        wells[:, 14, 0] = np.roll(wells[:, 3, 1], delay)
        run[:, :, 2:] += np.radians(60 + 120 * wells)
        runs.append(run.reshape(frames, -1))
    kinds = "phi", "psi", "chi1", "chi2"
    return tg.Angles.from_arrays(runs, [(f"A:{n}", kind) for n in range(1, 21) for kind in kinds])


def splice(sources, runs):
    return edges.splice(rotamers, sources, runs, separation=3)


def uncoupled(runs, frames, trials):
    """With two families of distant and near pairs at 5% each, a tenth of trials may select one."""
    found = sum(
        len(rotamers(data.synthetic(n, runs, frames)).tests.selected) > 0 for n in range(trials)
    )
    return f"{found} of {trials} trials select any edge", found <= trials / 5


def planted_switch(delay, trials=5):
    found = [
        selected_ends(rotamers(switching(seed, delay)), 1).T.tolist() for seed in range(trials)
    ]
    seen, others = sum([3, 14] in each for each in found), sum(map(len, found))
    words = f"found in {seen} of {trials} trials, with {others - seen} other edges"
    return words, seen == trials and others - seen <= 2


def touching(angles):
    """Residues × residues: whether their side chains come within 5 Å in a fifth of the frames."""
    structure, size = angles.protein.structure, len(angles.protein.residues)
    in_backbone = np.isin(structure.atoms.name, ("N", "CA", "C", "O", "OXT"))
    atoms = np.flatnonzero((structure.residue >= 0) & ~structure.atoms.is_hydrogen & ~in_backbone)
    counts = np.zeros((size, size))
    for frame in structure.frames:
        pairs = KDTree(frame[atoms]).query_pairs(5, output_type="ndarray")
        counts[tuple(structure.residue[atoms][pairs].T)] += 1
    return counts >= len(structure.frames) / 5


def in_contact(make, least, share):
    ends = selected_ends(rotamers(make()), 3)
    found = touching(make())[tuple(ends)]
    words = f"{found.mean():.0%} of the {len(found):,} edges 3 or more apart are in contact"
    return words, len(found) >= least and found.mean() >= share


def side_by_side(make):
    """The first paper's argument."""
    inverse, plain = panels_of([tg.network(make())], None)
    words = (
        f"replicates share {inverse.agreement:.0%} of the inverse's strongest pairs and "
        f"{plain.agreement:.0%} of the correlation's; {inverse.in_contact:.0%} and "
        f"{plain.in_contact:.0%} are in contact"
    )
    return words, inverse.agreement > plain.agreement and inverse.in_contact > plain.in_contact


def halves():
    angles = data.trypsin("[ab]*")
    a, b = (rotamers(controls.chosen(angles, range(start, 25, 2))) for start in (0, 1))
    ends = selected_ends(a, 3)
    share = np.isfinite(b.tests.at(*ends)["correlation"]).mean()
    return f"{share:.0%} of {ends.shape[1]:,} edges have p ≤ 0.05 in the other half", share >= 0.8
