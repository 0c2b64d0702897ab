"""How far the joint distribution of a chain of torsions is from its chain-rule approximations.

At order n each torsion depends only on the n − 1 before it. The divergence is then a sum over the
torsions: what the whole past tells about one, less what its near past does.
"""

from itertools import pairwise, permutations

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.bins import Labels
from torsiograph.numerics.expansion import Groups
from torsiograph.numerics.shifts import FEW_SHIFTS, draw_shifts
from torsiograph.numerics.variables import Variables

ORDERS = (1, 2, 3, 4)
# Keeps the divergence finite where one block misses a bin that another visits.
_PSEUDOCOUNT = 0.5


def divergences(chain: Groups, seed: int) -> NDArray[np.float64]:
    """2 × orders: the KL divergence, and the mean that sampling alone gives it."""
    labels, bins = chain.labels, chain.bins
    run = np.repeat(np.arange(len(chain.lengths)), chain.lengths)
    totals = np.zeros((2, len(ORDERS)))
    for last in range(1, len(labels)):
        torsion = Variables.singles(labels[last : last + 1], bins)
        past = Variables.groups(labels, bins, [np.arange(last)])
        for column, order in enumerate(ORDERS[:last]):
            near = Variables.groups(labels, bins, [np.arange(last - order + 1, last)])
            frames, shifted = _within(run * near.cells[0] + near.codes[0], labels[last], bins, seed)
            told = past.information(torsion).item(), past.at(frames).information(shifted).mean()
            totals[:, column] += np.array(told) - near.information(torsion).item()
    return np.maximum(0, totals)


def block_divergence(labels: Labels, bins: int, blocks: int) -> NDArray[np.float64]:
    """For each row, the largest KL divergence between the histograms of two blocks of time."""
    bounds = np.arange(blocks + 1) * labels.shape[1] // blocks
    counts = _PSEUDOCOUNT + np.array(
        [[np.bincount(row[a:b], minlength=bins) for row in labels] for a, b in pairwise(bounds)]
    )
    shares = counts / counts.sum(axis=2, keepdims=True)
    return np.max([(p * np.log(p / q)).sum(axis=1) for p, q in permutations(shares, 2)], axis=0)


def _within(strata: NDArray, series: Labels, bins: int, seed: int) -> tuple[NDArray, Variables]:
    """The frames by stratum, and `series` in that order, shifted in time within each stratum.

    Among the frames of one run that share a near past, a shift keeps all that the approximation
    holds, and cuts only the tie to the far past.
    """
    frames = np.argsort(strata.astype(np.min_scalar_type(strata.max())), kind="stable")
    counts = np.bincount(strata)
    lengths = tuple(counts[counts > 0].tolist())
    alone = Groups(series[None, frames], bins, lengths, np.ones(1, np.intp))
    return frames, alone.shifted(draw_shifts(lengths, seed, FEW_SHIFTS)).singles
