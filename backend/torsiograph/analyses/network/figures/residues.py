"""The figures of a network of residues."""

from typing import NamedTuple

import numpy as np
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MultipleLocator
from numpy.typing import NDArray

from torsiograph.analyses.network.details import Details
from torsiograph.analyses.network.figures import contact_map
from torsiograph.analyses.network.kinds import kind_of
from torsiograph.analyses.network.result import Network
from torsiograph.errors import ArgumentError
from torsiograph.features.wells import angle_of, in_degrees
from torsiograph.messages import counted
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.linalg.thumbnails import MOST_PIXELS
from torsiograph.numerics.turns import to_degrees
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import fade_to, ring_disulfides
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.residue_axes import shortened
from torsiograph.presenting.sheet import OnSheet, Sheet
from torsiograph.runtime import paging

_PANELS, _COLUMNS = 6, 3
_HALF_A_WELL = 30
_BINS, _MOST_FRAMES = 48, 100_000


def figures(network: Network) -> Gallery:
    protein = network.protein
    has_carriers = "carriers" in network.tables and row_count(network.tables["carriers"]) > 0
    candidates = (
        (contacts, protein.structure is not None and len(protein.residues) > DISTANT),
        (wells, has_carriers),
        (matrix, True),
    )
    found: Gallery = {figure.__name__: figure for figure, shown in candidates if shown}
    # Of the others, people know the matrix best.
    return found if has_carriers else {"matrix": matrix, **found}


@OnSheet
def matrix(details: Details, sheet: Sheet) -> None:
    """Below the diagonal every entry, tested or not; above it only those that pass their test."""
    network = details.network
    shown = sheet.shown(network.protein.residues)
    some = shown.indices[:: 1 + len(shown) // (4 * MOST_PIXELS)]
    passing = np.zeros(network.matrix.shape, bool)
    passing[network.tests.selected_pairs if network.tests else ()] = True
    values = network.matrix[np.ix_(some, some)]
    values = np.tril(values, -1) + np.where(passing[np.ix_(some, some)], values, 0)
    # Neighbours' springs are many times the others, and would leave those white.
    limit = float(np.abs(values).max()) or 1
    if network.matrix_kind == "inverse" and network.features == "positions":
        limit = float(np.percentile(np.abs(values), 100 - 300 / len(some)))
    signed = values.min() < 0
    colors = LinearSegmentedColormap.from_list(
        "signs", [palette.SIDE_CHAIN, "white", palette.BACKBONE]
    )
    axes = sheet.panels((6.4, 5.6))
    drawn = axes.imshow(
        values,
        cmap=colors if signed else fade_to(palette.BACKBONE),
        vmin=-limit * signed,
        vmax=limit,
        extent=(*shown.limits, *shown.limits[::-1]),
        interpolation="antialiased" if len(some) > MOST_PIXELS else "none",
    )
    beyond = "both" if limit < np.abs(values).max() else "neither"
    axes.figure.colorbar(drawn, label=network.weight_label, shrink=0.7, extend=beyond)
    axes.axline((0, 0), slope=1, color="0.5", lw=0.5)
    shown.label_map(axes)
    sheet.title(f"{_title(network)}\nAbove: significant entries. Below: all")


@OnSheet
def contacts(details: Details, sheet: Sheet) -> None:
    """The selected edges, over the pairs of residues whose Cα atoms are within 12 Å. Residues fewer
    than 5 apart in sequence are left out."""
    network, protein = details.network, details.network.protein
    shown = sheet.shown(protein.residues)
    axes = sheet.panels((5.8, 6.0))
    handles: list = [contact_map.shade(axes, protein, shown)]
    edges = network.selected_edges(EdgeFilter(separation=DISTANT))
    handles.append(contact_map.mark(axes, shown, edges, "Selected", palette.SIDE_CHAIN, above=True))
    handles += ring_disulfides(axes, protein, shown, above=True)
    shown.label_map(axes)
    sheet.title(_title(network))
    contact_map.legend(sheet, handles)


@OnSheet
def wells(details: Details, sheet: Sheet) -> None:
    """For the strongest selected edges, distant ones first: the frames at each pair of values of
    the two dihedrals that carry it. The ring marks the wells that give most of the coupling.
    A cloud that leans shows two side chains that move together within their wells."""
    network, angles = details.network, details.network.angles
    residues = network.protein.residues
    edges = sheet.shown(residues).touching(
        network.selected_edges(EdgeFilter()), "residue_a", "residue_b"
    )
    if not row_count(edges):
        raise ArgumentError("No selected edge ends on these residues. Select others.")
    near = residues.separation(*residues.ends(edges)) < DISTANT
    edges = take_rows(edges, np.argsort(near, kind="stable")[:_PANELS])
    columns = min(_COLUMNS, row_count(edges))
    rows = -(-row_count(edges) // columns)
    panels = sheet.panels(
        (3 * columns + 0.2, 3.1 * rows + 0.5), rows, columns, squeeze=False
    ).ravel()
    step = 1 + angles.meta.frames // _MOST_FRAMES
    for number, axes in enumerate(panels):
        if number >= row_count(edges):
            axes.set_axis_off()
            continue
        edge = take_rows(edges, slice(number, number + 1))
        x, y = (_Carrier.of(network, edge, end, step) for end in "ab")
        counts = np.histogram2d(y.degrees, x.degrees, _BINS, [y.limits, x.limits])[0]
        colors, extent = fade_to("#08306B"), (*x.limits, *y.limits)
        axes.imshow(counts, colors, PowerNorm(0.4), origin="lower", aspect="auto", extent=extent)
        axes.scatter(x.well, y.well, 700, "none", edgecolors=palette.SIDE_CHAIN, lw=1.2)
        x.label(axes.xaxis)
        y.label(axes.yaxis)
        axes.set_title(
            f"Coupling {edge['weight'][0]:.2f}: {edge['well_a'][0]} with {edge['well_b'][0]}\n"
            f"in {edge['together'][0]:.0%} of frames ({edge['by_chance'][0]:.0%} by chance)",
            size=9,
        )
        axes.spines[:].set_visible(True)
    sheet.title(_title(network))


class _Carrier(NamedTuple):
    """A dihedral's angles, with the circle cut where it is least often; and its carrying well."""

    degrees: NDArray
    limits: tuple[float, float]
    well: float
    name: str
    period: int

    @classmethod
    def of(cls, network: Network, edge: Table, end: str, step: int) -> "_Carrier":
        angles, residues = network.angles, network.protein.residues
        residue, kind, well = (edge[f"{name}_{end}"][0] for name in ("residue", "dihedral", "well"))
        node = angles.labels.index((residue, kind))
        period = 180 if angles.folded[node] else 360
        turns = np.concatenate([paging.fetch(run[::step, node]) for run in angles.replicates])
        degrees = to_degrees(turns) % period
        counts = np.bincount((degrees // 10).astype(int), minlength=period // 10)
        cut = 10 * int(np.sum([np.roll(counts, by) for by in range(-1, 3)], axis=0).argmin())
        degrees = cut + (degrees - cut) % period
        low, high = np.percentile(degrees, [0.1, 99.9])
        spoken = shortened(residues.spoken[residues.find(residue)])
        name = f"{spoken} {angles.protein.nodes.symbols[kind]}"
        offsets = np.abs((degrees - angle_of(well) + period / 2) % period - period / 2)
        centre = np.median(degrees[offsets <= max(_HALF_A_WELL, offsets.min())])
        return cls(degrees, (low - 5, high + 5), centre, name, period)

    def label(self, axis: Axis) -> None:
        span, half = self.limits[1] - self.limits[0], self.period / 2
        axis.set_label_text(self.name)
        axis.set_major_locator(MultipleLocator(60 if span > 150 else 30 if span > 75 else 15))
        axis.set_major_formatter(lambda angle, _: in_degrees(half - (half - angle) % self.period))


def _title(network: Network) -> str:
    runs = counted(len(network.meta.replicates), "run")
    return f"{kind_of(network.meta.settings).name}: {network.meta.frames:,} frames in {runs}"
