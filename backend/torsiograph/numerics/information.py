"""Mutual information between all pairs of dihedrals."""

from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from torsiograph import parallel, progress
from torsiograph.numerics.bins import Labels, Strategy, cut
from torsiograph.numerics.matrices import Matrix, mirror_lower
from torsiograph.numerics.turns import Turns
from torsiograph.numerics.variables import Variables

_DIHEDRALS_A_TILE = 128


def pair_information(
    turns: Turns, folded: NDArray[np.bool_], bins: int = 3, strategy: Strategy = "equal-sample"
) -> Matrix:
    """Dihedrals × dihedrals, in nats, with each dihedral's entropy on the diagonal."""
    labels = cut([turns], folded, bins, strategy).labels
    spans = [slice(at, at + _DIHEDRALS_A_TILE) for at in range(0, len(labels), _DIHEDRALS_A_TILE)]
    tiles = list(combinations_with_replacement(spans, 2))
    blocks = progress.track(parallel.anywhere(_tile, tiles, labels, bins), "Counting", len(tiles))
    matrix = np.empty((len(labels), len(labels)))
    for block, (columns, rows) in zip(blocks, tiles, strict=True):
        matrix[rows, columns] = block
    return mirror_lower(matrix)


def _tile(labels: Labels, bins: int, tile: tuple[slice, slice]) -> Matrix:
    columns, rows = (Variables.singles(labels[span], bins) for span in tile)
    return rows.information(columns)
