"""Entropy of each residue and of the protein, in nats, for densities over radians."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.information.counting import cell_counts, information
from torsiograph.numerics.information.expansion import Expansion
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.runtime import parallel, progress
from torsiograph.runtime.paging import Paged

METHODS = ("entropy1", "entropy2", "entropy3", "entropy_tree", "entropy")
# Fewer residues leave the threads waiting for Python. With more, most pairs counted are not needed.
_AT_ONCE = 6


def residue_entropies(binned: BinnedResidues) -> dict[str, NDArray[np.float64]]:
    """For each variable: to first, second and third order, by spanning tree, and in full."""
    count = len(binned.variables)
    groups = np.array_split(np.arange(count), -(-count // _AT_ONCE))
    answers = parallel.anywhere(_of_residues, groups, binned.variables, binned.widths)
    values = np.hstack(list(progress.track(answers, "Entropy", len(groups))))
    return dict(zip(METHODS, values, strict=True))


def protein_entropy(residues: Table, pairs: Table, matrix: NDArray, weights: NDArray) -> Table:
    """`corrected` counts, between residues, only the excess of the selected pairs."""
    first, second, third = (residues[name].sum() for name in METHODS[:3])
    plain = second - pairs["mi2"].sum(), third - pairs["mi3"].sum(), first - spanning_tree(matrix)
    corrected = (
        second - pairs["weight"].sum(),
        third - pairs["mi3_excess"][pairs["selected"]].sum(),
        first - spanning_tree(weights),
    )
    return {
        "method": np.array(["first order", "second order", "third order", "spanning tree"]),
        "entropy": np.array([first, *plain]),
        "corrected": np.array([first, *corrected]),
    }


def spanning_tree(weights: NDArray) -> float:
    """The weight of the heaviest spanning tree, by Prim's method, which reads each row once."""
    best = np.zeros(len(weights))
    outside = np.ones(len(weights), bool)
    total, paged = 0.0, Paged(weights)
    for _ in range(len(weights)):
        node = int(np.where(outside, best, -1).argmax())
        total += best[node]
        outside[node] = False
        np.maximum(best, paged[node], out=best)
    return total


def _of_residues(
    variables: JointVariables, widths: NDArray[np.float64], chosen: Indices
) -> NDArray[np.float64]:
    """Methods × the `chosen` variables."""
    group = variables.take(chosen)
    shares = cell_counts(group, range(group.frames)) / group.frames
    own_widths = np.where(shares > 0, widths[variables.members(chosen)], 1)
    log_volume = np.add.reduceat((shares * np.log(own_widths)).sum(axis=1), group.starts)
    inner, (i, j), owners = Expansion.of(group, group), group.inner_pairs, group.owners
    later = (j[:, None] < np.arange(len(owners))) & (owners[j, None] == owners)
    # What a variable shares with itself is its entropy.
    first = np.add.reduceat(inner.pair_terms.diagonal(), group.starts) + log_volume
    second = first - np.bincount(owners[j], inner.pair_terms[i, j], len(group))
    third = second + np.bincount(owners[j], inner.left_triples.sum(axis=1, where=later), len(group))
    trees = [spanning_tree(inner.pair_terms[a:b, a:b]) for a, b in pairwise(group.edges)]
    full = information(group, group).diagonal() + log_volume
    return np.array([first, second, third, first - trees, full])
