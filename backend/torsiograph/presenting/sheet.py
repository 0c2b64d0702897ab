"""What a figure is drawn on: a figure of its own, or a place in one of the user's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import update_wrapper
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

from torsiograph.errors import ArgumentError
from torsiograph.model.residues import Residues
from torsiograph.presenting.residue_axes import ShownResidues

# In inches: what an entry of a legend takes beside its text, and what each letter takes.
_KEY_WIDTH, _LETTER_WIDTH = 0.5, 0.068


@dataclass(eq=False)
class Sheet:
    """`select`, `size` and `ax` are the user's, as in `Result.plot`."""

    select: Any = None
    size: tuple[float, float] | None = None
    ax: Axes | None = None
    _took_selection: bool = field(default=False, init=False)
    figure: Figure = field(init=False)
    # What holds the title and the legend.
    _frame: Figure | SubFigure | Axes = field(init=False)

    def shown(self, residues: Residues) -> ShownResidues:
        self._took_selection = True
        chosen = np.arange(len(residues)) if self.select is None else residues.select(self.select)
        return ShownResidues(residues, chosen)

    def panels(self, size: tuple[float, float], rows: int = 1, columns: int = 1, **how: Any) -> Any:
        """As `Figure.subplots`. `size` is the figure's own, in inches.

        A figure over residues asks which are `shown` first.
        """
        if self.select is not None and not self._took_selection:
            raise ArgumentError("This figure has no residues to select. Leave out select.")
        if self.ax is None:
            self._frame = self.figure = Figure(figsize=self.size or size)
            return self.figure.subplots(rows, columns, **how)
        self.figure = self.ax.figure.figure
        if rows == columns == 1:
            self._frame = self.ax
            return self.ax if how.get("squeeze", True) else np.array([[self.ax]])
        if (place := self.ax.get_subplotspec()) is None:
            raise ArgumentError("This figure has several panels. Give an ax that is a subplot.")
        self._frame = self.ax.figure.add_subfigure(place)
        self.ax.remove()
        return self._frame.subplots(rows, columns, **how)

    def title(self, text: str) -> None:
        if isinstance(self._frame, Axes):
            self._frame.set_title(text)
        else:
            self._frame.suptitle(text, size=10)

    def legend(self, handles: Sequence[Artist], title: str | None = None) -> Legend:
        """Beneath the panels, where it hides no data, in as few rows as fit. It comes last."""
        widths = [_KEY_WIDTH + _LETTER_WIDTH * len(str(each.get_label())) for each in handles]
        room = self._frame.bbox.width / self.figure.dpi
        across = len(handles) if sum(widths) <= room else max(1, int(room // max(widths)))
        how = {"handles": handles, "ncols": across, "title": title, "columnspacing": 1.2}
        if not isinstance(self._frame, Axes):
            return self._frame.legend(loc="outside lower center", **how)
        labels = self._frame.xaxis.get_tightbbox() or Bbox.unit()
        gap = 1 + 72 * labels.height / self.figure.dpi / rcParams["font.size"]
        return self._frame.legend(
            loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=gap, **how
        )


class OnSheet:
    """Decorates a function of a result's `figure_data` and a `Sheet`, so that it gives a figure."""

    __name__: str

    def __init__(self, draw: Callable[[Any, Sheet], None]) -> None:
        self._draw = draw
        update_wrapper(self, draw)

    def __call__(self, data: Any, sheet: Sheet | None = None) -> Figure:
        sheet = sheet or Sheet()
        self._draw(data, sheet)
        return sheet.figure
