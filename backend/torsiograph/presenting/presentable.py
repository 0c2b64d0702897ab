"""How a kind of result shows itself. Viewers, exports and the report ask nothing else of it."""

from collections.abc import Callable, Iterable
from pathlib import PureWindowsPath
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, cast

import numpy as np

from torsiograph.errors import InputError
from torsiograph.model.edges import EdgeFilter, joins_nodes
from torsiograph.model.nodes import BACKBONE, OF_GLYCAN, OF_LIGAND, SIDE_CHAIN
from torsiograph.model.record import Meta, Record
from torsiograph.model.tables import Table, take_rows
from torsiograph.presenting.checks import Check
from torsiograph.presenting.coloring import color_by, columns_of
from torsiograph.presenting.scene import Scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A figure's name, and the function that draws it. That function's docstring is the caption.
Gallery = dict[str, Callable[[Any], "Figure"]]
_OPENING_FINDINGS = 4


def deferred(function: str) -> Any:
    """A method that is imported on its first call, as Matplotlib takes longer than a small job."""
    return lambda *arguments, **options: resolve_name(function)(*arguments, **options)


class Presentable(Record[Meta]):
    """Every hook has a default, so that a kind overrides only what it has to show."""

    title: ClassVar[str] = "Result"
    # What it is for, in plain words, where a kind has no `answer` of its own.
    question: ClassVar[str] = ""

    @property
    def heading(self) -> str:
        """What the result is: by default the `title` of its kind."""
        return self.title

    @property
    def subject(self) -> str:
        """What the result is of, for a heading."""
        # Either kind of slash may part the names of a result that came from another machine.
        return PureWindowsPath(self.meta.inputs.get("topology") or "").name

    def answer(self) -> Iterable[str]:
        """A few sentences that need no knowledge of the method, to open its report."""
        found = [each for each in self.findings if each != getattr(self.meta, "sampling", None)]
        return [*filter(None, [self.question]), *found[:_OPENING_FINDINGS]]

    def figures(self) -> Gallery:
        """Each figure's name, and a function that draws it from `figure_data`."""
        return {}

    def figure_data(self) -> Any:
        """What the figures are drawn from."""
        return self

    def scene(self, wanted: EdgeFilter) -> Scene:
        """The cylinders and colours that a viewer draws.

        Parameters
        ----------
        wanted : EdgeFilter
            What it leaves open is filled in, so that the view can be read.

        Returns
        -------
        Scene
        """
        raise InputError(f"This {self.kind} result has nothing to draw. Draw a network instead.")

    def coloring(self, column: str) -> Scene:
        """The colours that a viewer gives the residues.

        Parameters
        ----------
        column : str
            Of the table `residues`.

        Returns
        -------
        Scene
        """
        return color_by(self, column)

    @property
    def opening_column(self) -> str | None:
        """The column that a viewer colours by as soon as the result is computed, if any."""
        return None

    @property
    def drawable(self) -> bool:
        """Whether it has a `scene`."""
        return type(self).scene is not Presentable.scene

    def edge_sets(self) -> dict[str, str]:
        """Names for the `kinds` of edges that can be drawn apart."""
        of_dihedrals = not self.protein.nodes.are_residues
        if of_dihedrals and joins_nodes(self.protein, self.tables.get("edges", {})):
            parts = self.protein.nodes.parts
            more = {f"{part}s": f"{part}-all" for part in (OF_LIGAND, OF_GLYCAN) if part in parts}
            return {"backbone": BACKBONE, "side chains": SIDE_CHAIN, **more}
        return {}

    @property
    def main_column(self) -> str | None:
        """The column of `residues` that says most."""
        return next(iter(columns_of(self)), None)

    def exported(self, name: str | None, wanted: EdgeFilter) -> Table:
        """The rows of a table that an export has.

        Of tested rows it has those that pass. Others follow only to fill a `top` or `percentile`.

        Parameters
        ----------
        name : str or None
            The table; by default the first.
        wanted : EdgeFilter

        Returns
        -------
        dict of str to array
        """
        name = name or next(iter(self.tables))
        table, test = self.tables[name], self.schema[name].test if name in self.schema else None
        if test in table and wanted.percentile is None:
            passes = table[cast(str, test)]
            table = take_rows(
                table, passes if wanted.is_open else np.argsort(~passes, kind="stable")
            )
        return (
            table if wanted == EdgeFilter() else take_rows(table, wanted.rows(self.protein, table))
        )

    def method(self, meta: Any) -> str:
        """Sentences for a paper's methods, written from `meta.settings`.

        A blank line starts a paragraph. The choice of frames and residues is told before them, and
        any setting that they do not read is listed after them.

        Parameters
        ----------
        meta : Summary
            Its own, which notes the settings that are read.

        Returns
        -------
        str
        """
        return ""

    def checks(self) -> Iterable[Check]:
        """What this kind of result knows about its own sampling."""
        return ()
