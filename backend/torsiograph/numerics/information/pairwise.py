"""Mutual information between all pairs of dihedrals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.information.bins import cut
from torsiograph.numerics.information.counting import information
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.linalg.matrices import mirror_lower
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import parallel, progress

_DIHEDRALS_A_TILE = 128


def pair_information(runs: Sequence[Turns], folded: NDArray[np.bool_]) -> Matrix:
    """Dihedrals × dihedrals, in nats, over the pooled runs, with entropies on the diagonal."""
    binned = cut(runs, folded)
    singles = JointVariables.of(binned.labels, binned.bins, binned.lengths)
    tiles = singles.tiles(_DIHEDRALS_A_TILE)
    blocks = progress.track(parallel.anywhere(_tile, tiles, singles), "Counting", len(tiles))
    matrix = np.empty((len(singles), len(singles)))
    for block, (columns, rows) in zip(blocks, tiles, strict=True):
        matrix[np.ix_(rows, columns)] = block
    return mirror_lower(matrix)


def _tile(singles: JointVariables, tile: tuple[Indices, Indices]) -> Matrix:
    columns, rows = (singles.take(span) for span in tile)
    return information(rows, columns)
