"""What the choice of bins does to mutual information."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from torsiograph.analyses.angles.result import FromAngles
from torsiograph.analyses.information.schema import nats
from torsiograph.model.schema import NODE_PAIR, Columns, TableSchema
from torsiograph.model.summary import SeriesSummary, Summary
from torsiograph.presenting.checks import Check, cells_check
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import cite
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd


_CURVES: Columns = {
    "binning": "equal-sample or equal-width",
    "bins": "their number",
    "mi": nats("the mean over pairs of torsions and over starts"),
    "variation": "its coefficient of variation over 20 random starts",
    "relative_error": "its distance from the reference, relative to that",
    "correlation": "its correlation with the reference, over pairs",
    "undersampled": "whether a histogram has under 5 frames a cell",
}
_REFERENCE: Columns = {
    **NODE_PAIR,
    "mi": nats("in 180 equal-width bins"),
    "mi_permuted": nats("the same with the frames in random order"),
}


class Binning(FromAngles[SeriesSummary]):
    """Mutual information against the number and kind of bins, from `binning`.

    Examples
    --------
    >>> list(tg.binning(tg.read_angles("oxidized", select="A:10-12")).tables)
    ['binning', 'reference']
    """

    kind = "binning"
    title = "Choice of bins"
    question = (
        "To measure what two angles tell of each other, each is first cut into bins. How much does "
        "the answer depend on how they are cut?"
    )
    summary_type = SeriesSummary
    schema: ClassVar = {
        "binning": TableSchema("each way of binning", _CURVES),
        "reference": TableSchema("each pair of adjoining torsions", _REFERENCE),
    }
    figures = deferred("torsiograph.analyses.binning.figures:figures")

    @property
    def curves(self) -> "pd.DataFrame":
        """One row for each strategy and number of bins, with the columns of binning.csv."""
        return self.table("binning")

    def checks(self) -> Iterable[Check]:
        yield cells_check(self.tables["binning"], "choices of bins")

    def method(self, meta: Summary) -> str:
        return (
            "The mutual information of adjoining backbone dihedrals was estimated in bins of equal "
            "width and of equal population, from 20 random starting points (seed "
            f"{meta.settings['seed']}), and compared with that in 180 bins of equal width "
            f"{cite(references.INFORMATION_PAPER)}."
        )
