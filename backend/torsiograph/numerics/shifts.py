"""What information chance alone gives: one side is turned in time, within each run.

A shift keeps each side's own memory and the differences between runs, which a permutation of the
frames destroys. Both of them inflate mutual information.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincc

from torsiograph import parallel, progress
from torsiograph.numerics.expansion import Expansion, Groups
from torsiograph.numerics.ranking import Indices

SHIFTS = 40
# Enough where only the mean is wanted.
FEW_SHIFTS = 8
# Forty give too rough a variance to settle a close call.
MANY_SHIFTS = 200
# Lower than the usual 5%, since a gamma tail is too light for angles that hop between wells.
LEVEL = 0.005

# Angles that only drift look most alike near no shift at all, so small shifts must be among those
# tried. A still smaller share of a run would keep much of a true, slow coupling.
_LEAST_SHARE = 0.01
_ROUNDING = 1e-12
_LABELS_AT_ONCE = 1 << 22


def draw_shifts(lengths: Sequence[int], seed: int, count: int = SHIFTS) -> Indices:
    """Shifts × runs, in frames: one share of every run, from each of `count` equal ranges."""
    spread = (np.arange(count) + np.random.default_rng(seed).random(count)) / count
    shares = _LEAST_SHARE + (1 - 2 * _LEAST_SHARE) * spread[:, None]
    frames = np.array(lengths)
    return np.clip(np.rint(shares * frames).astype(np.intp), 1, frames - 1)


def gamma_tail(observed: NDArray, null: NDArray) -> NDArray[np.float64]:
    """The chance of so much, if the values along the first axis of `null` follow a gamma law."""
    mean = np.maximum(null.mean(axis=0), _ROUNDING)
    scale = np.maximum(null.var(axis=0, ddof=1), _ROUNDING**2) / mean
    return gammaincc(mean / scale, observed / scale)


def chance(sides: Expansion, observed: NDArray, null: NDArray) -> NDArray[np.float64]:
    """For each pair of groups, the chance of such pair terms, given them under each shift.

    Each term is weighed against its own mean, or the noise of a slow side chain would drown the
    coupling of the fast dihedrals beside it.
    """
    scale = np.maximum(null.mean(axis=0), _ROUNDING)
    return gamma_tail(sides.summed(observed / scale), sides.summed(null / scale))


def chances(groups: Groups, first: Indices, second: Indices, shifts: Indices) -> NDArray:
    """The `chance` of these pairs of groups."""
    return _at_pairs(_chance_of_batch, 1, first, second, groups, shifts)[0]


def excess(
    groups: Groups, first: Indices, second: Indices, shifts: Indices, orders: Sequence[str]
) -> NDArray[np.float64]:
    """Orders × these pairs of groups: the information less its mean over the shifts.

    `orders` are among `mi`, `mi2` and `mi3`.
    """
    return _at_pairs(_excess_of_batch, len(orders), first, second, groups, shifts, orders)


def batches_of(moved: Indices, groups: Groups) -> list[Indices]:
    """The places of equal entries, a few at a time, so that what they name is shifted once."""
    ranked = np.argsort(moved, kind="stable")
    return [
        same[start : start + groups.at_once]
        for same in np.split(ranked, np.flatnonzero(np.diff(moved[ranked])) + 1)
        for start in range(0, len(same), groups.at_once)
    ]


def against_shifts(moved: Groups, fixed: Groups, shifts: Indices) -> Iterator[Expansion]:
    """One group against others: as it is and then under each shift, in batches of rows."""
    every = np.vstack([np.zeros_like(shifts[:1]), shifts])
    step = max(1, _LABELS_AT_ONCE // moved.labels.size)
    for start in range(0, len(every), step):
        yield Expansion(moved.shifted(every[start : start + step]), fixed)


def _at_pairs(
    measure: Callable[..., NDArray],
    rows: int,
    first: Indices,
    second: Indices,
    groups: Groups,
    *shared: Any,
) -> NDArray[np.float64]:
    batches = batches_of(first, groups)
    tasks = ((first[batch[:1]], second[batch]) for batch in batches)
    answers = parallel.anywhere(measure, tasks, groups, *shared)
    values = np.empty((rows, len(first)))
    tracked = progress.track(answers, "Shifting in time", len(batches))
    for answer, batch in zip(tracked, batches, strict=True):
        values[:, batch] = answer
    return values


def _chance_of_batch(groups: Groups, shifts: Indices, task: tuple[Indices, Indices]) -> NDArray:
    moved, partners = (groups.take(side) for side in task)
    terms = np.vstack([each.pair_terms for each in against_shifts(moved, partners, shifts)])
    terms = terms.reshape(1 + len(shifts), len(moved.labels), -1)
    return chance(Expansion(moved, partners), terms[0], terms[1:])


def _excess_of_batch(
    groups: Groups, shifts: Indices, orders: Sequence[str], task: tuple[Indices, Indices]
) -> NDArray[np.float64]:
    moved, partners = (groups.take(side) for side in task)
    expansions = against_shifts(moved, partners, shifts)
    values = np.hstack([[getattr(each, order) for order in orders] for each in expansions])
    return values[:, 0] - values[:, 1:].mean(axis=1)
