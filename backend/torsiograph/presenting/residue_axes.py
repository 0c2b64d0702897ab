"""Axes that run over residues: which are shown, where each lies, and how they are ticked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from numpy.typing import NDArray

from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices

_ROUND_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
# In inches: the height of a line of ticks' labels, and the width of a letter.
LINE, _LETTER = 0.16, 0.075
_MOST_LETTERS = 20
_MOST_BREAKS = 40


@dataclass(frozen=True, eq=False)
class ShownResidues:
    """Some of the `residues`, by their `indices`, which stand side by side at 0, 1, 2, ..."""

    residues: Residues
    indices: Indices

    def __len__(self) -> int:
        return len(self.indices)

    @cached_property
    def places(self) -> Indices:
        """For each of all the residues: where it stands, or −1."""
        places = np.full(len(self.residues), -1)
        places[self.indices] = np.arange(len(self))
        return places

    @property
    def names(self) -> list[str]:
        return [shortened(name) for name in self.residues.spoken[self.indices].tolist()]

    @property
    def limits(self) -> tuple[float, float]:
        return -0.5, len(self) - 0.5

    @property
    def steps(self) -> NDArray:
        """The edges of the residues' bars."""
        return np.arange(len(self) + 1) - 0.5

    def pairs(self, first: Indices, second: Indices) -> Indices:
        """2 × pairs: where those stand whose ends both show, the earlier end first."""
        ends = np.sort([self.places[first], self.places[second]], axis=0)
        return ends[:, ends[0] >= 0]

    def among(self, edges: Table) -> Table:
        """The edges whose ends both show."""
        if len(self) == len(self.residues):
            return edges
        return take_rows(edges, self.places[np.array(self.residues.ends(edges))].min(axis=0) >= 0)

    def touching(self, table: Table, *columns: str) -> Table:
        """The rows that have a shown residue in any of these columns."""
        ids = self.residues.ids[self.indices]
        return take_rows(table, np.any([np.isin(table[name], ids) for name in columns], axis=0))

    def cell(self, axes: Axes) -> float:
        """About how many points each residue has along these axes."""
        return 72 * inches(axes.xaxis) / len(self)

    def label(self, axis: Axis) -> None:
        """Every residue if there is room, or else round numbers, or else the chains."""
        room, names = inches(axis) / len(self), self.names
        across = isinstance(axis, XAxis)
        needed = _LETTER * (2 + np.char.str_len(names)) if across else np.full(len(self), 2 * LINE)
        if room >= LINE:
            ticks, upright = np.arange(len(self)), across and room < needed.max()
        else:
            # A long name takes room only if it is ticked.
            gap, upright = float(np.median(needed)), False
            while (widest := needed[ticks := self.round_places(gap / room)].max()) > gap:
                gap = widest
        if len(ticks) < len(self._chain_starts):
            self._label_chains(axis)
        else:
            axis.set_ticks(ticks, [names[tick] for tick in ticks], rotation=90 * upright)
            axis.set_label_text("Residue")
        self._mark_breaks(axis)

    def label_map(self, axes: Axes) -> None:
        axes.set(xlim=self.limits, ylim=self.limits[::-1])
        self.label(axes.xaxis)
        self.label(axes.yaxis)
        axes.spines[:].set_visible(True)

    def round_places(self, gap: float) -> Indices:
        """At least so many places apart: of round numbers, or with none, of the chains' starts."""
        step = next((each for each in _ROUND_STEPS if each >= gap), _ROUND_STEPS[-1])
        numbers = np.array([self.residues[index].number for index in self.indices])
        kept: list[int] = []
        for place in np.flatnonzero(numbers % step == 0).tolist() or self._chain_starts.tolist():
            if not kept or place - kept[-1] >= gap:
                kept.append(place)
        return np.array(kept)

    def _mark_breaks(self, axis: Axis) -> None:
        """Thin lines where a chain ends, or where the selection skips residues."""
        breaks = (
            np.union1d(self._chain_starts[1:] - 1, np.flatnonzero(np.diff(self.indices) > 1)) + 0.5
        )
        if 0 < len(breaks) <= _MOST_BREAKS:
            if isinstance(axis, XAxis):
                for axes in axis.axes.get_shared_x_axes().get_siblings(axis.axes):
                    axes.vlines(breaks, 0, 1, "0.6", transform=axes.get_xaxis_transform(), lw=0.4)
            else:
                axes = axis.axes
                axes.hlines(breaks, 0, 1, "0.6", transform=axes.get_yaxis_transform(), lw=0.4)

    @cached_property
    def _chain_starts(self) -> Indices:
        chains = self.residues.chains[self.indices]
        return np.flatnonzero(np.append(True, chains[1:] != chains[:-1]))

    def _label_chains(self, axis: Axis) -> None:
        starts = self._chain_starts
        centres = (starts + np.append(starts[1:], len(self)) - 1) / 2
        names = self.residues.chains[self.indices[starts]]
        needed = _LETTER * (1 + max(map(len, names))) if isinstance(axis, XAxis) else LINE
        step = int(np.ceil(len(starts) * needed / inches(axis)))
        axis.set_ticks(centres[::step], names[::step].tolist())
        axis.set_tick_params(length=0)
        axis.set_label_text("Residues, by chain")


def inches(axis: Axis) -> float:
    """Its length before the layout, which is near enough to choose ticks by."""
    box = axis.axes.bbox
    return (box.width if isinstance(axis, XAxis) else box.height) / axis.axes.figure.dpi


def shortened(name: str) -> str:
    """A user's label may have any length."""
    return name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 1]}…"
