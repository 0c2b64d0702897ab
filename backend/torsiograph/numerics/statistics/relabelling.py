"""A check on Student's tail, from dealing the same replicates to the states otherwise.

A loop that flips in some runs and not in others gives values that are far from normal. Now and
then the flipped runs all fall into one state, and t is huge. Other dealings show how often.

References: V. G. Tusher, R. Tibshirani and G. Chu, PNAS 98, 5116 (2001); B. M. Hill, Ann. Stat.
3, 1163 (1975).
"""

import math
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.statistics.false_discovery import q_values
from torsiograph.numerics.statistics.moderated_t import Replicates, VariancePrior, moderated_t
from torsiograph.numerics.statistics.student import StudentTest

FEWEST_REPLICATES = 3
_MOST_DEALINGS = 200
_FEWEST_IN_A_TAIL = 10


def has_decoys(a: int, b: int) -> bool:
    """Whether so many replicates can be dealt in ten ways, as three and three can."""
    return math.comb(a + b, a) // (1 + (a == b)) >= 10


def decoy_t(a: Replicates, b: Replicates, prior: VariancePrior) -> NDArray:
    """Dealings × tests: the magnitude of the moderated t under each other dealing."""
    values = np.concatenate([a.values, b.values])
    expected = (len(a) * a.expected + len(b) * b.expected) / len(values)
    # Between equal states, a dealing and its mirror image are one.
    _, *dealings = (
        each for each in combinations(range(len(values)), len(a)) if len(a) != len(b) or 0 in each
    )
    decoys = []
    for members in dealings[:: 1 + len(dealings) // _MOST_DEALINGS]:
        inside = np.isin(np.arange(len(values)), members)
        sides = Replicates(values[inside], expected), Replicates(values[~inside], expected)
        decoys.append(moderated_t(*sides, prior=prior).t)
    return np.nan_to_num(np.abs(decoys)).reshape(len(decoys), values.shape[1])


def share_reaching(t: NDArray, decoys: NDArray, tests: int) -> NDArray[np.float64]:
    """The share of all dealings of so many `tests` that reach each t. Low decoys may be absent.

    Of ten dealings, the true one has the highest t of all one time in ten. So a t above every
    decoy counts as reached once, or as often as the power law of the highest ones (Hill) gives.
    """
    ranked, t, total = np.sort(decoys, axis=None), np.abs(t), max(1, len(decoys) * tests)
    reached = ranked.size - np.searchsorted(ranked, t * (1 - 1e-6))
    if (carried := _by_power_law(t, ranked[-math.isqrt(total) - 1 :])) is not None:
        reached = np.maximum(reached, np.minimum(1, carried))
    return reached / total


def tail_share(values: NDArray, null: NDArray) -> NDArray[np.float64]:
    """The share of a sample from the `null` that reaches each value, or more by its power law."""
    ranked = np.sort(null)
    reached = len(ranked) - np.searchsorted(ranked, values)
    carried = _by_power_law(values, ranked[-math.isqrt(len(ranked)) - 1 :])
    return np.minimum(1, np.maximum(reached, 1 if carried is None else carried) / len(ranked))


def _by_power_law(values: NDArray, highest: NDArray) -> NDArray | None:
    """How many of the `highest`, which ascend, would reach each value in a smooth tail."""
    if len(highest) <= _FEWEST_IN_A_TAIL or highest[0] <= 0:
        return None
    exponent = 1 / max(1e-9, np.log(highest[1:] / highest[0]).mean())
    return (len(highest) - 1) * (np.fmax(values, highest[0], dtype=float) / highest[0]) ** -exponent


def tested_difference(a: Replicates, b: Replicates) -> tuple[StudentTest, NDArray[np.float64]]:
    """The moderated t of b − a, and its q-values."""
    test, p = guarded_test(a, b, VariancePrior.fitting(a, b))
    return test, np.nan_to_num(q_values(p), nan=1)


def guarded_test(
    a: Replicates, b: Replicates, prior: VariancePrior
) -> tuple[StudentTest, NDArray[np.float64]]:
    """The moderated t of b − a, and the larger of its p-value and the decoys'."""
    test = moderated_t(a, b, prior=prior)
    share = share_reaching(test.t, decoy_t(a, b, prior), len(test.t))
    return test, np.maximum(test.p_values, share)


def difference_without_errors(a: NDArray, b: NDArray) -> tuple[StudentTest, NDArray[np.float64]]:
    """The same for replicates × tests of a positive quantity whose runs tell no error.

    Its variance is taken to grow with its square. As that is a guess, the decoys must bear it
    out, which takes three replicates of each state.
    """
    if min(len(a), len(b)) < FEWEST_REPLICATES:
        untested = StudentTest(b.mean(axis=0) - a.mean(axis=0), np.full(a.shape[1], np.nan), 1)
        return untested, np.ones(a.shape[1])
    level = np.concatenate([a, b]).mean(axis=0)
    expected = np.square(level + np.nan_to_num(level).mean())
    in_a, in_b = Replicates(a, expected), Replicates(b, expected)
    test, p = guarded_test(in_a, in_b, VariancePrior.fitting(in_a, in_b, least_scale=0))
    return test, np.nan_to_num(q_values(p), nan=1)
