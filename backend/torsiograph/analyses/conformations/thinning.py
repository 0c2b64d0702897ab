"""The frames and dihedrals on which conformations are sought: as many, however long the runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from torsiograph.analyses.angles.result import Angles
from torsiograph.model.series import Series, frames_at, pooled_lengths
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.clustering.sides import FEWEST_RESIDUES, Sample, on_circle
from torsiograph.numerics.statistics.circular import distribution

LEAST_POPULATION = 0.02
FEWEST_IN_EACH = 8
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True, eq=False)
class Thinned:
    """A `sample`, with the `places` of its frames among all, and its `nodes` in the protein."""

    sample: Sample
    places: Indices
    nodes: Indices

    @classmethod
    def of(cls, angles: Angles, frames: int, backbone: int, side_chain: int) -> "Thinned":
        """At most so many frames, and so many of the most mobile dihedrals of each part."""
        series = angles.series
        protein = angles.protein
        places = spread_over(series.frames, frames)
        turns = frames_at(series, places)
        is_backbone = protein.nodes.is_backbone
        parts = [np.flatnonzero(is_backbone), np.flatnonzero(~is_backbone)]
        if len(parts[0]) > backbone or len(parts[1]) > side_chain:
            order = np.argsort(np.abs(distribution(turns, series.folded).resultant), kind="stable")
            parts = [order[is_backbone[order]][:backbone], order[~is_backbone[order]][:side_chain]]
        nodes = np.sort(np.concatenate(parts))
        sample = Sample(
            on_circle(turns.take(nodes, axis=1), series.folded[nodes]),
            groups_at(series, places),
            protein.nodes.residue[nodes],
            is_backbone[nodes],
            searched=series.size,
            fewest_frames=max(FEWEST_IN_EACH, math.ceil(LEAST_POPULATION * len(places))),
            fewest_residues=min(FEWEST_RESIDUES, math.ceil(len(protein.residues) / 10)),
        )
        return cls(sample, places, nodes)


def spread_over(total: int, most: int) -> Indices:
    """One frame from each of `most` equal stretches, at offsets that follow no period."""
    if total <= most:
        return np.arange(total)
    bounds = np.arange(most + 1) * total // most
    offsets = np.arange(most) * _GOLDEN_RATIO % 1
    return bounds[:-1] + (offsets * np.diff(bounds)).astype(np.intp)


def runs_at(lengths: Sequence[int], places: Indices) -> Indices:
    """The run of each place among all frames."""
    return np.searchsorted(np.cumsum(lengths), places, "right")


def groups_at(series: Series, places: Indices) -> Indices:
    """The group of runs that is taken as independent. Many runs may be the pieces of a few."""
    return runs_at(pooled_lengths(series.lengths), places)
