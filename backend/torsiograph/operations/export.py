from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from torsiograph.errors import ArgumentError
from torsiograph.messages import Message
from torsiograph.operations.declaring import Option, Outcome, operation
from torsiograph.operations.options import (
    Edges,
    Labels,
    ResultFolder,
    label_lines,
    labelled,
    opened,
)
from torsiograph.operations.scales import Scales

if TYPE_CHECKING:
    from torsiograph.presenting.picture import Picture
    from torsiograph.presenting.presentable import Presentable


@dataclass(frozen=True)
class Contents:
    """What of a result goes into the file."""

    edges: Edges
    scales: Scales
    column: Annotated[
        str | None, Option("a residue column for colours or B-factors, such as strength")
    ] = None
    nodes: Annotated[Literal["residues", "dihedrals"], Option("the nodes of a GraphML file")] = (
        "residues"
    )
    table: Annotated[str | None, Option("the table for a CSV file; by default the first")] = None

    def picture(self, result: "Presentable", name: str) -> "Picture":
        from torsiograph.presenting.picture import picture_of

        scene, scales = result.scene(self.edges.filter()), self.scales
        return picture_of(result, name, scene, self.column, scales.width_range, scales.color_limit)


def _write_pml(result: "Presentable", contents: Contents, draft: Path, name: str) -> str:
    from torsiograph.presenting.scripts import pymol_script

    draft.write_text(pymol_script(contents.picture(result, name)), encoding="ascii")
    return "Open it in PyMOL."


def _write_tcl(result: "Presentable", contents: Contents, draft: Path, name: str) -> str:
    from torsiograph.presenting.scripts import vmd_script

    draft.write_text(vmd_script(contents.picture(result, name)), encoding="ascii")
    return "Run it with vmd -e, or source it in VMD's Tk console."


def _write_graphml(result: "Presentable", contents: Contents, draft: Path, name: str) -> str:
    from networkx import write_graphml_xml

    from torsiograph.messages import counted
    from torsiograph.presenting.exports import to_networkx

    graph = to_networkx(result, contents.nodes, contents.edges.filter())
    write_graphml_xml(graph, draft, named_key_ids=True)
    size = f"{counted(len(graph), 'node')} and {counted(graph.size(), 'edge')}"
    return f"It has {size}, for Cytoscape or Gephi."


def _write_csv(result: "Presentable", contents: Contents, draft: Path, name: str) -> str:
    from torsiograph.io.csv_tables import write_csv
    from torsiograph.presenting.exports import filtered_table

    table, meaning = filtered_table(result, contents.table, contents.edges.filter())
    write_csv(draft, [table])
    return meaning


def _write_pdb(result: "Presentable", contents: Contents, draft: Path, name: str) -> str:
    from torsiograph.presenting.exports import pdb_with_column

    text, meaning = pdb_with_column(result, contents.column)
    draft.write_text(text, encoding="ascii", errors="replace")
    return meaning


# Each writer is given the result's name too. It returns a sentence on the file.
_FORMATS: dict[str, Callable[["Presentable", Contents, Path, str], str]] = {
    ".pml": _write_pml,
    ".tcl": _write_tcl,
    ".graphml": _write_graphml,
    ".csv": _write_csv,
    ".pdb": _write_pdb,
}
_NAMES = (
    (".pml", "PyMOL script"),
    (".tcl", "VMD script"),
    (".graphml", "Graph for Cytoscape or Gephi"),
    (".csv", "Table"),
    (".pdb", "Structure with values as B-factors"),
)


@operation()
def export(
    result: ResultFolder,
    output: Annotated[
        Path, Option("the file to write", flag="-o", metavar="FILE", role="file", formats=_NAMES)
    ],
    contents: Contents,
    overwrite: Annotated[bool, Option("replace the file if it exists")] = False,
    labels: Labels = None,
) -> Outcome:
    """Write a result for another program, as .pml, .tcl, .graphml, .csv or .pdb."""
    from torsiograph.io import atomic
    from torsiograph.io.output_files import check_file

    if output.suffix.lower() not in _FORMATS:
        raise ArgumentError(f"Cannot export to {output}. End its name in {', '.join(_FORMATS)}.")
    check_file(output, overwrite)
    with opened(result) as stored, atomic.replacing(output) as draft:
        source = labelled(stored, labels)
        advice = _FORMATS[output.suffix.lower()](source, contents, draft, result.resolve().name)
    lines = [*label_lines(source, labels), Message(f"Wrote {output}. ", advice)]
    return Outcome(lines, {"file": str(output.resolve())})
