"""One figure of several networks."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from torsiograph.analyses.contrast.panels import Panel, panels_of
from torsiograph.analyses.network.figures import contact_map
from torsiograph.analyses.network.result import Network
from torsiograph.model.edges import DISTANT
from torsiograph.presenting import palette
from torsiograph.presenting.gallery import shown_in_notebooks, style
from torsiograph.presenting.residue_axes import ShownResidues

_MAP_SIDE, _MOST_ACROSS = 3.4, 4
_FAILS, _SOME, _MOST = "#777777", "#F2B48A", palette.SIDE_CHAIN


def contrast(*networks: Network, names: Sequence[str] | None = None) -> Figure:
    """Set networks of one protein side by side over its contact map, as in [1]_.

    Parameters
    ----------
    *networks : Network
        Up to eight, of the same residues. The plain correlation of the first one's dihedrals is
        added, unless it is among them.
    names : sequence of str, optional
        To tell apart networks of one kind.

    Returns
    -------
    matplotlib.figure.Figure
        Each map has the strongest pairs of residues that are 5 or more apart, half as many as there
        are residues: above the diagonal those of all runs, and below it those of single replicates.
        Of dihedrals, the backbone counts. Bars give the Jaccard index between the replicates, and
        the share of the pairs whose Cα atoms are within 12 Å.

    References
    ----------
    .. [1] J. Liu, S. Keten and L. A. N. Amaral, "A new approach for extracting information from
           protein dynamics", preprint (2022).

    Examples
    --------
    >>> network = tg.load("oxidized")
    >>> tg.contrast(network, tg.network(network, features="rotamers")).savefig("networks.png")
    """
    return shown_in_notebooks(draw(panels_of(networks, names)))


def draw(panels: Sequence[Panel]) -> Figure:
    rows = -(-len(panels) // _MOST_ACROSS)
    across, bars = -(-len(panels) // rows), 0.9 + 0.25 * len(panels)
    with style():
        figure = Figure(figsize=(max(7.5, _MAP_SIDE * across), _MAP_SIDE * rows + 0.6 + bars))
        grid = figure.add_gridspec(2, height_ratios=[_MAP_SIDE * rows + 0.6, bars])
        above, below = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
        maps = above.subplots(rows, across, squeeze=False).ravel()
        for axes, panel in zip(maps, panels, strict=False):
            shading = _map(axes, panel)
        for axes in maps[len(panels) :]:
            axes.set_axis_off()
        keys = [
            ("Above: significant", palette.BACKBONE),
            ("not significant", _FAILS),
            ("Below: in most replicates", _MOST),
            ("in fewer", _SOME),
        ]
        dots = [Line2D([], [], ls="", marker="o", color=color, label=text) for text, color in keys]
        above.legend(handles=[shading, *dots], loc="outside lower center", ncols=5, columnspacing=1)
        above.suptitle(f"The strongest pairs of residues that are {DISTANT} or more apart", size=11)
        _bars(below.subplots(1, 2, sharey=True), panels)
    return figure


def _map(axes: Axes, panel: Panel) -> Artist:
    protein = panel.network.protein
    size = len(protein.residues)
    shown = ShownResidues(protein.residues, np.arange(size))
    shading, area = contact_map.shade(axes, protein, shown), contact_map.dot_area(axes, shown, 4)
    first, second = np.divmod(panel.pairs, size)
    axes.scatter(second, first, area, np.where(panel.selected, palette.BACKBONE, _FAILS), lw=0)
    if panel.of_replicates:
        pairs, counts = np.unique(np.concatenate(panel.of_replicates), return_counts=True)
        most = 2 * counts > len(panel.of_replicates)
        for chosen, color in (~most, _SOME), (most, _MOST):
            axes.scatter(*np.divmod(pairs[chosen], size), area, color, lw=0)
    axes.axline((0, 0), slope=1, color="0.5", lw=0.5)
    shown.label_map(axes)
    axes.set(title=panel.name, xlabel="", ylabel="")
    return shading


def _bars(pair: Sequence[Axes], panels: Sequence[Panel]) -> None:
    measures = (
        ("Shared between replicates (Jaccard index)", [each.agreement for each in panels], _MOST),
        ("In contact", [each.in_contact for each in panels], palette.BACKBONE),
    )
    places, chances = np.arange(len(panels)), np.array([each.by_chance for each in panels]).T
    for axes, (title, values, color), chance in zip(pair, measures, chances, strict=True):
        labels = [f"{value:.0%}" if np.isfinite(value) else "not known" for value in values]
        axes.bar_label(
            axes.barh(places, np.nan_to_num(values), 0.7, color=color), labels, padding=4
        )
        axes.vlines(chance, places - 0.45, places + 0.45, "k", lw=1)
        axes.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 5), xlabel=f"{title}; the line is chance")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    pair[0].set_yticks(places, [each.name for each in panels])
    pair[0].invert_yaxis()
