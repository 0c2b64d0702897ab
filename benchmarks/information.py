"""Mutual information, beside enspara's pair MI."""

import logging
import sys
from types import SimpleNamespace

import numpy as np
from scipy.signal import lfilter

import torsiograph as tg
from benchmarks.harness import PROGRAM, heading, process, row, warm
from torsiograph.features.templates import PROTEIN_KINDS
from torsiograph.numerics.information.bins import cut
from torsiograph.numerics.information.pairwise import pair_information

# The dihedrals of BPTI's residues, from glycine's two to arginine's seven.
SIZES = [int(size) for size in "6444345444324362744744442622435343422372674446325435733222"]
MOST_BYTES = 4 << 30


def run(folder):
    heading("Mutual information, against enspara")
    angles = chain(500, 50_000)
    run_of_frames, folded = angles.replicates[0], angles.folded
    states = np.ascontiguousarray(cut([run_of_frames], folded).labels.T)
    weights, weighted_mi = np.full(len(states), 1 / len(states)), _enspara()
    peer, answer = warm(lambda: weighted_mi(states, weights, np.full(500, 3), normalize=False), 2)
    ours, matrix = warm(lambda: pair_information([run_of_frames], folded), 5)
    assert np.abs(matrix - answer).max() < 1e-9
    row("pair MI, 500 dihedrals × 50,000 frames (ours bins them too)", ours, peer, 20)
    whole, _ = warm(lambda: tg.information(angles), 2)
    row("all of `information` on that, nulls included", whole, peer, 3)

    source = folder / "long-chain"
    if not source.exists():
        chain(sum(np.resize(SIZES, 1000)), 100_000).save(source, figures=False)
    options = "-o", folder / "long-chain-information", "--overwrite"
    cost = process(PROGRAM, "information", source, *options, repeats=1)
    verdict = "met" if cost.peak_bytes <= MOST_BYTES else "MISSED"
    row(f"1,000 residues × 100,000 frames, whole process (4 GiB: {verdict})", cost)


def chain(dihedrals, frames, seed=0):
    """Autocorrelated angles, each leaning on the one before it. Every fifth also follows the
    product of the two before it, which no pair shows: a planted triple."""
    random = np.random.default_rng(seed)
    labels = [
        (f"A:{number}", kind.name)
        for number, size in enumerate(np.resize(SIZES, dihedrals), 1)
        for kind in PROTEIN_KINDS[:size]
    ][:dihedrals]
    radians = np.empty((dihedrals, frames), np.float32)
    before, last = np.zeros((2, frames))
    for index in range(dihedrals):
        own = lfilter([0.75**0.5], [1, -0.5], random.standard_normal(frames))
        value = 0.6 * last + 0.7 * own + 0.7 * np.sign(before * last) * (index % 5 == 4)
        before, last = last, (value - value.mean()) / value.std()
        radians[index] = 0.4 * last
    return tg.Angles.from_arrays([radians.T], labels)


def _enspara():
    # Its wheel lacks the file that this module reads when it is imported.
    sys.modules["enspara.citation"] = SimpleNamespace(cite=lambda *_: lambda function: function)
    try:
        from enspara.info_theory.mutual_info import weighted_mi
    except ModuleNotFoundError:
        sys.exit("This suite needs enspara: pip install enspara==0.3.1")
    logging.getLogger().setLevel(logging.WARNING)
    return weighted_mi
