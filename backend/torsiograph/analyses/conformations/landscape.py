"""Frames on the plane in which their conformations lie furthest apart."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from torsiograph.analyses.conformations.assignment import Assignment
from torsiograph.analyses.conformations.thinning import spread_over
from torsiograph.model.series import Series, frames_at
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.clustering.sides import as_real, on_circle
from torsiograph.numerics.linalg.lapack import product

_MOST_FRAMES = 8000
_MOST_DIHEDRALS = 128


def landscape(series: Series, assignment: Assignment, nodes: Indices) -> NDArray[np.float32]:
    """Frames × 3: two principal components of cosines and sines, and the conformation from 1.

    Of many `nodes`, the first count.
    """
    nodes = nodes[:_MOST_DIHEDRALS]
    places = spread_over(series.frames, _MOST_FRAMES)
    features = as_real(on_circle(frames_at(series, places, nodes), series.folded[nodes]))
    features -= features.mean(axis=0)
    size = features.shape[1]
    _, axes = eigh(product(features.T, features.T), subset_by_index=(size - 2, size - 1))
    axes = axes.T[::-1]
    # An eigenvector's sign is the library's choice.
    axes *= np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])[:, None]
    return np.column_stack([product(features, axes), assignment.labels[places] + 1])
