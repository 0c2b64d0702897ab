"""Every pair of binned variables against shifts in time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.analyses.information.settings import BinSettings
from torsiograph.model.edges import FAMILIES, families, family_sizes
from torsiograph.model.residues import Residues
from torsiograph.numerics.arrays import Indices, Matrix
from torsiograph.numerics.information import decoys
from torsiograph.numerics.information.expansion import summed
from torsiograph.numerics.information.shifts import draw_shifts, terms_and_null
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_by_family
from torsiograph.numerics.turns import Turns
from torsiograph.runtime import parallel, progress

# The dihedrals of a tile: those that are shifted, and those that fill a row of bits at three bins.
_MOVED, _FIXED = 128, 256

Tile = tuple[Indices, Indices]


@dataclass(frozen=True, eq=False)
class ShiftedTile:
    """The pairs `first` < `second` of one tile, and the histogram of their decoys by family.

    `excess_of_terms` is the members of one side × those of the other.
    """

    tile: Tile
    first: Indices
    second: Indices
    family: NDArray[np.int8]
    excess: NDArray[np.float64]
    score: NDArray[np.float64]
    histogram: NDArray[np.int64]
    excess_of_terms: NDArray[np.float32]


def shifted_tiles(
    variables: JointVariables, residues: Residues, owners: Indices, seed: int
) -> Iterable[ShiftedTile]:
    """Each pair once. `owners` are the residues of the variables."""
    tiles = variables.strips(_MOVED, _FIXED)
    tasks = ((tile, families(residues, owners[tile[0], None], owners[tile[1]])) for tile in tiles)
    answers = parallel.anywhere(_shift_tile, tasks, variables, seed)
    return progress.track(answers, "Shifting in time", len(tiles))


def against_shifts(
    variables: JointVariables, residues: Residues, owners: Indices, seed: int
) -> tuple[Indices, Indices, NDArray, NDArray]:
    """The pairs that score above their shifts, their excess, and their p-values."""
    histogram, kept = np.zeros(1, np.int64), []
    for each in shifted_tiles(variables, residues, owners, seed):
        histogram = histogram + each.histogram
        near = each.score > 1  # no lower score has a p-value under 0.05
        columns = each.first, each.second, each.excess, each.score, each.family
        kept.append([column[near] for column in columns])
    first, second, excess, score, family = map(np.concatenate, zip(*kept, strict=True))
    return first, second, excess, decoys.tail(histogram, score, family)


def _shift_tile(variables: JointVariables, seed: int, task: tuple[Tile, NDArray]) -> ShiftedTile:
    tile, family = task
    left, right = (variables.take(span) for span in tile)
    terms, null = terms_and_null(left, right, draw_shifts(left.lengths, seed))
    i, j = np.nonzero(tile[0][:, None] < tile[1])
    scores = decoys.scores(left, right, terms, null)[:, i, j]
    terms -= null.mean(axis=0)
    return ShiftedTile(
        tile,
        first=tile[0][i],
        second=tile[1][j],
        family=family[i, j],
        excess=summed(terms, left, right)[i, j],
        score=scores[0].copy(),
        histogram=decoys.tally(scores[1:], family[i, j], FAMILIES),
        excess_of_terms=terms.astype(np.float32),
    )


def selected_excess(angles: Angles, settings: BinSettings, runs: Sequence[Turns]) -> Matrix:
    """Residues × residues: the `weight` that `information` would give for these runs."""
    binned, residues = BinnedResidues.of(angles, settings, runs), angles.protein.residues
    *ends, excess, p = against_shifts(binned.variables, residues, binned.residues, settings.seed)
    first, second = binned.residues[np.array(ends)]
    sizes = family_sizes(residues, np.bincount(binned.residues, minlength=len(residues)))
    passes = q_by_family(p, families(residues, first, second), sizes) <= FALSE_DISCOVERY_RATE
    weights = np.zeros((len(residues),) * 2)
    weights[first, second] = weights[second, first] = np.maximum(0, excess) * passes
    return weights
