"""What a user can do with any result."""

import html
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from torsiograph.io.output_files import refuse_inputs
from torsiograph.io.results import folders
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.record import Meta, in_words_of, made_from
from torsiograph.presenting import exports, gallery
from torsiograph.presenting.presentable import Presentable
from torsiograph.runtime.user_paths import user_path

if TYPE_CHECKING:
    import networkx
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from torsiograph.presenting.report.notebook import View


class Result(Presentable[Meta]):
    """What an analysis gives: a read-only image of a result folder.

    A new kind of result is a subclass that sets `kind`, `title` and `schema`.

    Attributes
    ----------
    protein : Protein
        The residues and dihedrals that it is about.
    meta : Summary
        summary.json, typed.
    tables : mapping of str to mapping of str to array
        Each CSV file's columns. `table` gives one as a data frame.
    arrays : mapping of str to array
        Each NPY file.
    parts : mapping of str to Result
        Each subfolder.

    Examples
    --------
    >>> result = tg.load("oxidized")
    >>> result.kind, list(result.parts)
    ('network', ['angles'])
    """

    def save(
        self, folder: str | os.PathLike[str], *, overwrite: bool = False, figures: bool = True
    ) -> Path:
        """Write the result as a folder, whole or not at all.

        Parameters
        ----------
        folder : path
            Never one of the result's own sources.
        overwrite : bool
            Whether to replace an earlier result there.
        figures : bool
            Whether to draw every figure too, as PNG and SVG.

        Returns
        -------
        pathlib.Path
            The folder.

        Examples
        --------
        >>> tg.hubs(tg.load("oxidized")).save("central", figures=False).name
        'central'
        """
        refuse_inputs(user_path(folder), map(Path, self.meta.sources))
        drawing = [partial(gallery.write_figures, self)] if figures else []
        return folders.save(self, folder, *drawing, overwrite=overwrite)

    def labelled(self, file: str | os.PathLike[str]) -> Self:
        """The same result in your own words, in place of any labels that it had.

        Parameters
        ----------
        file : path
            A CSV file with the columns ``residue``, and ``label`` or ``group`` or both.

        Returns
        -------
        Result
            Its findings, tables and figures have the labels, and so do results made from it.
            Its `notes` name any residue of the file that it does not have.

        Examples
        --------
        >>> from pathlib import Path
        >>> _ = Path("sites.csv").write_text("residue,label,group\\nLys15,P1,loop\\n")
        >>> residues = tg.load("oxidized").labelled("sites.csv").protein.residues
        >>> print(residues.spoken[residues.find("P1")])
        Lys15[P1]
        """
        from torsiograph.io.labels.matching import LabelFile

        path = user_path(file)
        return made_from(
            in_words_of(self, *LabelFile.read(path).apply(self.protein.residues)), path
        )

    def plot(
        self,
        name: str | None = None,
        *,
        select: str | int | Sequence[str | int] | None = None,
        size: tuple[float, float] | None = None,
        ax: "Axes | None" = None,
    ) -> "Figure":
        """Draw one of the result's figures. As the last line of a notebook's cell, it shows.

        Parameters
        ----------
        name : str, optional
            One of `figures`; by default the first.
        select : str, int or sequence of them, optional
            The residues to show, such as ``A:10-20,A:35-40``. Nothing is estimated again.
        size : (float, float), optional
            The width and height in inches. Text keeps its size.
        ax : matplotlib.axes.Axes, optional
            Where to draw, in a figure of your own. Several panels share out its place.

        Returns
        -------
        matplotlib.figure.Figure
            With `ax`, the one that it belongs to.

        Examples
        --------
        >>> tg.hubs(tg.load("oxidized")).plot(select="A:10-25", size=(5, 6)).savefig("hubs.svg")
        """
        return gallery.plot(self, name, select, size, ax)

    def view(self, column: str | None = None, *, height: int = 560, **edges: Any) -> "View":
        """The report's 3D view, for a notebook.

        Parameters
        ----------
        column : str, optional
            Of the table `residues`, to colour by at first.
        height : int
            In pixels.
        **edges
            The filters of `Network.edges`, for the edges that show at first.

        Returns
        -------
        View

        Examples
        --------
        >>> tg.load("oxidized").view("strength", top=10, kinds="chi1-chi1").height
        560
        """
        from torsiograph.presenting.report.notebook import view_of

        return view_of(self, column, height, EdgeFilter(**edges))

    def report(self, file: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write one HTML file that shows the result and needs no connection.

        Parameters
        ----------
        file : path
        overwrite : bool
            Whether to replace that file.

        Returns
        -------
        pathlib.Path
            The file.

        Examples
        --------
        >>> tg.hubs(tg.load("oxidized")).report("hubs.html").name
        'hubs.html'
        """
        from torsiograph.presenting.report.page import write_report

        path = user_path(file)
        write_report(self, path, overwrite=overwrite)
        return path

    def to_networkx(
        self, nodes: Literal["residues", "dihedrals"] = "residues", **edges: Any
    ) -> "networkx.Graph":
        """A graph whose nodes and edges carry the columns of the result's tables.

        Parameters
        ----------
        nodes : {"residues", "dihedrals"}
        **edges
            The filters of `Network.edges`. By default the graph has the edges that pass their test.

        Returns
        -------
        networkx.Graph
            In a comparison, an edge's `weight` is the size of its difference.

        Examples
        --------
        >>> tg.load("oxidized").to_networkx(top=10).number_of_edges()
        10
        """
        return exports.to_networkx(self, nodes, EdgeFilter(**edges))

    def __repr__(self) -> str:
        return "\n".join([f"<torsiograph {self.kind} result>", *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        lines = "".join(f"<li>{html.escape(line)}</li>" for line in self.findings + self.notes)
        shown = next(iter(self.tables), None)
        head = self.table(shown).head(10).to_html(index=False) if shown else ""
        return f"<b>torsiograph {self.kind} result</b><ul>{lines}</ul>{head}"


def load(folder: str | os.PathLike[str]) -> Result:
    """Open a result folder. Large arrays are mapped, not read.

    Parameters
    ----------
    folder : path
        As a command or `Result.save` wrote it.

    Returns
    -------
    Result
        Of the class for its kind, such as `Network`.

    Examples
    --------
    >>> isinstance(tg.load("change"), tg.Comparison)
    True
    """
    return folders.read_folder(folder)
