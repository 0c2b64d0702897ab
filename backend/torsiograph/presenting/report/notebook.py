"""The report's 3D view by itself, for a notebook."""

import html
from dataclasses import dataclass
from numbers import Integral

from torsiograph.errors import ArgumentError, InputError
from torsiograph.model.edges import EdgeFilter
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.report.assets import filled
from torsiograph.presenting.report.tables import residue_names
from torsiograph.presenting.report.view import view_data

_LEAST_HEIGHT = 300


@dataclass(frozen=True, repr=False)
class View:
    """A result on its structure, from `Result.view`. As the last line of a cell, it shows.

    Attributes
    ----------
    page : str
        A whole HTML page, which needs no connection and no kernel.
    height : int
        In pixels.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("view.html").write_text(tg.load("change").view().page, encoding="utf-8")
    """

    page: str
    height: int

    def __repr__(self) -> str:
        return "<torsiograph 3D view: it shows in a trusted notebook>"

    def _repr_html_(self) -> str:
        # In a frame of its own, its ids and styles meet neither the notebook's nor another view's.
        return (
            f'<iframe title="The structure in 3D" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: {self.height}px; border: 0" '
            f'srcdoc="{html.escape(self.page)}"></iframe>'
        )


def view_of(result: Presentable, column: str | None, height: int, wanted: EdgeFilter) -> View:
    if not (isinstance(height, Integral) and height >= _LEAST_HEIGHT):
        raise ArgumentError(f"height is {height!r}. Give {_LEAST_HEIGHT} pixels or more.")
    result.protein.require_structure()
    if (view := view_data(result, wanted, column)) is None:
        raise InputError("One residue makes no chain to show. Draw its figures with plot.")
    data = {"residues": residue_names(result.protein.residues), "view": view}
    return View(filled("notebook.html", data, subject=result.heading, view=view), height)
