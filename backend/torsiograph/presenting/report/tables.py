"""A result's tables as the report shows them: headings in words, and the residues of each cell."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import SelectionError
from torsiograph.model.labels import LABEL_COLUMNS
from torsiograph.model.residues import Residues
from torsiograph.model.selector import ways_to_write
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.report.sentences import with_names_of_states

MOST_ROWS = 50_000
_DIGITS = 4
# Of these, the least value is the first that a reader looks for.
_LEAST_FIRST = re.compile(r"(.+_)?q|(rank|length|distance|index|frame|replicate|community)(_[ab])?")
_ENDS = {"residue": "residue", "kind": "dihedral", "group": "group"}
_RANGE = re.compile(r".+:-?\d+[A-Za-z]?--?\d+[A-Za-z]?")
# The user's own text may look like a residue's id.
_FREE_TEXT = re.compile(r"state|source|result|name(_b)?|(.+_)?group(_[abc])?")


def tables(result: Presentable, shorten: Callable[[str], str]) -> Iterator[dict[str, Any]]:
    """`shorten` takes the folders out of a text."""
    for name, table in result.tables.items():
        schema = result.schema.get(name)
        if schema and schema.repeats:
            continue
        test = schema.test if schema and schema.test in table else None
        shown = take_rows(table, _kept_rows(table, test))
        yield {
            "name": name,
            "meaning": with_names_of_states(result, schema.meaning) if schema else "",
            "total": row_count(table),
            "passing": test and int(table[test].sum()),
            "columns": [
                _described(result, name, column) | _cells(result, shown, column, shorten)
                for column in shown
                # A residue's name has its label already.
                if not ("label" in column and LABEL_COLUMNS.column(column))
            ],
        }


def _kept_rows(table: Table, test: str | None) -> NDArray | slice:
    """Rows that pass their test are the last to be left out."""
    if test is None or row_count(table) <= MOST_ROWS:
        return slice(MOST_ROWS)
    return np.sort(np.argsort(~table[test], kind="stable")[:MOST_ROWS])


def _described(result: Presentable, name: str, column: str) -> dict[str, Any]:
    meaning = result.column(name, column)
    title, state = _title(result.tables[name], column, getattr(result.meta, "states", ()))
    return {
        "name": column,
        "title": title,
        "detail": " ".join(filter(None, [state, meaning.unit and f"({meaning.unit})"])),
        "meaning": with_names_of_states(result, str(meaning)),
        "leastFirst": bool(_LEAST_FIRST.fullmatch(column)),
    }


def _title(table: Table, column: str, states: Sequence[str]) -> tuple[str, str]:
    """The column's name in words, and that of its state. In a pair, a and b are the two ends."""
    if match := re.fullmatch(r"(.+)_([a-z])(\d?)", column):
        base, place = match[1], ord(match[2]) - ord("a")
        if base in _ENDS and f"{base}_a" in table:
            return f"{_ENDS[base]} {place + 1}", ""
        own_row = "state" in table and table[column].dtype.kind == "U"
        if place < len(states) and not own_row and match[2] != "q":
            return base.replace("_", " "), states[place] + f", run {match[3]}" * bool(match[3])
    return column.replace("_", " "), ""


def _cells(
    result: Presentable, table: Table, name: str, shorten: Callable[[str], str]
) -> dict[str, Any]:
    """Its `values`. For text, those are places in `texts`, each of which has its `residues`."""
    column = table[name]
    if column.dtype.kind == "f":
        return {"values": rounded(column).tolist()}
    if column.dtype.kind != "U":
        return {"values": column.tolist()}
    texts, places = np.unique(column, return_inverse=True)
    cells = {"values": places.tolist(), "texts": list(map(shorten, texts.tolist()))}
    # Pooled rows are of other proteins, and a residue's second id is in another state's numbering.
    foreign = "result" in table or (name == "residue_b" and "residue" in table)
    if foreign or _FREE_TEXT.fullmatch(name):
        return cells
    read = [_read(result.protein.residues, text) for text in texts.tolist()]
    if not any(indices for _, indices in read):
        return cells
    return cells | {"texts": [text for text, _ in read], "residues": [own for _, own in read]}


def _read(residues: Residues, text: str) -> tuple[str, list[int]]:
    """An id, a path or a selection: with names for its ids, and the residues that it holds."""
    with suppress(KeyError):
        (index,) = residues.indices([text]).tolist()
        return str(residues.spoken[index]), [index]
    words, indices = re.split(r"([,\s]+)", text), []
    for word in words[::2]:
        with suppress(KeyError, SelectionError):
            found = residues.select(word) if _RANGE.fullmatch(word) else residues.indices([word])
            indices += found.tolist()
    return "".join(residues.spoken_of(words).tolist()).replace(",", ", ").replace(
        "  ", " "
    ), indices


def rounded(column: NDArray) -> NDArray[np.float64]:
    """To four digits, or to a whole number if that has more."""
    values = column.astype(np.float64)
    sizes = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)
    scale = 10.0 ** np.clip(_DIGITS - 1 - np.floor(np.log10(sizes)), 0, 300)
    return np.rint(values * scale) / scale


def residue_names(residues: Residues) -> dict[str, Any]:
    """What the page calls each residue, and every word that a search may call it by."""
    return {
        "names": residues.spoken.tolist(),
        "chains": residues.chains.tolist(),
        "numbers": [residue.number for residue in residues],
        "words": [sorted(ways_to_write(residue)) for residue in residues],
        "own": [[*filter(None, [each.label]), *each.groups] for each in residues],
    }
