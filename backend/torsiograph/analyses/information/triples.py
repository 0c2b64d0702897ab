"""The strongest triple terms: two dihedrals of one residue, and a third of any residue."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.information import decoys
from torsiograph.numerics.information.expansion import Expansion
from torsiograph.numerics.information.shifts import (
    beside_shifts,
    draw_shifts,
    null_inflation,
)
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_values
from torsiograph.runtime import parallel, progress

# Fewer leave the threads waiting for Python. More count many thirds against pairs not their own.
_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class Candidates:
    """`rows` is triples × 3, in the order of the binned rows."""

    rows: Indices
    terms: NDArray[np.float64]

    @classmethod
    def none(cls) -> "Candidates":
        return cls(np.empty((0, 3), np.intp), np.empty(0))


def candidates(tile: Expansion, left_rows: Indices, right_rows: Indices, count: int) -> Candidates:
    """The largest terms of a tile, each triple once."""
    sides = [(tile.left, tile.left_triples, left_rows, right_rows)]
    if tile.left is not tile.right:
        sides.append((tile.right, tile.right_triples, right_rows, left_rows))
    found = []
    for paired, terms, own_rows, other_rows in sides:
        first, second = paired.inner_pairs
        # Within a residue the third dihedral must come last.
        group_start = own_rows[paired.starts[paired.owners[first]]]
        repeated = (group_start[:, None] <= other_rows) & (other_rows <= own_rows[second, None])
        places = np.flatnonzero(~repeated)
        places = places[_near_the_ends(terms.ravel()[places], count)]
        pair, third = np.divmod(places, len(other_rows))
        rows = np.column_stack([own_rows[first[pair]], own_rows[second[pair]], other_rows[third]])
        found.append(Candidates(rows, terms[pair, third]))
    return strongest(found, count)


def strongest(parts: Sequence[Candidates], count: int) -> Candidates:
    """Half from each end, since redundancy along the chain would crowd out all synergy."""
    terms = np.concatenate([part.terms for part in parts])
    kept = _near_the_ends(terms, count)
    if len(kept) > count:
        kept = kept[np.argsort(terms[kept], kind="stable")]
        kept = np.concatenate([kept[: count // 2], kept[-(count // 2) :]])
    return Candidates(np.concatenate([part.rows for part in parts])[kept], terms[kept])


def _near_the_ends(terms: NDArray[np.float64], count: int) -> Indices:
    """The places of all that `strongest` could keep, which is quicker to find than their order."""
    if len(terms) <= count:
        return np.arange(len(terms))
    low, high = (np.partition(terms, place)[place] for place in (count // 2 - 1, -(count // 2)))
    return np.flatnonzero((terms <= low) | (terms >= high))


def triple_table(
    protein: Protein, binned: BinnedResidues, found: Candidates, histogram: NDArray, seed: int
) -> Table:
    """The candidates against shifts of their third dihedral, the significant ones first.

    The `histogram` of the pairs' decoys gives the tail, since the candidates' own are too few.
    """
    variables, thirds = binned.variables, found.rows[:, 2]
    ranked = np.argsort(thirds, kind="stable")
    batches = [ranked[start : start + _AT_ONCE] for start in range(0, len(ranked), _AT_ONCE)]
    tasks, shifts = (found.rows[batch] for batch in batches), draw_shifts(variables.lengths, seed)
    answers = parallel.anywhere(_test, tasks, variables, shifts)
    tested = np.empty((3, len(thirds)))
    tracked = progress.track(answers, "Triples", len(batches))
    for answer, batch in zip(tracked, batches, strict=True):
        tested[:, batch] = answer
    null, dependence, distance = tested
    excess = found.terms - null
    p = decoys.extended_tail(histogram.sum(axis=0), np.minimum(dependence, distance))
    significant = q_values(p, tests=_count(variables)) <= FALSE_DISCOVERY_RATE
    table = {}
    # The third comes first, so that a and b are the residues that the triple joins.
    for end, dihedrals in zip("abc", binned.dihedrals[found.rows].T[[2, 0, 1]], strict=True):
        table[f"residue_{end}"] = protein.residues.ids[protein.nodes.residue[dihedrals]]
        table[f"kind_{end}"] = protein.nodes.kind_names[dihedrals]
    table |= {
        "term": found.terms,
        "excess": excess,
        "weight": np.abs(excess),
        "type": np.where(excess > 0, "redundant", "synergistic"),
        "significant": significant,
    }
    return take_rows(table, np.lexsort((-np.abs(excess), ~significant)))


def _test(variables: JointVariables, shifts: Indices, rows: Indices) -> NDArray[np.float64]:
    """For each triple: its term's mean under shifts, the score of the third dihedral's dependence
    on the other two, and how many standard errors the term lies from that mean."""
    thirds, own = np.unique(rows[:, 2], return_inverse=True)
    moved = beside_shifts(variables.regrouped(thirds[:, None]), shifts)
    shifted = Expansion.of(moved, variables.regrouped(rows[:, :2]))
    terms, joint = (
        values.reshape(len(thirds), -1, len(rows))[own, :, np.arange(len(rows))].T
        for values in (shifted.right_triples.T, shifted.mi3)
    )
    if variables.inflation is not None:
        degrees = (variables.bins**2 - 1) * (variables.bins - 1)
        factors = np.ones(joint.shape)
        factors[1:] = null_inflation(variables, joint[1:].mean(axis=0) / degrees)
        terms = terms * factors
        joint = joint * factors
    null = terms[1:].mean(axis=0)
    dependence = decoys.standardized(joint[0], joint[1:])[0]
    distance = np.abs(terms[0] - null) / np.sqrt(terms[1:].var(axis=0, ddof=1) + 1e-24)
    return np.array([null, dependence, distance])


def _count(variables: JointVariables) -> int:
    """How many triples lie within one residue or two."""
    sizes, rows = variables.sizes.tolist(), int(variables.sizes.sum())
    return sum(math.comb(size, 3) + math.comb(size, 2) * (rows - size) for size in sizes)
