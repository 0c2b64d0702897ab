"""How far replicates agree on their strongest edges."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.nodes import Nodes
from torsiograph.numerics.linalg.ranking import pair_count, share_above
from torsiograph.runtime.paging import Paged

HEADLINE_BLOCKS = ("psi-psi", "chi1-chi1")
HEADLINE_PERCENTILE = 97


class _Block:
    """The edges between two kinds of dihedral, of which the `counts` strongest are wanted."""

    def __init__(self, dihedrals: Nodes, name: str, percentiles: Sequence[float]) -> None:
        first, second = name.split("-")
        self.rows, self.columns = dihedrals.of_kind(first), dihedrals.of_kind(second)
        self.pairs = pair_count(self.rows, self.columns)
        self.distinct = np.tri(len(self.rows), k=-1, dtype=bool) if first == second else ...
        self.counts = [share_above(percentile, self.pairs) for percentile in percentiles]

    def strongest(self, block: NDArray) -> list[NDArray[np.int32]]:
        sizes = np.abs(block[self.distinct]).ravel()
        most = max(self.counts)
        places = np.argpartition(sizes, -most)[-most:].astype(np.int32)
        # Zeros tie in the same order in every replicate, which is no agreement.
        places = places[sizes[places] > 0]
        places = places[np.argsort(-sizes[places])]
        return [places[:count] for count in self.counts]


class Agreement:
    """Takes the matrices of one replicate after another, and keeps only their strongest edges."""

    ALWAYS = ("covariance", "correlation", "inverse")

    def __init__(
        self,
        dihedrals: Nodes,
        blocks: Sequence[str] = HEADLINE_BLOCKS,
        percentiles: Sequence[float] = (HEADLINE_PERCENTILE,),
    ) -> None:
        every = {name: _Block(dihedrals, name, percentiles) for name in blocks}
        self._blocks = {name: block for name, block in every.items() if block.pairs}
        self._strongest: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))

    def add(self, kind: str, matrix: NDArray) -> None:
        """A covariance counts as a correlation too."""
        for name, block in self._blocks.items():
            values = Paged(matrix)[np.ix_(block.rows, block.columns)].astype(np.float32)
            self._strongest[kind][name].append(block.strongest(values))
            if kind == "covariance":
                scale = (matrix.diagonal() ** -0.5).astype(np.float32)
                values *= scale[block.rows, None]
                values *= scale[block.columns]
                self._strongest["correlation"][name].append(block.strongest(values))

    def jaccard(self, level: int = 0) -> dict[str, dict[str, float]]:
        """For each matrix and block, the mean over pairs of replicates at the `level`-th
        percentile given."""
        return {
            kind: {name: mean_jaccard([run[level] for run in runs]) for name, runs in found.items()}
            for kind, found in self._strongest.items()
        }


def mean_jaccard(sets: Sequence[NDArray]) -> float:
    union, places = np.unique(np.concatenate(sets), return_inverse=True)
    sizes = np.array([len(each) for each in sets])
    members = np.zeros((len(sets), len(union)), np.float32)
    members[np.repeat(np.arange(len(sets)), sizes), places] = 1
    shared = members @ members.T
    indices = shared / np.maximum(1, sizes + sizes[:, None] - shared)
    return round(float(indices[np.tri(len(sets), k=-1, dtype=bool)].mean()), 4)
