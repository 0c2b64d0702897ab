"""Result folders. docs/results.md describes the format."""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from torsiograph import progress
from torsiograph.errors import StorageError
from torsiograph.model.protein import Protein
from torsiograph.model.results.base import Result, result_class
from torsiograph.model.tables import Table, row_count
from torsiograph.storage import atomic
from torsiograph.storage.arrays import read_array, write_array
from torsiograph.storage.csv_tables import column_types, parse_csv, write_csv
from torsiograph.storage.pdb import pdb_text
from torsiograph.storage.proteins import read_protein, write_protein
from torsiograph.version import __version__

FORMAT = 1
SUMMARY = "summary.json"
_FOLDER_ENTRIES = ("format", "kind", "version", "contents")
# Files that torsiograph makes from a result; they go when it is replaced.
_DERIVED = {"protein", "figures", "structure.pdb", "report.html", "angles.csv"}
_PROTEIN_FILES = ("protein.json", "coordinates.npy", "frames.npy")

# Adds files, such as figures, to the draft of a result.
Decorator = Callable[[Result, Path], None]


def save(
    result: Result,
    folder: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    decorate: Decorator | None = None,
) -> Path:
    """Write a result, whole or not at all."""
    folder = Path(folder).expanduser()
    check_destination(folder, overwrite)
    with atomic.replacing(folder) as draft:
        _write(result, draft, None, decorate)
        progress.report("Saving", 1, 1)
        # Another writer may have finished meanwhile.
        check_destination(folder, overwrite)
        if is_result(folder):
            _carry_users_files(folder, draft)
    return folder


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that `save` would refuse, so that no work is wasted."""
    if Path.cwd().is_relative_to(folder.resolve()):
        raise StorageError(f"{folder} holds the current folder. Name a new folder for the result.")
    _check_place(folder)
    atomic.clear_abandoned(folder.resolve().parent)
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not is_result(folder):
        raise StorageError(
            f"{folder} exists and is not a torsiograph result, so it is never overwritten. "
            "Choose another name."
        )
    if not overwrite:
        raise StorageError(
            f"{folder} already exists. Choose another name, or replace it with --overwrite."
        )


def _check_place(folder: Path) -> None:
    place = folder.resolve()
    # Unlike Path.exists, this takes a folder that may not be entered for one that is absent.
    existing = next((path for path in place.parents if os.access(path, os.F_OK)), place.parent)
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise StorageError(
            f"Cannot write {folder}: {existing} is not a folder that you may write to. "
            "Choose another place."
        )
    if os.path.ismount(place):
        raise StorageError(f"{folder} is a whole disk or volume. Name a new folder inside it.")
    if place.is_dir() and not os.access(place, os.W_OK):
        raise StorageError(f"{folder} is read-only. Choose another name, or allow writing to it.")
    if is_result(place.parent) and place.name in _own_entries(place.parent):
        raise StorageError(
            f"{folder} belongs to the result in {place.parent}. Choose another name."
        )


def is_result(folder: Path) -> bool:
    try:
        return set(_FOLDER_ENTRIES) <= _read_summary(folder).keys()
    except (OSError, ValueError):
        return False


def load(folder: str | os.PathLike[str]) -> Result:
    """Open a result folder. Large arrays are mapped, not read."""
    folder = Path(folder).expanduser()
    if not folder.exists():
        atomic.clear_abandoned(folder.resolve().parent)
    if not is_result(folder):
        cause = f"has no readable {SUMMARY}" if folder.exists() else "does not exist"
        raise StorageError(f"{folder} {cause}. Give a result folder that torsiograph wrote.")
    try:
        return _read(folder, None)
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise _damaged(folder, error) from error


def _write(
    result: Result, folder: Path, inherited: Protein | None, decorate: Decorator | None
) -> None:
    folder.mkdir()
    if result.protein is not inherited:
        write_protein(folder / "protein", result.protein)
        if result.protein.structure is not None:
            text = pdb_text(result.protein.structure)
            (folder / "structure.pdb").write_text(
                text, encoding="ascii", errors="replace", newline="\n"
            )
    for name, table in result.tables.items():
        write_csv(folder / f"{name}.csv", [table])
    for name, array in progress.track(result.arrays.items(), "Saving", len(result.arrays)):
        write_array(folder / f"{name}.npy", array)
    for name, part in result.parts.items():
        _write(part, folder / name, result.protein, None)
    if decorate is not None:
        decorate(result, folder)
    summary = {
        "format": FORMAT,
        "kind": result.kind,
        "version": __version__,
        **result.summary,
        "contents": {
            "tables": {
                name: {"rows": row_count(table), "columns": column_types(table)}
                for name, table in result.tables.items()
            },
            "arrays": list(result.arrays),
            "parts": list(result.parts),
            "figures": sorted(path.name for path in folder.glob("figures/*")),
            "own_protein": result.protein is not inherited,
        },
    }
    encoded = msgspec.json.encode(summary, enc_hook=lambda value: value.tolist())
    (folder / SUMMARY).write_bytes(msgspec.json.format(encoded) + b"\n")


def _read(folder: Path, inherited: Protein | None) -> Result:
    summary = _read_summary(folder)
    version, kind, _, contents = (summary.pop(entry) for entry in _FOLDER_ENTRIES)
    if version > FORMAT or (result_type := result_class(kind)) is None:
        raise StorageError(
            f"{folder} was written by a newer torsiograph (format {version}, kind {kind}). "
            "Upgrade torsiograph to open it."
        )
    for name in (*contents["tables"], *contents["arrays"], *contents["parts"]):
        if not re.fullmatch(r"[\w-]+", name):
            raise ValueError(f"{name!r} cannot be the name of one of its files")
    protein = read_protein(folder / "protein") if contents["own_protein"] else inherited
    if protein is None:
        raise StorageError(f"{folder} is only a part of a result. Give {folder.parent} instead.")
    return result_type(
        protein,
        summary,
        _StoredTables(folder, contents["tables"]),
        {name: read_array(folder / f"{name}.npy") for name in contents["arrays"]},
        {name: _read(folder / name, protein) for name in contents["parts"]},
    )


def _read_summary(folder: Path) -> dict[str, Any]:
    return msgspec.json.decode((folder / SUMMARY).read_bytes(), type=dict)


def _own_entries(folder: Path) -> set[str]:
    """The names that torsiograph uses at the top of this result."""
    contents = _read_summary(folder)["contents"]
    tables = (f"{name}.csv" for name in contents["tables"])
    arrays = (f"{name}.npy" for name in contents["arrays"])
    return {SUMMARY, *_DERIVED, *contents["parts"], *tables, *arrays}


def _users_files(folder: Path) -> Iterator[Path]:
    ours = _own_entries(folder)
    within = {
        "protein": _PROTEIN_FILES,
        "figures": _read_summary(folder)["contents"].get("figures", ()),
    }
    for entry in folder.iterdir():
        if entry.name not in ours:
            yield entry
        elif entry.name in within and entry.is_dir():
            yield from (each for each in entry.iterdir() if each.name not in within[entry.name])
        elif is_result(entry):
            yield from _users_files(entry)


def _carry_users_files(earlier: Path, draft: Path) -> None:
    """What the user has put into an earlier result survives its replacement."""
    for entry in _users_files(earlier):
        place = draft / entry.relative_to(earlier)
        if place.exists():
            raise StorageError(f"The new result would overwrite your own {entry}. Move it away.")
        place.parent.mkdir(parents=True, exist_ok=True)
        if entry.is_symlink():
            shutil.copy2(entry, place, follow_symlinks=False)
        elif entry.is_dir():
            shutil.copytree(entry, place, symlinks=True, copy_function=_link_or_copy)
        else:
            _link_or_copy(entry, place)


def _link_or_copy(original: str | Path, place: str | Path) -> None:
    """A link costs no space, and a log or trajectory that is still being written stays whole."""
    try:
        os.link(original, place)
    except OSError:
        shutil.copy2(original, place)


def _damaged(path: Path, error: Exception) -> StorageError:
    return StorageError(f"{path} is damaged or incomplete ({error}). Copy or compute it again.")


class _StoredTables(Mapping[str, Table]):
    """Read at once, so that the folder may change afterwards, but parsed when first needed."""

    def __init__(self, folder: Path, shapes: dict[str, dict[str, Any]]) -> None:
        self._folder, self._shapes = folder, shapes
        self._tables: dict[str, bytes | Table] = {
            name: (folder / f"{name}.csv").read_bytes() for name in shapes
        }

    def __getitem__(self, name: str) -> Table:
        if isinstance(table := self._tables[name], bytes):
            try:
                table = parse_csv(table, self._shapes[name]["columns"])
                if row_count(table) != (rows := self._shapes[name]["rows"]):
                    raise ValueError(f"it has {row_count(table):,} rows in place of {rows:,}")
                self._tables[name] = table
            except (ValueError, KeyError) as error:
                raise _damaged(self._folder / f"{name}.csv", error) from error
        return table

    def __contains__(self, name: object) -> bool:
        return name in self._shapes

    def __iter__(self) -> Iterator[str]:
        return iter(self._shapes)

    def __len__(self) -> int:
        return len(self._shapes)
