"""Tables as CSV files that a spreadsheet opens safely and that read back unchanged."""

import csv
import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from torsiograph.model.tables import Table, row_count

# A spreadsheet runs a cell that starts with one of these; an apostrophe in front keeps it text.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_TYPES = {"b": "boolean", "i": "integer", "u": "integer", "f": "number"}
_DTYPES = {"boolean": bool, "integer": np.int64, "number": np.float64, "text": str}
_CELLS_AT_ONCE = 1 << 19


def column_types(table: Table) -> dict[str, str]:
    return {name: _TYPES.get(column.dtype.kind, "text") for name, column in table.items()}


def write_csv(
    path: Path, parts: Iterable[Table], copy: Callable[[bytes], object] | None = None
) -> int:
    """Write tables with the same columns, one below the other. Gives the file's CRC-32.

    `copy` gets each block of the file as well.
    """
    checksum = 0
    with path.open("wb") as file:
        for block in map(str.encode, _text_blocks(parts)):
            file.write(block)
            checksum = zlib.crc32(block, checksum)
            if copy:
                copy(block)
    return checksum


def parse_csv(
    data: bytes, types: Mapping[str, str], separator: str = ",", decimal: str = "."
) -> Table:
    import pandas as pd

    frame = pd.read_csv(
        io.BytesIO(data),
        sep=separator,
        decimal=decimal,
        index_col=False,
        usecols=list(types),
        dtype={name: _DTYPES[kind] for name, kind in types.items()},
        keep_default_na=False,
        na_values={name: [""] for name, kind in types.items() if kind == "number"},
    )
    table = {}
    for name, kind in types.items():
        column = frame[name].str.removeprefix("'") if kind == "text" else frame[name]
        table[name] = column.to_numpy(_DTYPES[kind])
    return table


def _text_blocks(parts: Iterable[Table]) -> Iterator[str]:
    for number, table in enumerate(parts):
        if number == 0:
            yield ",".join(_as_text(name) for name in table) + "\n"
        step = max(1, _CELLS_AT_ONCE // len(table))
        for start in range(0, row_count(table), step):
            cells = []
            block = (column[start : start + step] for column in table.values())
            for dtype, columns in groupby(block, attrgetter("dtype")):
                if dtype.kind == "f":
                    digits = 7 if dtype == np.float32 else 10
                    cells.append(_lines(np.column_stack(list(columns)), digits).splitlines())
                else:
                    cells += map(_cells, columns)
            yield "\n".join(map(",".join, zip(*cells, strict=True))) + "\n"


def _lines(values: NDArray[np.floating], digits: int) -> str:
    # One format for them all is several times faster than one for each value.
    line = ",".join([f"%.{digits}g"] * values.shape[1]) + "\n"
    return (line * len(values) % tuple(values.ravel().tolist())).replace("nan", "")


def _cells(column: NDArray) -> list[str]:
    values = column.tolist()
    if column.dtype.kind == "b":
        return ["true" if value else "false" for value in values]
    if column.dtype.kind in "iu":
        return list(map(str, values))
    quoted = {value: _as_text(str(value)) for value in set(values)}
    return list(map(quoted.__getitem__, values))


def _as_text(text: str) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(["'" + text if text.startswith(_FORMULA_STARTS) else text, ""])
    return line.getvalue().removesuffix(",\r\n")
