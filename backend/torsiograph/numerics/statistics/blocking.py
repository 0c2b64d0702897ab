"""The error of a mean over correlated frames, from the scatter of ever longer blocks.

Reference: H. Flyvbjerg and H. G. Petersen, J. Chem. Phys. 91, 461 (1989).
"""

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices


def statistical_inefficiency(
    values: NDArray, run: Indices, fewest_blocks: int = 2
) -> NDArray[np.float64]:
    """For each column, real or complex: the frames that are worth one independent frame.

    `run` ascends, and names the run of each row. No block spans two runs, and the longest blocks
    are whole runs: so runs that each keep their own mean count as one frame each. The largest
    estimate of any block length is taken, as a short series reaches no plateau.
    """
    count = len(values)
    deviations = values - values.mean(axis=0)
    scatter = np.square(np.abs(deviations)).sum(axis=0, dtype=np.float64) + 1e-30
    position = np.arange(count) - np.searchsorted(run, run)
    largest = np.ones(values.shape[1])
    sums = deviations
    sizes = np.ones(count)
    while position.any():
        starts = np.flatnonzero(position % 2 == 0)
        if len(starts) < fewest_blocks and run[0] == run[-1]:
            break
        sums = np.add.reduceat(sums, starts)
        sizes = np.add.reduceat(sizes, starts)
        position = position[starts] // 2
        # The blocks scatter about their own mean, which takes this share of their variance.
        lost = np.square(sizes / count).sum()
        estimate = np.square(np.abs(sums)).sum(axis=0) / scatter / (1 - lost)
        largest = np.maximum(largest, estimate)
    return largest


def least_variance_of_share(share: NDArray, frames: int) -> NDArray:
    """No run is steadier than independent frames, and what was never seen may yet happen."""
    likely = (share * frames + 1) / (frames + 2)
    return likely * (1 - likely) / frames
