from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from torsiograph.errors import ArgumentError, StorageError
from torsiograph.operations.catalogue import Option, Outcome, operation
from torsiograph.operations.options import Edges, ResultFolder

if TYPE_CHECKING:
    from torsiograph.model.results.base import Result
    from torsiograph.presenting.scenes.scene import Scene


@dataclass(frozen=True)
class Contents:
    """What of a result goes into the file."""

    edges: Edges
    column: Annotated[str | None, Option("a residue column to colour by, such as strength")] = None

    def scene(self, result: "Result") -> "Scene":
        from torsiograph.presenting.scenes.coloring import color_by
        from torsiograph.presenting.scenes.scene import Legend, scene_of

        scene = scene_of(result, self.edges.filter())
        if self.column is None:
            return scene
        colored = color_by(result, self.column)
        legend = Legend(
            f"{scene.legend.title}; residues by {colored.legend.title}",
            scene.legend.entries + colored.legend.entries,
        )
        return replace(scene, legend=legend, residue_colors=colored.residue_colors)


def _write_pml(result: "Result", contents: Contents, draft: Path) -> None:
    from torsiograph.presenting.scripts import pymol_script

    draft.write_text(pymol_script(contents.scene(result), result.protein), encoding="ascii")


def _write_tcl(result: "Result", contents: Contents, draft: Path) -> None:
    from torsiograph.presenting.scripts import vmd_script

    draft.write_text(vmd_script(contents.scene(result), result.protein), encoding="ascii")


# For each extension: its writer, and the program that opens it.
_FORMATS: dict[str, tuple[Callable[["Result", Contents, Path], None], str]] = {
    ".pml": (_write_pml, "Open it in PyMOL."),
    ".tcl": (_write_tcl, "Run it with vmd -e, or source it in VMD's Tk console."),
}


@operation()
def export(
    result: ResultFolder,
    output: Annotated[Path, Option("the file to write", flag="-o", metavar="FILE")],
    contents: Contents,
    overwrite: Annotated[bool, Option("replace the file if it exists")] = False,
) -> Outcome:
    """Write a result for another program, in the format of the file's extension."""
    from torsiograph.storage import atomic
    from torsiograph.storage.folders import load

    if output.suffix.lower() not in _FORMATS:
        raise ArgumentError(f"Cannot export to {output}. End its name in {', '.join(_FORMATS)}.")
    if output.exists() and not overwrite:
        raise StorageError(
            f"{output} already exists. Choose another name, or replace it with --overwrite."
        )
    write, advice = _FORMATS[output.suffix.lower()]
    with atomic.replacing(output) as draft:
        write(load(result), contents, draft)
    return Outcome([f"Wrote {output}. {advice}"], {"file": str(output.resolve())})
