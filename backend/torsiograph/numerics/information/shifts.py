"""The null distribution of information: one side is turned in time, within each run.

A shift keeps each side's autocorrelation and the differences between runs, which a permutation
of the frames destroys. Both of them inflate mutual information.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.information import bit_rows, short_runs
from torsiograph.numerics.information.expansion import pair_terms, second_order
from torsiograph.numerics.information.variables import AT_ONCE, JointVariables
from torsiograph.runtime import parallel, progress

SHIFTS = 40
# Enough where only the mean is wanted.
FEW_SHIFTS = 8

# Angles that only drift look most alike near no shift at all, so small shifts must be among those
# tried. A still smaller share of a run would keep much of a true, slow coupling.
_LEAST_SHARE = 0.01

# The information of each variable with each other one: in full, or to second or third order.
# Several orders lie along a middle axis.
Order = Callable[[JointVariables, JointVariables], NDArray[np.float64]]


def draw_shifts(lengths: Sequence[int], seed: int, count: int = SHIFTS) -> Indices:
    """Shifts × runs, in frames: one share of every run, from each of `count` equal ranges."""
    spread = (np.arange(count) + np.random.default_rng(seed).random(count)) / count
    shares = _LEAST_SHARE + (1 - 2 * _LEAST_SHARE) * spread[:, None]
    frames = np.array(lengths)
    return np.clip(np.rint(shares * frames).astype(np.intp), 1, frames - 1)


def terms_and_null(
    moved: JointVariables, fixed: JointVariables, shifts: Indices
) -> tuple[Matrix, NDArray[np.float64]]:
    """Members of `moved` × members of `fixed`: the pair terms, and then those under each shift."""
    shifts = _after_none(shifts)
    if bit_rows.suits(fixed):
        terms = bit_rows.pair_terms(moved, fixed, shifts)
    else:
        terms = pair_terms(moved.singles.shifted(shifts), fixed)
        terms = terms.reshape(-1, len(shifts), terms.shape[1]).swapaxes(0, 1)
    null = terms[1:]
    if moved.inflation is not None:
        null *= null_inflation(moved, null.mean(axis=0) / (moved.bins - 1) ** 2)
    return terms[0], null


def null_inflation(variables: JointVariables, bias: NDArray | float = 0) -> NDArray | float:
    """How many times chance gives resampled frames the information of their shifts.

    `bias` is the shifts' mean for each degree of freedom, which tells how slow the angles are.
    Without it, only the repeats of frames are allowed for.
    """
    if variables.inflation is None:
        return 1
    return variables.inflation.at(2 * variables.frames * bias)


def excess(
    variables: JointVariables,
    first: Indices,
    second: Indices,
    shifts: Indices,
    order: Order,
    observed: NDArray[np.float64] | None = None,
) -> NDArray[np.float64]:
    """The information of these pairs, if not yet `observed`, less its mean over the shifts."""
    turns = _after_none(shifts) if observed is None else shifts
    if order is second_order and short_runs.suits(variables):
        ranked, step = np.argsort(first, kind="stable"), short_runs.PAIRS_AT_ONCE
        batches = [ranked[start : start + step] for start in range(0, len(first), step)]
        tasks = ((first[batch], second[batch]) for batch in batches)
        answers = parallel.anywhere(short_runs.at_shifts, tasks, variables, turns)
    else:
        batches = _batches_of(first)
        tasks = ((first[batch[:1]], second[batch]) for batch in batches)
        answers = parallel.anywhere(_at_shifts, tasks, variables, turns, order)
    orders = () if observed is None else observed.shape[:-1]
    values = np.empty((len(turns), *orders, len(first)))
    tracked = progress.track(answers, "Shifting in time", len(batches))
    for answer, batch in zip(tracked, batches, strict=True):
        values[..., batch] = answer
    null = values[-len(shifts) :].mean(axis=0) * null_inflation(variables)
    return (values[0] if observed is None else observed) - null


def _batches_of(moved: Indices) -> list[Indices]:
    """The places of equal entries, a few at a time, so that what they name is shifted once."""
    ranked = np.argsort(moved, kind="stable")
    return [
        same[start : start + AT_ONCE]
        for same in np.split(ranked, np.flatnonzero(np.diff(moved[ranked])) + 1)
        for start in range(0, len(same), AT_ONCE)
    ]


def beside_shifts(moved: JointVariables, shifts: Indices) -> JointVariables:
    """Each variable as it is, and then under each shift."""
    return moved.shifted(_after_none(shifts))


def _after_none(shifts: Indices) -> Indices:
    return np.vstack([np.zeros_like(shifts[:1]), shifts])


def _at_shifts(
    variables: JointVariables, shifts: Indices, order: Order, task: tuple[Indices, Indices]
) -> NDArray[np.float64]:
    moved, partners = (variables.take(side) for side in task)
    return order(moved.shifted(shifts), partners)
