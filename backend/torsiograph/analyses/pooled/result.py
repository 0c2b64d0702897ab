"""The pairs or the segments of several results, side by side."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace

from torsiograph.analyses.information import methods as information
from torsiograph.analyses.information.regression import Regression
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.information.schema import FUNNEL, PAIRS, REGRESSION_TABLES
from torsiograph.analyses.result import Result
from torsiograph.analyses.segments import methods as segments
from torsiograph.analyses.segments.result import BY_STRUCTURE, SEGMENTS
from torsiograph.model.schema import TableSchema
from torsiograph.model.summary import Summary
from torsiograph.presenting.checks import Check, cells_check
from torsiograph.presenting.presentable import deferred

_FROM = {"result": "the result that the row came from"}


class PooledSummary(Summary, kw_only=True, frozen=True):
    regression: Regression | None = None


class Pooled(Result[PooledSummary]):
    """The pairs or the segments of several results, from `pool`.

    The column `result` says where a row came from. `protein` is only the first result's.

    Examples
    --------
    >>> each = [tg.read_angles(name, select="A:48-54") for name in ("oxidized", "reduced")]
    >>> list(tg.pool(*map(tg.segments, each)).tables)
    ['structures', 'segments']
    """

    kind = "pooled"
    title = "Pooled results"
    question = "Several results are taken as one sample, to see what holds across them."
    summary_type = PooledSummary
    schema: ClassVar = {
        "pairs": TableSchema("the pairs that are selected or paper_selected", _FROM | PAIRS),
        "funnel": TableSchema("each result's funnel", _FROM | FUNNEL),
        **REGRESSION_TABLES,
        "segments": TableSchema("the segments of all results", _FROM | SEGMENTS),
        "structures": BY_STRUCTURE,
    }
    figures = deferred("torsiograph.analyses.pooled.figures:figures")

    def checks(self) -> Iterable[Check]:
        table = self.tables["pairs" if "pairs" in self.tables else "segments"]
        yield cells_check(table, "pooled rows")

    def method(self, meta: Summary) -> str:
        of_pairs = meta.settings["pooled"] == Information.kind
        describe = information.method if of_pairs else segments.method
        each = (replace(meta, settings=origin.settings) for origin in meta.origins)
        own = dict.fromkeys(describe(self, own) for own in list(each) or [meta])
        pooling = (
            "The selected pairs of all results were pooled, and the full information was fitted "
            f"to its expansions with five-fold cross-validation (seed {meta.settings['seed']})."
            if of_pairs
            else "The segments of all results were pooled, and averaged in each class."
        )
        return "\n\n".join([*own, pooling])
