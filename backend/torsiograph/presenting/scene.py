"""A scene: cylinders, residue colours and a legend. Viewers draw it and decide nothing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from torsiograph.messages import counted
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.protein import Protein, atoms_by_name
from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.presenting import palette
from torsiograph.presenting.round_numbers import number_in_words
from torsiograph.presenting.sticks import Sticks

MOST_CYLINDERS = 100_000
NOT_SIGNIFICANT = ("not significant", palette.NEUTRAL)
THINNEST, THICKEST = 0.1, 0.55
# Residues this far apart along the chain lie beyond two turns of one helix.
TERTIARY = 8
MOST_NAMES = 8
_FEW_EDGES = 20

Entries = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class Cylinders:
    """`residues` and `atoms` are cylinders × 2: at each end, a residue's index and an atom's name.
    No name means the residue's anchor.
    Radii are in Å and stand for the `sizes`. Colours are `#rrggbb`.
    """

    residues: NDArray[np.intp] = field(default_factory=lambda: np.empty((0, 2), np.intp))
    atoms: NDArray[np.str_] = field(default_factory=lambda: np.empty((0, 2), str))
    radii: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    colors: NDArray[np.str_] = field(default_factory=lambda: np.empty(0, str))
    sizes: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.radii)

    def atom_indices(self, residues: Residues, atoms_named: Callable[[str], Indices]) -> Indices:
        """The ends among atoms given for each residue. Its anchor stands in for a missing one."""
        return atoms_or_anchors(self.atoms, self.residues, residues, atoms_named)


@dataclass(frozen=True, eq=False)
class ColorBar:
    """`shades` run from `low` to `high`. `values` has each residue's, or NaN where it is grey."""

    low: float
    high: float
    shades: tuple[str, ...]
    values: NDArray[np.float64]
    ends: tuple[str, str] | None = None

    @property
    def ticks(self) -> list[str]:
        """At the low end, in the middle and at the high end."""
        words = [number_in_words(value) for value in np.linspace(self.low, self.high, 3)]
        if (self.values < self.low).any():
            words[0] = f"≤ {words[0]}"
        if (self.values > self.high).any():
            words[-1] = f"≥ {words[-1]}"
        return words

    @property
    def entries(self) -> Entries:
        """The bar as three swatches, the highest first."""
        low, high = self.ends or ("", "")
        labels = (f"{a} {b}".strip() for a, b in zip(self.ticks, (low, "", high), strict=True))
        return tuple(zip(labels, self.shades[:: len(self.shades) // 2], strict=True))[::-1]

    def colors(self) -> dict[int, str]:
        places = np.interp(self.values, (self.low, self.high), (0, len(self.shades) - 1))
        return {
            residue: palette.NEUTRAL if np.isnan(place) else self.shades[round(place)]
            for residue, place in enumerate(places.tolist())
        }


@dataclass(frozen=True)
class Legend:
    """`entries` pair a label with a colour, and `width` says what a cylinder's width measures.

    `of_residues` repeats those entries that hold only while the residues have this scene's colours.
    """

    title: str
    entries: Entries = ()
    caption: str = ""
    width: str = ""
    bar: ColorBar | None = None
    of_residues: Entries = ()


@dataclass(frozen=True, eq=False)
class Scene:
    """What a viewer draws of a result.

    Attributes
    ----------
    legend : Legend
        A `title`, and `entries` that pair a label with a colour.
    cylinders : Cylinders
        Their `residues` and `atoms` at each end, `radii` in Å, and `colors`.
    edges : mapping of str to array
        A row for each cylinder, with `residue_a`, `residue_b` and `weight` at least.
    residue_colors : mapping of int to str
        For a residue's index, ``#rrggbb``.
    separation : int or None
        The one that applied, where the scene has a default for it.
    sticks : Sticks
        Side chains in another conformation, which come with the colours.
    names : mapping of int to str
        The residues that matter most, with their labels. By default, those of the first edges.
    side_chains : mapping of int to str
        Residues whose own side chains are shown in a colour, such as mutated ones.
    bonds : Cylinders
        Chemical bonds to point out, such as one that was cut.

    Examples
    --------
    >>> from torsiograph.model.edges import EdgeFilter
    >>> len(tg.load("oxidized").scene(EdgeFilter(top=5)).cylinders)
    5
    """

    legend: Legend
    cylinders: Cylinders = field(default_factory=Cylinders)
    edges: Table = field(default_factory=dict)
    residue_colors: Mapping[int, str] = field(default_factory=dict)
    separation: int | None = None
    sticks: Sticks = field(default_factory=Sticks)
    names: Mapping[int, str] = field(default_factory=dict)
    side_chains: Mapping[int, str] = field(default_factory=dict)
    bonds: Cylinders = field(default_factory=Cylinders)


def readable(
    wanted: EdgeFilter, protein: Protein, passing: Callable[[EdgeFilter], Table] | None = None
) -> EdgeFilter:
    """Fill what the user left open, so that the default view can be read.

    `passing` lists the edges that pass their test. If enough are tertiary, only such are drawn.
    """
    count, separation = len(protein.residues), wanted.separation
    if separation is None:
        separation = min(DISTANT, count // 3)
        if passing and count >= 3 * TERTIARY:
            tertiary = replace(wanted, top=_FEW_EDGES, percentile=None, separation=TERTIARY)
            if row_count(one_for_each_pair(passing, tertiary, protein)) == _FEW_EDGES:
                separation = TERTIARY
    default_top = _FEW_EDGES if wanted.source else int(np.clip(count // 2, _FEW_EDGES, 300))
    return replace(
        wanted,
        top=default_top if wanted.is_open else min(wanted.top or MOST_CYLINDERS, MOST_CYLINDERS),
        # Both ends of an edge within one residue may be the same atom.
        separation=max(1, separation),
    )


def one_for_each_pair(
    listed: Callable[[EdgeFilter], Table], wanted: EdgeFilter, protein: Protein
) -> Table:
    """The first edge that is `listed` for each pair of residues. `top` counts such pairs."""
    asked = wanted.top
    while True:
        asked = asked and 4 * asked
        edges = listed(replace(wanted, top=asked))
        ids = {end: edges[end].tolist() for end in ("residue_a", "residue_b")}
        low, high = np.sort(protein.residues.ends(ids), axis=0)
        firsts = np.sort(np.unique(low * len(protein.residues) + high, return_index=True)[1])
        if not asked or row_count(edges) < asked or len(firsts) >= (wanted.top or 0):
            return take_rows(edges, firsts[: wanted.top or MOST_CYLINDERS])


def pairs_in_words(count: int, separation: int | None) -> str:
    apart = f", {separation} or more apart" if (separation or 0) > 1 else ""
    return f"{counted(count, 'pair')} of residues{apart}"


def named(protein: Protein, residues: Iterable[int]) -> dict[int, str]:
    """Labels for the first few of these residues."""
    first = list(dict.fromkeys(map(int, residues)))[:MOST_NAMES]
    return {residue: str(protein.residues.spoken[residue]) for residue in first}


def span_of(sizes: NDArray) -> tuple[float, float]:
    """The sizes of the thinnest cylinder and of the thickest. Near equals are not told apart."""
    high = float(sizes.max(initial=0)) or 1.0
    return min(float(sizes.min(initial=high)), 0.75 * high), high


def radii_for(sizes: ArrayLike, span: tuple[float, float] | None = None) -> NDArray[np.float64]:
    sizes = np.abs(np.asarray(sizes, np.float64))
    return np.interp(sizes, span or span_of(sizes), (THINNEST, THICKEST))


def cylinders_for(protein: Protein, edges: Table, sizes: ArrayLike, colors: ArrayLike) -> Cylinders:
    """Each ends on the anchors of its nodes, or of its residues where it joins them whole."""
    nodes = np.column_stack([protein.nodes_at(edges, end) for end in "ab"])
    return Cylinders(
        np.column_stack(protein.residues.ends(edges)),
        np.where(nodes >= 0, protein.nodes.anchor[nodes], ""),
        radii_for(sizes),
        np.asarray(colors, str),
        np.abs(np.asarray(sizes, np.float64)),
    )


def atoms_or_anchors(
    names: NDArray[np.str_],
    owners: Indices,
    residues: Residues,
    atoms_named: Callable[[str], Indices],
) -> Indices:
    found = atoms_by_name(names, owners, atoms_named)
    return np.where(found >= 0, found, atoms_by_name(residues.anchors[owners], owners, atoms_named))
