"""The tested couplings between residues: of a result, and of a part of its frames taken alone.

Twice a small mutual information is a squared correlation, so both kinds of result share a scale.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from torsiograph.analyses.compare.windows import Windowing
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.network.result import Network
from torsiograph.model.series import concatenated, replicate_groups
from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import progress

# Frames that have no few replicates of their own are cut into the fewest parts that can have a
# majority: a smaller part passes too few edges to confirm anything.
PARTS = 3
# No less than any analysis asks for. In a short block the test only passes fewer edges.
FEWEST_FRAMES_IN_A_BLOCK = 20

Coupled = Network | Information


def couplings_of(result: Coupled) -> Matrix:
    """Residues × residues, and 0 where a pair does not pass."""
    if isinstance(result, Information):
        return np.sqrt(2 * result.residue_weights())
    if result.tests is None:
        return _of_angles(result, result.angles.replicates)
    return result.tests.couplings(result.protein)


def couplings_of_samples(
    result: Coupled, whole: Matrix, windowing: Windowing | None
) -> Iterator[Matrix]:
    """What the same analysis would give for each sample, with nothing kept from the others.

    That is most of a graph's cost, and one network gets many questions, so the latest are
    remembered. A result is known again by its `whole` couplings and by how it was made.
    """
    meta, digest = result.meta, hashlib.sha256(whole.tobytes()).hexdigest()
    key = repr((digest, result.kind, meta.inputs, meta.settings, meta.replicates, windowing))
    remembered = _remembered(key) if whole.any() else []
    if not remembered:
        count = _sample_count(result, windowing)
        estimated = progress.track(_estimated(result, windowing), "Support", count)
        remembered[:] = list(map(sparse.coo_array, estimated))
    return (each.toarray() for each in remembered)


@lru_cache(maxsize=8)
def _remembered(key: str) -> list[sparse.coo_array]:
    return []


def _estimated(result: Coupled, windowing: Windowing | None) -> Iterator[Matrix]:
    alone: Callable[[Sequence[NDArray]], Matrix] = partial(_of_angles, result)
    runs = result.angles.replicates
    if isinstance(result, Network) and result.features != "dihedrals":
        from torsiograph.analyses.network.residues.estimator import estimator_of

        estimator = estimator_of(result.angles, result.settings)
        runs, alone = estimator.runs, estimator.couplings
    return (alone([part]) for part in _samples(runs, windowing))


def _sample_count(result: Coupled, windowing: Windowing | None) -> int:
    # Frames of no nodes are cut in the same way, at no cost.
    return len(_samples([run[:, :0] for run in result.angles.replicates], windowing))


def _of_angles(result: Coupled, runs: Sequence[Turns]) -> Matrix:
    protein, series = result.protein, result.angles.series.over(*runs)
    if isinstance(result, Information):
        from torsiograph.analyses.information.shift_tests import selected_excess

        return np.sqrt(2 * selected_excess(result.angles, result.binning, runs))
    from torsiograph.analyses.network.estimators import ESTIMATORS
    from torsiograph.numerics.statistics.moments import Moments

    each = [Moments.of(run, series.folded) for run in series.pooled().runs]
    moments = Moments.pooled(each) if each[1:] else each[0]
    return ESTIMATORS[result.matrix_kind](protein).test(series, moments).couplings(protein)


def _samples(runs: Sequence[NDArray], windowing: Windowing | None) -> list[NDArray]:
    """The replicates, groups of many runs, or time blocks of one; if compared, of one duration."""
    if windowing is None:
        groups = replicate_groups(list(map(len, runs)), PARTS)
        samples = [concatenated(runs[group]) for group in groups]
    else:
        samples = [windows[0] for windows in windowing.cut(runs)]
    if len(samples) > 1:
        return samples
    long_enough = len(samples[0]) >= PARTS * FEWEST_FRAMES_IN_A_BLOCK
    return np.array_split(samples[0], PARTS) if long_enough else []
