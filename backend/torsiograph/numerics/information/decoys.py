"""P-values for mutual information, from the shifts of all pairs together.

Forty shifts tell a pair's own mean and spread, but not its far tail, which is heavy where angles
hop between wells. So each shift is also scored as if it were the real alignment. These decoys,
pooled over the pairs, give the tail with no assumption about its shape.

Reference: V. G. Tusher, R. Tibshirani and G. Chu, PNAS 98, 5116 (2001).
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.compiled import kernel
from torsiograph.numerics.information.expansion import summed
from torsiograph.numerics.information.variables import JointVariables

_STEP, _STEPS = 0.02, 5000
_DEGREES_BEYOND = 10
_ROUNDING = 1e-12


def scores(
    left: JointVariables, right: JointVariables, observed: NDArray, null: NDArray
) -> NDArray:
    """1 + shifts × left × right: how far the real alignment, then each shift, stands out.

    `observed` has the pair terms, and `null` those under each shift. Each term is weighed against
    its own mean, or the noise of a slow side chain would drown the fast dihedrals beside it.
    """
    scale = np.maximum(null.mean(axis=0), _ROUNDING)
    real = summed(observed / scale, left, right)
    return standardized(real, _weighed(null, scale, left.owners, right.edges))


@kernel
def _weighed(null: NDArray, scale: NDArray, owners: Indices, edges: Indices) -> NDArray:
    """Shifts × left × right: the sums of the terms, each over its mean under the other shifts.

    A shift has no say in the mean that it is weighed against, as the real alignment has none.
    """
    shifts, rows, columns = null.shape
    sums = np.zeros((shifts, owners[-1] + 1, len(edges) - 1))
    ratios = np.zeros(columns)
    for shift, row in np.ndindex(shifts, rows):
        terms, means = null[shift, row], scale[row]
        for column in range(columns):
            others = max(shifts * means[column] - terms[column], _ROUNDING)
            ratios[column] += terms[column] * (shifts - 1) / others
        if row == rows - 1 or owners[row + 1] != owners[row]:
            for variable in range(len(edges) - 1):
                for column in range(edges[variable], edges[variable + 1]):
                    sums[shift, owners[row], variable] += ratios[column]
            ratios[:] = 0
    return sums


def standardized(real: NDArray, shifted: NDArray) -> NDArray[np.float64]:
    """Each value against the shifts other than itself, on the cube roots that make χ² normal."""
    real, shifted, count = np.cbrt(real), np.cbrt(shifted), len(shifted)
    mean = shifted.mean(axis=0)
    squares = np.square(offsets := shifted - mean).sum(axis=0)
    rest = np.maximum(squares - offsets**2 * count / (count - 1), 0) / (count - 2)
    decoys = offsets * count / (count - 1) / np.sqrt(rest + _ROUNDING)
    return np.concatenate([[(real - mean) / np.sqrt(squares / (count - 1) + _ROUNDING)], decoys])


def tally(decoys: NDArray, family: NDArray, families: int) -> NDArray[np.int64]:
    """Families × steps: a histogram of `decoys` (shifts × pairs). Those of several tiles add up."""
    places = family.astype(np.intp) * _STEPS + _step_of(decoys)
    return np.bincount(places.ravel(), minlength=families * _STEPS).reshape(families, _STEPS)


def tail(histogram: NDArray[np.int64], real: NDArray, family: NDArray) -> NDArray[np.float64]:
    """The share of a family's decoys that score as high, with the real one counted among them."""
    above = np.cumsum(histogram[:, ::-1], axis=1)[:, ::-1] + 1
    return (above / above[:, :1])[family, _step_of(real)]


def extended_tail(histogram: NDArray[np.int64], real: NDArray) -> NDArray[np.float64]:
    """`tail` for one family, carried past the highest decoy by the power law of Student's t.

    For more tests than the decoys can resolve. With no decoys it is that t alone.
    """
    from scipy.special import stdtr

    measured = tail(histogram[None], real, np.zeros(len(real), np.intp))
    highest = _STEP * (1 + np.flatnonzero(histogram).max(initial=-1))
    beyond = stdtr(_DEGREES_BEYOND, -np.maximum(real, highest)) / stdtr(_DEGREES_BEYOND, -highest)
    return measured * beyond


def _step_of(values: NDArray) -> Indices:
    return np.clip(values / _STEP, 0, _STEPS - 1).astype(np.intp)
