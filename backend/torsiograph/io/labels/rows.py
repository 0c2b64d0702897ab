"""The rows of a labels file, as a spreadsheet saves it or a person types it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from torsiograph.errors import InputError
from torsiograph.io.files import parsing, require_file
from torsiograph.model.labels import BETWEEN_GROUPS

MOST_CHARACTERS = 80
_COLUMNS = ("residue", "chain", "label", "group")
_SEPARATORS = ",;\t|"
# Excel and LibreOffice workbooks: a ZIP archive, or the older compound file.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_END = "<end of file>"


@dataclass(frozen=True)
class Row:
    """`is_text` tells that an apostrophe stood before the label, which keeps it from mending."""

    line: int
    selections: tuple[str, ...]
    label: str
    groups: tuple[str, ...]
    is_text: bool


def read_rows(path: Path) -> list[Row]:
    """Those that give a label or a group."""
    require_file(path)
    with parsing(path, "a CSV file"):
        text = _decoded(path)
        found = next(filter(None, (_table(path, text, each) for each in _SEPARATORS)), None)
    if found is None:
        raise InputError(
            f"{path} has no row of headings with residue, and label or group. Begin it with a "
            "line such as: residue,label,group"
        )
    rows = [_row(path, line, cells) for line, cells in found[1:]]
    if not (rows := [row for row in rows if row.label or row.groups]):
        raise InputError(f"{path} gives no residue a label or a group. Add a row such as A:14,P1")
    return rows


def _decoded(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{path} is a workbook. Save it as CSV UTF-8, and give that file.")
    try:
        return data.decode(json.detect_encoding(data))  # UTF-8 or UTF-16, with or without a BOM
    except UnicodeError:
        raise InputError(f"{path} is neither UTF-8 nor UTF-16. Save it as CSV UTF-8.") from None


def _table(path: Path, text: str, separator: str) -> list[tuple[int, dict[str, str]]]:
    """From the headings on: each line's number and cells. Empty with the wrong `separator`."""
    table: list[tuple[int, dict[str, str]]] = []
    headings: list[str] = []
    for line, cells in _records(text, separator):
        names = [cell.lstrip("# ").casefold().removesuffix("s") for cell in cells]
        if "residue" in names and {"label", "group"} & set(names):
            if twice := [name for name in _COLUMNS if names.count(name) > 1]:
                raise InputError(
                    f"{path} has two columns {twice[0]}. Keep one. A residue may have a row for "
                    "each of its groups."
                )
            headings = names
            table.append((line, {}))
        elif headings and cells[-1].endswith(_END):
            raise InputError(f"{path}, line {line}: a double quote is never closed. Close it.")
        elif headings and not cells[0].startswith("#"):
            if any(cells[len(headings) :]):
                raise InputError(
                    f"{path}, line {line}: there are more cells than headings. Put double quotes "
                    f"round a cell that holds {separator!r}."
                )
            table.append((line, dict(zip(headings, cells, strict=False))))
    return table


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the line that it starts on. A quote that is never closed swallows the `_END`."""
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    for cells in reader:
        if cells != [_END] and any(tidy := [_tidy(cell) for cell in cells]):
            yield line, tidy
        line = reader.line_num + 1


def _tidy(cell: str) -> str:
    """On one line, without what cannot be seen, so that it can be typed and is safe to print."""
    words = unicodedata.normalize("NFC", cell).split()
    return " ".join(filter(None, ("".join(filter(str.isprintable, word)) for word in words)))


def _row(path: Path, line: int, cells: dict[str, str]) -> Row:
    # An apostrophe in front keeps a cell text, in a spreadsheet and in a result's own tables.
    residue, chain, label, group = (cells.get(name, "").removeprefix("'") for name in _COLUMNS)
    groups = tuple(filter(None, map(str.strip, group.split(BETWEEN_GROUPS.strip()))))
    if (label or groups) and not residue:
        raise InputError(f"{path}, line {line}: {label or group} has no residue. Name one.")
    if max(map(len, (label, *groups))) > MOST_CHARACTERS:
        raise InputError(
            f"{path}, line {line}: a label or group has over {MOST_CHARACTERS} characters. "
            "Shorten it."
        )
    is_text = cells.get("label", "").startswith("'")
    return Row(line, _selections(residue, chain), label, groups, is_text)


def _selections(cell: str, chain: str) -> tuple[str, ...]:
    """Mends `Asp 147`, `10 – 20` and `14.0`."""
    cell = re.sub(r" ?([:,;-]) ?", r"\1", re.sub("[–−]", "-", cell))
    cell = re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell)
    cell = re.sub(r"\b([A-Za-z]+) (?=\d)", r"\1", cell)
    if chain:
        cell = re.sub(r"[^,; ]+", lambda term: f"{chain}:" * (":" not in term[0]) + term[0], cell)
    return tuple(re.findall(r"[^,;]+", cell))
