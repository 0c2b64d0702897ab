"""The figures of a search for conformations."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from torsiograph.analyses.conformations.kinetics import even_timestep
from torsiograph.analyses.conformations.result import Conformations
from torsiograph.presenting import palette
from torsiograph.presenting.figure_parts import swatches
from torsiograph.presenting.file_names import without_folders
from torsiograph.presenting.presentable import Gallery
from torsiograph.presenting.sheet import OnSheet, Sheet

_GRID = 72
_HIGHEST_ENERGY = 6
_MOST_ROWS = 400
_MOST_COLUMNS = 1000
_MOST_NAMED = 30


def figures(found: Conformations) -> Gallery:
    return {"landscape": landscape, "timeline": timeline}


@OnSheet
def landscape(found: Conformations, sheet: Sheet) -> None:
    """Frames on the first two principal components of the dihedrals that tell conformations
    apart, or of the backbone where there is one. Left: −ln of their density, which is a free
    energy only at equilibrium. Right: their conformations. Drift, or the flip of one or two
    residues, can make several basins here within one conformation."""
    x, y, numbers = found.arrays["landscape"].T
    left, right = sheet.panels((7.8, 4), 1, 2, sharex=True, sharey=True)
    margins = [0.08 * (np.ptp(each) or 1) for each in (x, y)]
    bounds = [
        (a.min() - margin, a.max() + margin) for a, margin in zip((x, y), margins, strict=True)
    ]
    counts, x_edges, y_edges = np.histogram2d(x, y, _GRID, bounds)
    density = gaussian_filter(counts.T, max(1.0, 10 * len(x) ** -0.25), mode="constant")
    energy = -np.log(np.maximum(density / density.max(), 1e-9))
    centres = [(edges[:-1] + edges[1:]) / 2 for edges in (x_edges, y_edges)]
    levels = np.linspace(0, _HIGHEST_ENERGY, 13)
    filled = left.contourf(*centres, energy, levels, cmap="cividis")
    left.figure.colorbar(filled, ax=left, ticks=levels[::2])
    colors = np.take(palette.CATEGORIES, numbers.astype(int) - 1)
    area = float(np.clip(8000 / len(x), 1.5, 16))
    right.scatter(x, y, area, colors, lw=0, alpha=0.7, rasterized=True)
    left.set(xlabel="Component 1", ylabel="Component 2", title="−ln density (kT)")
    right.set(xlabel="Component 1", title="Frames")
    _add_legend(sheet, found)


@OnSheet
def timeline(found: Conformations, sheet: Sheet) -> None:
    """Each run as a line, coloured by its conformation. Where frames outnumber pixels, an even
    sample shows. Over 30 runs are sorted by the conformations that they hold most."""
    lengths = np.array(found.meta.replicates)
    shown = _shown_runs(found)
    longest = int(lengths.max())
    columns = min(longest, _MOST_COLUMNS)
    rows = (2 * np.arange(columns) + 1) * longest // (2 * columns)
    starts = (np.cumsum(lengths) - lengths)[shown, None]
    ended = rows >= lengths[shown, None]
    image = found.arrays["assignments"][starts + np.where(ended, 0, rows)]
    step = even_timestep(found.angles) if found.meta.ordered else np.nan
    end, label = longest * step / 1000, "Time (ns)"
    if np.isnan(step):
        end, label = longest, "Frames analysed"
    axes = sheet.panels((7.4, float(np.clip(1.4 + 0.2 * len(shown), 2, 5.6))))
    axes.imshow(
        np.ma.masked_array(image, ended),
        cmap=ListedColormap(palette.CATEGORIES),
        vmin=0.5,
        vmax=len(palette.CATEGORIES) + 0.5,
        extent=(0, end, len(lengths), 0),
        aspect="auto",
        interpolation="nearest",
    )
    axes.set(xlabel=label)
    _label_runs(axes, list(map(without_folders(found.meta), found.angles.names)))
    _add_legend(sheet, found)


def _shown_runs(found: Conformations) -> NDArray[np.intp]:
    runs = len(found.meta.replicates)
    if runs <= _MOST_NAMED:
        return np.arange(runs)
    visits = found.tables["visits"]
    shares = np.zeros((runs, found.meta.conformations))
    shares[visits["replicate"] - 1, visits["conformation"] - 1] = visits["share"]
    order = np.lexsort((-shares.max(axis=1), shares.argmax(axis=1)))
    return order[np.linspace(0, runs - 1, min(runs, _MOST_ROWS)).round().astype(int)]


def _label_runs(axes: Axes, names: list[str]) -> None:
    if len(names) > _MOST_NAMED:
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_ylabel(f"{len(names):,} runs, sorted")
        return
    shortened = [name if len(name) <= 24 else f"…{name[-23:]}" for name in names]
    axes.set_yticks(np.arange(len(names)) + 0.5, shortened, size=8)
    axes.hlines(range(len(names) + 1), *axes.get_xlim(), color="white", lw=3)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _add_legend(sheet: Sheet, found: Conformations) -> None:
    populations, supported = found.tables["conformations"]["population"], found.meta.supported
    labels = (f"{number} ({share:.0%})" for number, share in enumerate(populations, 1))
    title = "Conformation"
    if supported < len(populations):
        title = f"Groups as asked; the test supports {supported}"
    sheet.legend(swatches(list(zip(labels, palette.CATEGORIES, strict=False))), title)
