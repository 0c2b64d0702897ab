"""What is computed of a network only for its figures, or when the user asks for its details."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network import physical, reproducibility
from torsiograph.analyses.network.estimators import MatrixKind
from torsiograph.analyses.network.result import Network
from torsiograph.features.hydrogen_bonds import hydrogen_bond_table
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.linalg.thumbnails import shrunk_bands
from torsiograph.numerics.statistics.circular import covariance_bands
from torsiograph.runtime import paging

# Reproducibility and convergence invert up to 18 more matrices, which beyond this takes minutes.
MOST_DIHEDRALS = 5000
# The covariance is computed again for its picture, so a long run is thinned to this many angles.
_MOST_ANGLES = 1 << 24


def is_repeatable(network: Network) -> bool:
    shortest = min(map(len, reproducibility.independent_runs(network)))
    return shortest >= reproducibility.FEWEST_FRAMES and len(network.labels) <= MOST_DIHEDRALS


class Details:
    """Each table is taken from the network's if it is stored there, or else computed once."""

    def __init__(self, network: Network) -> None:
        self.network, self._computed = network, dict[str, Table]()
        self._runs = reproducibility.IndependentRuns(network)
        self._locks: dict[str, Lock] = defaultdict(Lock)

    def prepare(self) -> None:
        """Compute the slow tables. Another thread may, while the first figures are drawn."""
        if self.network.features == "dihedrals" and is_repeatable(self.network):
            _ = self.jaccard, self.convergence

    def kept(self) -> Network:
        """The network with every table stored. Those on single residues join `residues`."""
        network = self.network
        tables = {**network.tables, "kinds": self.kinds}
        if network.protein.structure is not None:
            tables["residues"] = {**tables["residues"], **self.structure}
            tables |= {"hydrogen_bonds": self.hydrogen_bonds, "contacts": self.contacts}
        if is_repeatable(network):
            tables |= {"reproducibility": self.jaccard, "convergence": self.convergence}
        return replace(network, tables=tables)

    @property
    def kinds(self) -> Table:
        return self._table("kinds", lambda: physical.kind_table(self.network))

    @cached_property
    def structure(self) -> Table:
        residues = self.network.tables["residues"]
        return residues if "rmsf" in residues else physical.residue_columns(self.network.protein)

    @property
    def hydrogen_bonds(self) -> Table:
        protein, runs = self.network.protein, self.network.meta.replicates
        return self._table("hydrogen_bonds", lambda: hydrogen_bond_table(protein, runs))

    @property
    def contacts(self) -> Table:
        def table() -> Table:
            strand = self.structure["strand"]
            return physical.contact_table(self.network, self.hydrogen_bonds, strand)

        return self._table("contacts", table)

    @property
    def jaccard(self) -> Table:
        return self._table("reproducibility", self._runs.jaccard_table)

    @property
    def convergence(self) -> Table:
        return self._table("convergence", self._runs.convergence_table)

    def run_blocks(self, kind: MatrixKind) -> list[NDArray]:
        """One block of this matrix in each of two independent runs."""
        return self._runs.shown_blocks(kind)

    def covariance_image(self, order: Indices) -> tuple[NDArray, int]:
        """The mean of the runs' `shrunk` covariances, and the stride of the frames behind it."""
        series = self.network.angles.series
        stride = int(1 + series.frames * len(order) // _MOST_ANGLES)
        runs = (paging.fetch(run[:: min(stride, max(1, len(run) // 100))]) for run in series.runs)
        bands = (covariance_bands(run.take(order, axis=1), series.folded[order]) for run in runs)
        return np.mean([shrunk_bands(band, len(order)) for band in bands], axis=0), stride

    def _table(self, name: str, compute: Callable[[], Table]) -> Table:
        if name in self.network.tables:
            return self.network.tables[name]
        with self._locks[name]:
            if name not in self._computed:
                self._computed[name] = compute()
            return self._computed[name]
