"""Whether weights undo a bias, and whether repeated frames pass for evidence."""

from functools import partial

import numpy as np

import torsiograph as tg
from validation import controls, data, planted
from validation.check import ANALYSES, Check, selected_ends

SIZE = 24
TRUE_PAIRS = {(1, 9): 0.3, (4, 17): 0.3, (12, 22): 0.3}
# The bias takes one spring away, and adds two.
BIASED_PAIRS = {(4, 17): 0.3, (12, 22): 0.3, (2, 14): 0.3, (6, 20): 0.3}


def checks():
    yield Check("reweighting", "angles", "metadynamics", metadynamics)
    yield Check("biased Gaussian", "network", "synthetic", true_matrix)
    yield Check("biased Gaussian", "information", "synthetic", true_pairs)
    uneven = {
        "uneven weights": partial(log_normal, 0),
        "slow uneven weights": partial(log_normal, 0.99),
        "mask of visits": visits,
    }
    for control, draw in uneven.items():
        for name in "network", "network, mi", "information":
            noise = partial(no_edges, ANALYSES[name], white_noise, draw)
            slow = control != "uneven weights" or name == "network, mi"
            yield Check(control, name, "synthetic noise", noise, slow)
            for source, make in ("BPTI", data.bpti), ("trypsin", data.trypsin):
                run = partial(no_edges, ANALYSES[name], partial(_shuffled, source, make), draw)
                yield Check(control, name, f"{source}, scrambled", run)
        for name in "network", "information":
            for runs in 1, 3:
                run = partial(same_state, ANALYSES[name], runs, draw)
                source = f"synthetic, {runs} against {runs}"
                yield Check(control, f"compare {name}", source, run, slow=True)


def log_normal(autocorrelation, random, frames):
    """Weights that span a factor of 100, and leave about a quarter of the frames effective."""
    return np.exp(1.2 * data.drifting(random.standard_normal(frames), autocorrelation))


def visits(random, frames):
    """A third of the frames, in stretches of every length."""
    values = data.drifting(random.standard_normal(frames), 0.98)
    return values > np.quantile(values, 2 / 3)


def weighted(angles, draw, seed):
    random = np.random.default_rng([seed, 1])
    weights = [draw(random, frames) for frames in angles.meta.replicates]
    return tg.read_angles(angles, weights=weights, normalize="each")


def white_noise(seed):
    radians = np.random.default_rng(seed).normal(0, 0.3, (4000, 3 * SIZE))
    labels = [(planted.name(node), kind) for node in range(SIZE) for kind in data.KINDS]
    return tg.Angles.from_arrays([radians], labels)


def _shuffled(source, make, seed):
    """Trypsin's runs have fewer frames than it has residues to turn by different offsets."""
    return (controls.shuffled if source == "trypsin" else controls.scrambled)(make(), seed)


def no_edges(analysis, make, draw, trials=10):
    """With two families of distant and near pairs at 5% each, a tenth of trials may select one."""
    counts = np.zeros((2, trials), int)
    for seed in range(trials):
        angles = make(seed)
        for row, each in zip(counts, (weighted(angles, draw, seed), angles), strict=True):
            row[seed] = selected_ends(analysis(each), 1).shape[1]
    with_weights, without = counts.sum(axis=1)
    words = f"{with_weights} edges in {trials} trials; {without} without weights"
    return words, with_weights <= max(without, 0.3 * trials)


def same_state(analysis, runs, draw, trials=10):
    """One side is weighted, and the other is not."""
    named = 0
    for seed in range(trials):
        first = weighted(data.synthetic(seed, runs, 4000), draw, seed)
        change = tg.compare(analysis(first), analysis(data.synthetic(seed + 100, runs)))
        residues = change.tables["residues"]["stabilization_q"] <= 0.05
        named += bool(change.meta.changed or residues.any())
    return f"{named} of {trials} name a residue or an edge", named <= trials / 5


def metadynamics():
    """The right answer comes from the file's own φ and weights."""
    folder = data.SHARED / "public" / "metadynamics"
    if not folder.is_dir():
        raise data.AbsentError(f"the real data in {folder} is absent")
    phi, logs = np.loadtxt(folder / "COLVAR", usecols=(1, 7), unpack=True)
    expected = np.average(phi > 0, weights=np.exp(logs))
    files = folder / "dipeptide.pdb", folder / "dipeptide.xtc"
    found, plain = (
        np.mean(tg.read_angles(*files, weights=weights).degrees()[:, 0] > 0)
        for weights in (folder / "COLVAR", None)
    )
    words = f"φ > 0 has {found:.1%}, for {expected:.1%} of the weight and {plain:.1%} of the frames"
    return words, abs(found - expected) < 0.005


def biased_gaussian(seed=0):
    """Angles sampled on the wrong springs, the same with their weights, and the true precision."""
    true, biased = (_precision(pairs) for pairs in (TRUE_PAIRS, BIASED_PAIRS))
    random = np.random.default_rng(seed)
    radians = random.multivariate_normal(np.zeros(SIZE), np.linalg.inv(biased), 20_000)
    weights = np.exp(np.einsum("ti,ij,tj->t", radians, biased - true, radians) / 2)
    labels = [(planted.name(node), "psi") for node in range(SIZE)]
    plain = tg.Angles.from_arrays([radians], labels)
    return plain, tg.Angles.from_arrays([radians], labels, weights=[weights]), true


def _precision(pairs):
    precision = np.eye(SIZE)
    for (a, b), strength in pairs.items():
        precision[a, b] = precision[b, a] = -strength
    return precision / 0.15**2


def true_matrix():
    plain, reweighted, true = biased_gaussian()
    without, with_weights = (
        np.abs(tg.network(each).matrix - true).max() / true.max() for each in (plain, reweighted)
    )
    words = f"the worst entry is off by {with_weights:.2f} of the diagonal; {without:.2f} without"
    return words, with_weights < 0.1 < without


def true_pairs():
    plain, reweighted, _ = biased_gaussian()
    without, with_weights = (
        set(zip(*selected_ends(tg.information(each), 1).tolist(), strict=True))
        for each in (plain, reweighted)
    )
    words = "; without weights, ".join(
        f"{len(found & TRUE_PAIRS.keys())} of {len(TRUE_PAIRS)} true pairs and "
        f"{len(found - TRUE_PAIRS.keys())} others"
        for found in (with_weights, without)
    )
    return words, with_weights == TRUE_PAIRS.keys() != without
