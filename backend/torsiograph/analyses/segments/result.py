"""How well short-range approximations describe runs of backbone torsions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from torsiograph.analyses.angles.result import FromAngles
from torsiograph.analyses.information.schema import nats
from torsiograph.model.schema import Columns, TableSchema
from torsiograph.model.summary import SeriesSummary
from torsiograph.presenting.checks import Check, cells_check
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd

STRUCTURES = ("helix", "strand", "loop", "unknown")


_DIVERGENCES: Columns = {
    "structure": "helix, strand, loop, or unknown without coordinates",
    "kl[1-4]": nats("the KL divergence of the joint distribution from that order's approximation"),
    "kl[1-4]_excess": nats("the same, less what shifts in time leave"),
}
SEGMENTS: Columns = {
    "*_residue": "the residue of the torsion at that end",
    "*_kind": "the kind of the torsion at that end",
    **_DIVERGENCES,
    "undersampled": "whether its histogram has under 5 frames a cell",
}
BY_STRUCTURE = TableSchema("the means in each class", {**_DIVERGENCES, "segments": "their number"})
_TORSIONS: Columns = {
    "residue": "the torsion's residue",
    "kind": "phi or psi",
    "structure": "its residue's commonest class",
    "block_kl": nats("the largest KL divergence between its histograms in thirds of the frames"),
    "converged": "whether that is within the limit",
}


class Segments(FromAngles[SeriesSummary]):
    """How well short-range approximations describe the backbone, in nats, from `segments`.

    Examples
    --------
    >>> list(tg.segments(tg.read_angles("oxidized", select="A:48-54")).tables)
    ['segments', 'structures', 'torsions']
    """

    kind = "segments"
    title = "Correlations within segments"
    question = (
        "Is the shape of a stretch of backbone set by links between neighbouring bonds alone? Each "
        "order allows for one more neighbour, and a divergence of zero means that it suffices."
    )
    summary_type = SeriesSummary
    schema: ClassVar = {
        "segments": TableSchema("each run of 8 backbone torsions", SEGMENTS),
        "structures": BY_STRUCTURE,
        "torsions": TableSchema("each backbone torsion", _TORSIONS),
    }
    figures = deferred("torsiograph.analyses.segments.figures:figures")
    method = deferred("torsiograph.analyses.segments.methods:method")

    @property
    def segments(self) -> "pd.DataFrame":
        """One row for each segment, with the columns of segments.csv."""
        return self.table("segments")

    def checks(self) -> Iterable[Check]:
        yield cells_check(self.tables["segments"], "segments")
