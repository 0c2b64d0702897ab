"""Which two dihedrals carry the coupling of two side chains, and in which wells."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.network.schema import CARRIERS
from torsiograph.features.templates import has_rotamers
from torsiograph.features.wells import BINS, Wells
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics import innovations
from torsiograph.numerics.statistics.circular import distribution
from torsiograph.numerics.statistics.direct_couplings import VARIANCE_FLOOR
from torsiograph.numerics.statistics.innovations import Waves
from torsiograph.numerics.turns import STEPS, full_circle

# Of a large system, stretches of frames that hold about so many values are looked at.
_MOST_VALUES, _STRETCH = 1 << 26, 256


def carriers(
    angles: Angles,
    waves: Waves,
    runs: Sequence[NDArray],
    spans: Sequence[int],
    first: Indices,
    second: Indices,
) -> Table:
    """For pairs of residues, from the `runs` of innovations in these `waves`.

    The dihedrals are those whose innovations correlate most, at any of the `spans`. The wells are
    those that they are in, or have just reached, in the frames that give most of that correlation.
    """
    nodes, step = angles.protein.nodes, 1 + angles.meta.frames * len(waves.node) // _MOST_VALUES
    moves, turns = (
        np.concatenate(
            [each for run in own for each in innovations.stretches(run, _STRETCH)][::step]
        )
        for own in (runs, angles.replicates)
    )
    moves /= np.sqrt(moves.var(axis=0) + VARIANCE_FLOOR)
    by_span = [np.ascontiguousarray(innovations.summed(moves, span).T) for span in spans]
    shares = distribution(turns, angles.folded, BINS).histogram / len(turns)
    wells = Wells.of(shares[None], np.where(angles.folded, 180, 360), has_rotamers(angles.protein))
    owners = np.where(nodes.is_backbone, -1, nodes.residue)[waves.node]

    bins = full_circle(turns, angles.folded).view(np.uint16).T

    @cache
    def well_of(node: int) -> Indices:
        return wells.of_bin[node][bins[node] * np.uint32(BINS) // STEPS].astype(np.int32)

    rows = []
    for pair in zip(first, second, strict=True):
        sides = [np.flatnonzero(owners == owner).reshape(-1, 2) for owner in pair]
        place, a, b = _clearest(by_span, *sides)
        moves_a, moves_b = by_span[place][a], by_span[place][b]
        given = (moves_a @ moves_b.T @ moves_b * moves_a).sum(axis=0)
        node_a, node_b = waves.node[[a[0], b[0]]]
        in_a, in_b = well_of(node_a), well_of(node_b)
        last = innovations.last_frames(len(given), spans[place])
        well_a, well_b = _giving_most(in_a[last], in_b[last], given)
        there_a, there_b = in_a == well_a, in_b == well_b
        shared = np.mean(there_a & there_b), there_a.mean() * there_b.mean()
        rows.append((node_a, well_a, node_b, well_b, *shared))
    found = np.array(rows).reshape(-1, len(CARRIERS)).T
    node_a, well_a, node_b, well_b = found[:4].astype(np.intp)
    kinds, names = nodes.kind_names, wells.name
    columns = kinds[node_a], names[well_a], kinds[node_b], names[well_b], *found[4:].round(3)
    ids = angles.protein.residues.ids
    ends = {"residue_a": ids[first], "residue_b": ids[second]}
    return ends | dict(zip(CARRIERS, columns, strict=True))


def _giving_most(these: Indices, those: Indices, given: NDArray) -> tuple[int, int]:
    """The pair of wells over whose frames `given` has the largest sum. -1 is no well."""
    known = np.minimum(these, those) >= 0
    these, those = these[known], those[known]
    least, width = (these.min(), those.min()), np.ptp(those) + 1
    sums = np.bincount((these - least[0]) * width + those - least[1], given[known])
    a, b = divmod(int(sums.argmax()), width)
    return least[0] + a, least[1] + b


def _clearest(
    by_span: Sequence[NDArray], these: Indices, those: Indices
) -> tuple[int, Indices, Indices]:
    """The place of the span, and the two features of a dihedral on each side."""
    scores = []
    for series in by_span:
        products = series[these.ravel()] @ series[those.ravel()].T
        squares = np.square(products).reshape(len(these), 2, len(those), 2).sum(axis=(1, 3))
        scores.append(squares / max(1, series.shape[1]))
    place, a, b = np.unravel_index(np.argmax(scores), np.shape(scores))
    return int(place), these[a], those[b]
