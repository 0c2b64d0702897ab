"""The residues that loosen or stiffen, and the edges that change."""

import numpy as np
from matplotlib.lines import Line2D

from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.network.units import in_unit
from torsiograph.messages import counted
from torsiograph.model.tables import Table, take_rows
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import swatches, tested_bars
from torsiograph.presenting.sheet import OnSheet, Sheet

_MOST_MARKERS = 3000
_TWO_SIGMA = "#E6CFA8"
_COMPANIONS = {
    "sidechain_stabilization": "Side chain\nstabilization",
    "rmsf_change": "Δ RMSF (Å)",
    "entropy_change": "Δ entropy\n(nats)",
    "strength_change": "Δ strength",
}


@OnSheet
def stabilization(comparison: Comparison, sheet: Sheet) -> None:
    """How much more rigid each residue's backbone is in the second state: the logarithm of the
    ratio of its fluctuations in φ and ψ, with the standard error. Below are other changes from the
    first state to the second. What fails its test is grey."""
    table, shown = comparison.tables["residues"], sheet.shown(comparison.protein.residues)
    labels = {"stabilization": "Stabilization"} | {
        name: label for name, label in _COMPANIONS.items() if name in table
    }
    if "strength_change" in labels:
        labels["strength_change"] = in_unit("Δ strength", comparison.settings).replace(" (", "\n(")
    heights = [2] + [1] * (len(labels) - 1)
    size = 7, 2.2 + 1.05 * len(labels)
    panels = sheet.panels(size, len(labels), sharex=True, squeeze=False, height_ratios=heights)
    cysteines = [place for place in shown.places[_edited_cysteines(comparison)] if place >= 0]
    dotted: dict = {"color": "0.3", "linewidth": 0.6, "linestyle": ":"}
    for axes, (name, label) in zip(panels.flat, labels.items(), strict=True):
        # Blue is always the more rigid or more strongly coupled side.
        loosens = name in ("rmsf_change", "entropy_change")
        colors = (palette.LESS, palette.MORE) if loosens else (palette.MORE, palette.LESS)
        tested_bars(axes, shown, comparison, name, colors)
        for place in cysteines:
            axes.axvline(place, **dotted)
        axes.set_ylabel(label)
    shown.label(axes.xaxis)
    axes.figure.align_ylabels()
    sheet.title(_title(comparison))
    keys = swatches(
        [
            ("more rigid, or more coupled", palette.MORE),
            ("looser, or less coupled", palette.LESS),
            ("not significant", palette.NEUTRAL),
        ]
    )
    sheet.legend(
        [*keys, *[Line2D([], [], label="disulfide of one state", **dotted)][: len(cysteines)]]
    )


@OnSheet
def changes(comparison: Comparison, sheet: Sheet) -> None:
    """Left: edges that change at a false discovery rate of 5% (above the diagonal), and backbone
    pairs that pass the two-sigma rule, which noise alone often does (below it). Right: the weights
    of the 3,000 most significant edges in both states."""
    residues, (name_a, name_b, *_) = comparison.protein.residues, comparison.names
    shown = sheet.shown(residues)
    edges, pairs = (shown.among(comparison.tables[name]) for name in ("edges", "residue_edges"))
    on_map, weights = sheet.panels((9.4, 5.1), 1, 2)
    area = float(np.clip((1.1 * shown.cell(on_map)) ** 2, 3, 120))
    for table, column in (edges, "changed"), (pairs, "two_sigma"):
        passed = take_rows(table, np.flatnonzero(table[column])[:_MOST_MARKERS][::-1])
        ends = shown.pairs(*residues.ends(passed))
        x, y, colors = (
            (*ends[::-1], _colors(passed)) if column == "changed" else (*ends, _TWO_SIGMA)
        )
        on_map.scatter(x, y, area, colors, marker="s", linewidths=0)
    on_map.plot(shown.limits, shown.limits, color="0.7", linewidth=0.5)
    on_map.set(aspect="equal", title=counted(edges["changed"].sum(), "changed edge"))
    shown.label_map(on_map)

    leading = take_rows(edges, slice(_MOST_MARKERS))
    stronger = leading["difference"] > 0
    classes = {
        ("not significant", palette.NEUTRAL): ~leading["changed"],
        (f"stronger in {name_b}", palette.MORE): leading["changed"] & stronger,
        (f"weaker in {name_b}", palette.LESS): leading["changed"] & ~stronger,
    }
    for (_, color), rows in classes.items():
        x, y = leading["mean_a"][rows], leading["mean_b"][rows]
        weights.plot(x, y, ".", color=color, rasterized=len(x) > 500)
    weights.axline((0, 0), slope=1, color="0.5", linewidth=0.5)
    weights.set_xlabel(in_unit(f"Weight in {name_a}", comparison.settings))
    weights.set_ylabel(in_unit(f"Weight in {name_b}", comparison.settings))
    sheet.legend(swatches([*list(classes)[::-1], ("two-sigma rule", _TWO_SIGMA)]))
    sheet.title(_title(comparison))


def _colors(edges: Table) -> list[str]:
    return np.where(edges["difference"] > 0, palette.MORE, palette.LESS).tolist()


def _edited_cysteines(comparison: Comparison) -> list[int]:
    if (bonds := comparison.tables.get("disulfides")) is None:
        return []
    edited = bonds["bonded_a"] != bonds["bonded_b"]
    ids = [*bonds["residue_a"][edited], *bonds["residue_b"][edited]]
    return comparison.protein.residues.indices(ids).tolist()


def _title(comparison: Comparison) -> str:
    return f"From {comparison.names[0]} to {comparison.names[1]}"
