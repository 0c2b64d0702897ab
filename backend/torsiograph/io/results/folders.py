"""Result folders. docs/results.md describes the format."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from torsiograph import registry
from torsiograph.errors import StorageError
from torsiograph.io import atomic
from torsiograph.io.arrays import read_array, write_array
from torsiograph.io.pdb_text import pdb_text
from torsiograph.io.results.contents import FOLDER_ENTRIES, SUMMARY, is_result, read_summary
from torsiograph.io.results.destinations import check_destination
from torsiograph.io.results.format_1_tables import read_format_1_table
from torsiograph.io.results.migrations import FORMAT, current_summary
from torsiograph.io.results.proteins import read_protein, write_protein
from torsiograph.io.results.sources import recorded_sources, sources_entry
from torsiograph.io.results.tables import LazyTables, read_table, write_table
from torsiograph.io.results.users_files import carry_users_files
from torsiograph.io.simulations import result_within
from torsiograph.model.protein import Protein, Structure
from torsiograph.model.record import Record, made_from
from torsiograph.model.summary import from_entries
from torsiograph.runtime import parallel, progress
from torsiograph.runtime.user_paths import user_path
from torsiograph.version import __version__

# Adds files, such as figures, to the draft of a result. It may give back the result with the tables
# that it made on the way, which are then written too.
Decorator = Callable[[Path], Record | None]


def save(
    result: Record,
    folder: str | os.PathLike[str],
    *decorators: Decorator,
    overwrite: bool = False,
) -> Path:
    """Write a result, whole or not at all."""
    folder = user_path(folder)
    check_destination(folder, overwrite)
    with atomic.replacing(folder) as draft:
        # Gigabytes of arrays are copied while the figures are drawn and the tables written.
        with parallel.meanwhile() as for_arrays, parallel.meanwhile() as for_tables:
            _write(result, draft, folder.resolve(), None, decorators, for_arrays, for_tables)
        progress.report("Saving", 1, 1)
        # Another writer may have finished meanwhile.
        check_destination(folder, overwrite)
        if is_result(folder):
            carry_users_files(folder, draft)
    return folder


def read_folder(folder: str | os.PathLike[str]) -> Any:
    """The result in a folder, of the class that the registry has for its kind."""
    folder = result_within(user_path(folder))
    if not folder.exists():
        atomic.clear_abandoned(folder.resolve().parent)
    if not is_result(folder):
        cause = f"has no readable {SUMMARY}" if folder.exists() else "does not exist"
        raise StorageError(f"{folder} {cause}. Give a result folder that torsiograph wrote.")
    try:
        return _read(folder, None, folder)
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise StorageError(
            f"{folder} is damaged or incomplete ({error}). Copy or compute it again."
        ) from error


def _write(
    result: Record,
    folder: Path,
    final_place: Path,
    inherited: Protein | None,
    decorators: Sequence[Decorator],
    start_array: Callable[..., None],
    start_copy: Callable[..., None],
) -> None:
    """Each of the last two starts calls on a thread of its own."""
    progress.report("Saving")
    folder.mkdir()
    for name, array in result.arrays.items():
        start_array(write_array, folder / f"{name}.npy", array)
    if result.protein is not inherited:
        write_protein(folder / "protein", result.protein)
        if result.protein.structure is not None:
            _write_pdb(folder / "structure.pdb", result.protein.structure)
    structures = result.structure_files()
    for name, structure in structures.items():
        _write_pdb(folder / name, structure)
    for name, part in result.parts.items():
        _write(part, folder / name, final_place / name, result.protein, (), start_array, start_copy)
    for decorate in decorators:
        if isinstance(fuller := decorate(folder), Record):
            result = fuller
    shapes = {
        name: write_table(folder, name, rows, start_copy) for name, rows in result.tables.items()
    }
    summary = {
        "format": FORMAT,
        "kind": result.kind,
        "version": __version__,
        **result.summary,
        "contents": {
            "tables": shapes,
            "arrays": list(result.arrays),
            "parts": list(result.parts),
            "structures": list(structures),
            "figures": sorted(path.name for path in folder.glob("figures/*")),
            "own_protein": result.protein is not inherited,
            "sources": sources_entry(result.meta.sources, final_place),
        },
    }
    (folder / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(summary)) + b"\n")


def _write_pdb(file: Path, structure: Structure) -> None:
    file.write_text(pdb_text(structure), encoding="ascii", errors="replace", newline="\n")


def _read(folder: Path, inherited: Protein | None, whole: Path) -> Record:
    summary = read_summary(folder)
    version, kind, _, contents = (summary.pop(entry) for entry in FOLDER_ENTRIES)
    if version > FORMAT or (result_type := registry.result_class(kind)) is None:
        raise StorageError(
            f"{folder} was written by a newer torsiograph or by an extension (format {version}, "
            f"kind {kind}). Upgrade torsiograph, or install that extension, to open it."
        )
    for name in (*contents["tables"], *contents["arrays"], *contents["parts"]):
        if not re.fullmatch(r"[\w-]+", name):
            raise ValueError(f"{name!r} cannot be the name of one of its files")
    protein = read_protein(folder / "protein", version) if contents["own_protein"] else inherited
    if protein is None:
        raise StorageError(f"{folder} is only a part of a result. Give {folder.parent} instead.")
    parsers = {
        name: read_table(folder, name, shape)
        if version > 1
        else read_format_1_table(folder / f"{name}.csv", shape, kind, summary, protein.residues)
        for name, shape in contents["tables"].items()
    }
    result = result_type(
        protein,
        from_entries(current_summary(summary, version), result_type.summary_type),
        LazyTables(parsers),
        {name: read_array(folder / f"{name}.npy") for name in contents["arrays"]},
        {name: _read(folder / name, protein, whole) for name in contents["parts"]},
    )
    return made_from(result, whole, *recorded_sources(folder))
