"""The figure of a binning analysis."""

from torsiograph.analyses.binning.result import Binning
from torsiograph.messages import counted
from torsiograph.model.tables import row_count, take_rows
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet

_PANELS = {
    "variation": "Coefficient of variation",
    "relative_error": "Relative error",
    "correlation": "Correlation with the reference",
}


def figures(result: Binning) -> Gallery:
    return {"binning": strategies}


@OnSheet
def strategies(result: Binning, sheet: Sheet) -> None:
    """The mutual information of adjoining backbone torsions under both kinds of bins: how it varies
    over 20 random starts, and how it compares with that in 180 equal-width bins."""
    table = result.tables["binning"]
    panels = sheet.panels((8, 3.2), 1, 3)
    for axes, (column, label) in zip(panels, _PANELS.items(), strict=True):
        for strategy, marker in ("equal-sample", "o"), ("equal-width", "s"):
            curve = take_rows(table, table["binning"] == strategy)
            axes.plot(curve["bins"], curve[column], marker=marker, ms=2.5, lw=1, label=strategy)
        if len(thin := table["bins"][table["undersampled"]]):
            axes.axvspan(thin.min() - 0.5, thin.max() + 0.5, color="0.93", label="undersampled")
        axes.set(xlabel="Bins", ylabel=label)
    pairs = row_count(result.tables["reference"])
    sheet.title(f"{counted(pairs, 'pair')} of torsions; {result.meta.frames:,} frames")
    sheet.legend(panels[0].get_legend_handles_labels()[0])
