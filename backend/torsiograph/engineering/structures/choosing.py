"""The frame that an edit or a simulation starts from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from torsiograph.analyses.result import Result, load
from torsiograph.engineering.structures.kept_frames import kept_frames
from torsiograph.engineering.structures.molecule import Molecule, open_molecule
from torsiograph.errors import ArgumentError
from torsiograph.io.opening import is_path
from torsiograph.io.origins import files_behind
from torsiograph.io.results.contents import is_result
from torsiograph.messages import option
from torsiograph.runtime.user_paths import user_path


def to_edit(
    structure: Any, trajectory: Any, frame: int | None, replicate: int | None
) -> list[Molecule]:
    """One structure, or one from each replicate of a result."""
    is_first = is_path(structure) and frame is None and replicate is None
    result = loaded(structure)
    labelled = result.protein.residues if isinstance(result, Result) else None
    if trajectory is None and not is_first and isinstance(result, Result):
        name = str(structure) if is_path(structure) else "The result"
        sources = *files_behind(structure), *map(Path, result.meta.sources)
        found = kept_frames(result, name, frame, replicate)
        return [replace(each, sources=sources, labelled=labelled) for each in found]
    if replicate is not None:
        raise ArgumentError(
            option("replicate"),
            " chooses among the frames that a result keeps. Leave it out, or give only a result.",
        )
    molecule = open_molecule(structure, trajectory, frame or 0)
    return [replace(molecule, labelled=labelled) if labelled else molecule]


def loaded(source: Any) -> Any:
    if not is_path(source):
        return source
    path = user_path(source)
    return load(path) if is_result(path) else path
