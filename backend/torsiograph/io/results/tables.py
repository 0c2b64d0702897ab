"""The tables of a result folder, which users open in spreadsheets and save again.

A spreadsheet sorts, rounds and retypes without a word, so a checksum tells whether a file is as it
was written. If it is not, a compressed copy is read in its place.
"""

import gzip
import logging
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from torsiograph.errors import StorageError
from torsiograph.io.csv_tables import column_types, parse_csv, write_csv
from torsiograph.io.results.contents import original_of
from torsiograph.messages import counted
from torsiograph.model.tables import Table, freeze, row_count

# A longer table fits in no spreadsheet, and its copy would be costly.
MOST_ROWS_COPIED = 1 << 20

# A table's entry in the summary: its rows, the types of its columns, and its checksum.
Shape = dict[str, Any]


def write_table(folder: Path, name: str, table: Table, start: Callable[..., None]) -> Shape:
    """`start` runs calls in order, on another thread."""
    file, rows = folder / f"{name}.csv", row_count(table)
    copy = partial(start, _append_compressed, original_of(folder, name))
    checksum = write_csv(file, [table], copy if rows <= MOST_ROWS_COPIED else None)
    return {"rows": rows, "columns": column_types(table), "crc32": checksum}


def read_table(folder: Path, name: str, shape: Shape) -> Callable[[], Table]:
    """Read now, so that the folder may change afterwards. The call parses, or refuses."""
    file, original = folder / f"{name}.csv", original_of(folder, name)
    data, checksum = file.read_bytes(), shape["crc32"]
    if zlib.crc32(data) == checksum:
        return partial(parse_csv, data, shape["columns"])
    if zlib.crc32(copy := _decompressed(original)) == checksum:
        return partial(_parse_copy, file, original, copy, shape)
    return partial(_refuse, file, original, max(0, data.count(b"\n") - 1), shape["rows"])


class LazyTables(Mapping[str, Table]):
    """Each is parsed when first needed."""

    def __init__(self, parsers: Mapping[str, Callable[[], Table]]) -> None:
        self._tables: dict[str, Callable[[], Table] | Table] = dict(parsers)

    def __getitem__(self, name: str) -> Table:
        if callable(table := self._tables[name]):
            self._tables[name] = table = table()
            freeze(table)
        return table

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def _append_compressed(copy: Path, block: bytes) -> None:
    copy.parent.mkdir(exist_ok=True)
    with copy.open("ab") as packed:
        packed.write(gzip.compress(block, compresslevel=1, mtime=0))


def _decompressed(copy: Path) -> bytes:
    try:
        return gzip.decompress(copy.read_bytes())
    except (OSError, EOFError, zlib.error):
        return b""


def _parse_copy(file: Path, original: Path, data: bytes, shape: Shape) -> Table:
    logging.getLogger(__name__).warning(
        f"{file} was changed after it was written, so its copy in {original.parent} is read."
    )
    return parse_csv(data, shape["columns"])


def _refuse(file: Path, original: Path, found: int, rows: int) -> NoReturn:
    change = f"has {counted(found, 'row')} in place of {rows:,}" if found != rows else "was changed"
    copy = "It is too long to have a copy" if rows > MOST_ROWS_COPIED else f"{original} is lost too"
    raise StorageError(
        f"{file} {change}, as happens when a spreadsheet saves it or a transfer is cut short. "
        f"{copy}. Restore the file, or compute the result again."
    )
