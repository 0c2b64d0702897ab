"""Mutual information between residues, with what sampling alone explains taken out."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import FromAngles
from torsiograph.analyses.information.regression import Regression
from torsiograph.analyses.information.schema import INFORMATION_TABLES
from torsiograph.analyses.information.settings import BinSettings
from torsiograph.analyses.labels.schema import GROUP_COUPLINGS
from torsiograph.model.edges import EdgeFilter, edge_ends
from torsiograph.model.summary import SeriesSummary
from torsiograph.model.tables import Table, row_count, take_rows, to_frame
from torsiograph.presenting.checks import Check, share_check
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd


# In place of kinds of edges, an information result can draw its strongest triples.
TRIPLES = "triples"
# The paper's limit on mi_diff.
CONVERGED = 0.5


class InformationSummary(SeriesSummary, kw_only=True, frozen=True):
    funnel: dict[str, int]
    regression: Regression
    null: dict[str, int | float]


class Information(FromAngles[InformationSummary]):
    """Mutual information between residues, in nats, from `information`.

    A `weight` is the excess of `mi2` over its mean under shifts in time.

    Examples
    --------
    >>> found = tg.information(tg.read_angles("oxidized", select="A:10-19"))
    >>> found.table("entropy")["method"].tolist()
    ['first order', 'second order', 'third order', 'spanning tree']
    """

    kind = "information"
    title = "Mutual information"
    summary_type = InformationSummary
    schema = INFORMATION_TABLES | GROUP_COUPLINGS
    _sum_by_group = deferred("torsiograph.analyses.labels.group_sums:couplings")
    answer = deferred("torsiograph.analyses.information.answer:answer")
    figures = deferred("torsiograph.analyses.information.figures:figures")
    scene = deferred("torsiograph.analyses.information.scene:draw")
    method = deferred("torsiograph.analyses.information.methods:method")

    @property
    def binning(self) -> BinSettings:
        """How the angles were binned and shifted."""
        return msgspec.convert(self.meta.settings, BinSettings)

    @property
    def pairs(self) -> "pd.DataFrame":
        """Every pair of residues, with the columns of pairs.csv."""
        return self.table("pairs")

    @property
    def triples(self) -> "pd.DataFrame":
        """The strongest triples of dihedrals, each redundant or synergistic."""
        return self.table("triples")

    @property
    def matrix(self) -> NDArray[np.float32]:
        """Dihedrals × dihedrals: the plain mutual information."""
        return self.arrays["matrix"]

    @property
    def weights(self) -> NDArray[np.float32]:
        """Dihedrals × dihedrals: the excess within the selected pairs of residues, or else zero."""
        return self.arrays["weights"]

    def residue_weights(self, replicate: int | None = None) -> NDArray[np.float64]:
        """The weight of each selected pair of residues, and zero for the others.

        Parameters
        ----------
        replicate : int, optional
            Measure the same pairs again in this replicate alone, counting from 0.

        Returns
        -------
        (residues, residues) array
            In nats.
        """
        if replicate is not None:
            from torsiograph.analyses.information.binned import BinnedResidues

            run = self.angles.replicates[replicate]
            binned = BinnedResidues.of(self.angles, self.binning, [run])
            excess = binned.excess(*self.protein.residues.ends(self.tables["residue_edges"]))
            return self._square(np.maximum(0, excess))
        return self._square(self.tables["residue_edges"]["weight"])

    def edges(
        self,
        *,
        top: int | None = None,
        percentile: float | None = None,
        kinds: str | None = None,
        source: str | None = None,
        separation: int = 0,
    ) -> "pd.DataFrame":
        """The selected pairs of residues, strongest first.

        With `kinds`, the pairs of dihedrals within them; with ``kinds="triples"``, the significant
        triples.

        Parameters
        ----------
        top, percentile, kinds, source, separation : optional
            As in `Network.edges`.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> found = tg.information(tg.read_angles("oxidized", select="A:10-19"))
        >>> list(found.edges(top=3, kinds="backbone"))
        ['residue_a', 'kind_a', 'residue_b', 'kind_b', 'weight', 'mi']
        """
        return to_frame(self.choose(EdgeFilter(top, percentile, kinds, source, separation)))

    def choose(self, wanted: EdgeFilter) -> Table:
        """What `edges` lists, as arrays.

        Parameters
        ----------
        wanted : EdgeFilter

        Returns
        -------
        dict of str to array
        """
        protein = self.protein
        if wanted.kinds == TRIPLES:
            table = take_rows(self.tables[TRIPLES], self.tables[TRIPLES]["significant"])
            rows = replace(wanted, kinds=None).rows(protein, table, row_count(table))
            return take_rows(table, rows)
        if wanted.kinds is None:
            return self.exported("residue_edges", wanted)
        first, second = wanted.pairs(protein, self.weights)
        edges = {
            **edge_ends(protein, first, second),
            "weight": self.weights[first, second],
            "mi": self.matrix[first, second],
        }
        return take_rows(edges, edges["weight"] > 0)

    def exported(self, name: str | None, wanted: EdgeFilter) -> Table:
        if name is None and wanted.kinds:
            return self.choose(wanted)
        return super().exported(name, wanted)

    def edge_sets(self) -> dict[str, str]:
        return {TRIPLES: TRIPLES}

    def checks(self) -> Iterable[Check]:
        selected = self.tables["residue_edges"]
        for good, words in (
            (selected["mi_diff"] < CONVERGED, "are steady between thirds of the frames"),
            (~selected["undersampled"], "have enough frames for their full mutual information"),
        ):
            if len(good):
                yield share_check(good, f"of the {len(good):,} selected pairs {words}.")

    def _square(self, weights: NDArray) -> NDArray[np.float64]:
        first, second = self.protein.residues.ends(self.tables["residue_edges"])
        matrix = np.zeros((len(self.protein.residues),) * 2)
        matrix[first, second] = matrix[second, first] = weights
        return matrix
