"""Whether conformations are found where there are several, and only there."""

from functools import cache, partial

import numpy as np

import torsiograph as tg
from torsiograph.numerics.turns import from_radians
from validation import controls, data
from validation.check import Check

LOOP = range(24, 28)


def checks():
    for source, make in (
        ("synthetic, Gaussian noise", partial(gaussian, autocorrelation=0)),
        ("synthetic, drift of one run", partial(gaussian, runs=1, autocorrelation=0.999)),
        ("synthetic, drift of 3 runs", partial(gaussian, autocorrelation=0.999)),
        ("synthetic, drift of 3 collective modes", partial(gaussian, modes=3)),
        ("synthetic, hopping side chains", partial(data.synthetic, frames=700)),
        ("synthetic, drift in pieces", lambda seed: controls.in_pieces(gaussian(seed), 50)),
        ("synthetic, hopping in pieces", _hopping_in_pieces),
    ):
        yield Check("one conformation", "conformations", source, partial(only_one, make, 3))
        run = partial(only_one, make, 100)
        yield Check("one conformation", "conformations", f"{source}, 100 times", run, slow=True)
    for source, make in ("example", data.example), ("BPTI", data.bpti):
        for degrees in 60, 120:
            run = partial(planted_loop, make, degrees)
            yield Check(f"loop switched by {degrees}°", "conformations", source, run)
    yield Check("known conformations", "conformations", "Trp-cage", trp_cage_parts)
    yield Check("known conformations", "conformations", "trypsin, sets a and b", trypsin_parts)
    yield Check("populations of halves", "conformations", "pentapeptide", pentapeptide_halves)
    yield Check("halves searched apart", "conformations", "pentapeptide", pentapeptide_apart)
    run = partial(errors_cover, 100)
    yield Check("errors of populations", "conformations", "synthetic, 100 times", run, slow=True)


def gaussian(seed, runs=3, autocorrelation=0.999, modes=None, frames=700, residues=30):
    """φ and ψ of one Gaussian process, 23° wide. With `modes`, the drift is collective."""
    random = np.random.default_rng(seed)
    size = 2 * residues
    shapes = random.standard_normal((modes, size)) / np.sqrt(modes) if modes else np.eye(size)
    made = []
    for _ in range(runs):
        noise = random.standard_normal((frames + 1, len(shapes)))
        drift = data.drifting(noise[1:], autocorrelation, noise[0])
        made.append(0.4 * drift @ shapes + 0.1 * random.standard_normal((frames, size)))
    labels = [(f"A:{number + 1}", kind) for number in range(residues) for kind in ("phi", "psi")]
    return tg.Angles.from_arrays(made, labels)


def _hopping_in_pieces(seed):
    return controls.in_pieces(data.synthetic(seed, frames=700), 50)


def telegraph(random, frames, rate=0.01):
    """True and false for 1 / `rate` frames at a time, and half of the time each."""
    return (random.integers(2) + np.cumsum(random.random(frames) < rate)) % 2 == 1


def switched_runs(angles, masks, degrees=120, residues=LOOP):
    """The runs, with the backbone of some residues turned in the frames of the `masks`."""
    nodes = angles.protein.nodes
    signs = np.where(np.arange(len(nodes)) % 3, 1, -1)
    moved = nodes.is_backbone & np.isin(nodes.residue, residues)
    turn = from_radians(np.radians(degrees) * signs * moved)
    return [run + turn * mask[:, None] for run, mask in zip(angles.replicates, masks, strict=True)]


def switched(angles, masks, degrees=120, residues=LOOP):
    return controls.with_runs(angles, switched_runs(angles, masks, degrees, residues))


def purity(found, truth):
    """The share of the frames that are of the kind that is commonest in their conformation."""
    labels = found.tables["frames"]["conformation"]
    kinds = np.concatenate(truth)
    return sum(np.bincount(kinds[labels == each]).max() for each in set(labels)) / len(labels)


def warns(angles):
    return any("conformations command" in each for each in tg.network(angles).findings)


def only_one(make, trials):
    several = warned = 0
    for angles in map(make, range(trials)):
        several += tg.conformations(angles).meta.conformations > 1
        warned += warns(angles)
    return (
        f"more than one in {several} of {trials}; network warns in {warned}",
        max(several, warned) <= 0.05 * trials,
    )


def planted_loop(make, degrees):
    random = np.random.default_rng(0)
    truth = [telegraph(random, frames) for frames in make().meta.replicates]
    return _two_known(switched(make(), truth, degrees), truth)


def trp_cage_parts():
    """They differ in the sign of Gly11's φ, on which nothing here is told to look."""
    angles = data.trp_cage()
    return _two_known(angles, [angles.degrees()[:, angles.labels.index(("A:11", "phi"))] > 0])


def _two_known(angles, truth):
    found = tg.conformations(angles)
    count = found.meta.conformations
    right = purity(found, truth)
    warned = warns(angles)
    words = f"{count} found, with {right:.1%} of the frames right; network {_says(warned)}"
    return words, count == 2 and right >= 0.95 and warned


def trypsin_parts():
    angles = data.trypsin("*")
    truth = [np.full(frames, run >= 15) for run, frames in enumerate(angles.meta.replicates)]
    found = tg.conformations(angles)
    pure = purity(found, truth)
    in_two = purity(tg.conformations(angles, count=2), truth)
    warned = warns(angles)
    return (
        f"{found.meta.conformations} found, with {pure:.1%} of the frames among their own set; "
        f"{in_two:.1%} with --count 2; network {_says(warned)}",
        min(pure, in_two) >= 0.95 and warned,
    )


def pentapeptide_halves():
    """The conformations of all runs, counted in the odd and in the even ones."""
    found = tg.conformations(data.pentapeptide())
    table = found.tables["conformations"]
    shares = np.array(
        [[mask.mean() for mask in found.conformation_masks(n)] for n in table["conformation"]]
    )
    first, second = shares[:, ::2].mean(axis=1), shares[:, 1::2].mean(axis=1)
    # Each half has √2 times the error of the whole, and their difference √2 times that.
    return _agreement(first, second, 2 * table["population_error"])


def pentapeptide_apart():
    """Each half of the runs is searched by itself, and conformations are matched by rank."""
    halves = (controls.chosen(data.pentapeptide(), range(start, 12, 2)) for start in (0, 1))
    first, second = (tg.conformations(half).tables["conformations"] for half in halves)
    pairs = zip(first["population_error"], second["population_error"], strict=False)
    errors = np.array([np.hypot(*pair) for pair in pairs])
    return _agreement(first["population"], second["population"], errors)


def _agreement(first, second, errors):
    apart = (np.abs(first[: len(errors)] - second[: len(errors)]) / errors).max()
    listed = (", ".join(f"{each:.1%}" for each in half) for half in (first, second))
    words = f"{' against '.join(listed)}; at most {apart:.1f} errors apart"
    return words, len(errors) > 1 and apart <= 2


def errors_cover(trials):
    """The true population is a half."""
    covered = 0
    for seed in range(trials):
        random = np.random.default_rng(seed)
        truth = [telegraph(random, 700) for _ in range(3)]
        table = tg.conformations(switched(_noise(), truth)).tables["conformations"]
        covered += abs(table["population"][0] - 0.5) <= 2 * table["population_error"][0]
    return f"the truth is within two errors in {covered} of {trials}", covered >= 0.9 * trials


@cache
def _noise():
    return gaussian(0, autocorrelation=0)


def _says(warned):
    return "warns" if warned else "is silent"
