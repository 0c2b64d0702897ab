"""Every pair of residues, in tiles: as it is, and under shifts in time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.analyses.information.shift_tests import Tile, shifted_tiles
from torsiograph.analyses.information.triples import Candidates, candidates, strongest
from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.information.counting import information_in_blocks
from torsiograph.numerics.information.expansion import Expansion
from torsiograph.numerics.information.permuted import permuted_information
from torsiograph.numerics.information.variables import AT_ONCE, JointVariables
from torsiograph.runtime import paging, parallel, progress
from torsiograph.runtime.paging import Paged

BLOCKS = 3


@dataclass(frozen=True, eq=False)
class Survey:
    """`pairs` has a row for each pair of variables, which are its `first` and `second`.

    `matrix` and `excess` are dihedrals × dihedrals, in the protein's order.
    """

    pairs: dict[str, NDArray]
    matrix: NDArray[np.float32]
    excess: NDArray[np.float32]
    triples: Candidates
    decoys: NDArray[np.int64]


def survey(binned: BinnedResidues, residues: Residues, seed: int, triples: int) -> Survey:
    """Also keeps that many of the largest triple terms."""
    variables = binned.variables
    first, second = np.triu_indices(len(variables), 1)
    pairs: dict[str, NDArray] = {"first": first, "second": second}
    matrix, excess = (paging.zeros((len(binned.dihedrals),) * 2, np.float32) for _ in range(2))

    def store(tile: Tile, values: dict[str, NDArray], whole: NDArray, terms: NDArray) -> None:
        i, j = np.nonzero(tile[0][:, None] < tile[1])
        i, j = tile[0][i], tile[1][j]
        places = i * (2 * len(variables) - i - 3) // 2 + j - 1
        for name, column in values.items():
            if name not in pairs:
                pairs[name] = np.empty(len(first), column.dtype)
            pairs[name][places] = column
        rows, columns = (binned.dihedrals[variables.members(span)] for span in tile)
        if rows[0] == columns[0]:
            # These pairs come in both orders, and only the first counts.
            both = terms[:, : len(rows)]
            both[:] = np.triu(both) + np.triu(both, 1).T
        Paged(whole)[np.ix_(rows, columns)] = terms
        Paged(whole)[np.ix_(columns, rows)] = terms.T

    pairs["mi_permuted"] = permuted_information(variables)[first, second]
    # Large tiles spend less on their edges, but take more memory and are fewer to share out.
    large = len(variables) > 16 * AT_ONCE and variables.bins <= 3
    tiles, leaders = variables.tiles(2 * AT_ONCE if large else AT_ONCE), Candidates.none()
    answers = parallel.anywhere(_observe, tiles, variables, triples)
    tracked = progress.track(answers, "Mutual information", len(tiles))
    for (values, terms, found), tile in zip(tracked, tiles, strict=True):
        store(tile, values, matrix, terms)
        leaders = strongest([leaders, found], triples)
    histogram = np.zeros(1, np.int64)
    for each in shifted_tiles(variables, residues, binned.residues, seed):
        values = {"family": each.family, "score": each.score, "mi2_excess": each.excess}
        store(each.tile, values, excess, each.excess_of_terms)
        histogram = histogram + each.histogram
    return Survey(pairs, matrix, excess, leaders, histogram)


def _observe(
    variables: JointVariables, triples: int, tile: Tile
) -> tuple[dict[str, NDArray], NDArray[np.float32], Candidates]:
    """The values of the pairs of variables, the pair terms, and the largest triple terms."""
    left = variables.take(tile[0])
    right = left if tile[0][0] == tile[1][0] else variables.take(tile[1])
    observed = Expansion.of(left, right)
    mi, *blocks = information_in_blocks(left, right, BLOCKS, upper=right is left)
    values = {
        "mi": mi,
        "mi2": observed.mi2,
        "mi3": observed.mi3,
        "mi_diff": _difference_between_blocks(blocks, mi),
    }
    once = tile[0][:, None] < tile[1]
    return (
        {name: matrix[once] for name, matrix in values.items()},
        observed.pair_terms.astype(np.float32),
        candidates(observed, variables.members(tile[0]), variables.members(tile[1]), triples),
    )


def _difference_between_blocks(blocks: list[Matrix], whole: Matrix) -> Matrix:
    """The mean distance of each block's information from that of all frames, relative to it."""
    distances = [np.abs(block - whole) for block in blocks]
    undefined = np.full_like(whole, np.nan)
    return np.divide(np.mean(distances, axis=0), whole, out=undefined, where=whole > 1e-12)
