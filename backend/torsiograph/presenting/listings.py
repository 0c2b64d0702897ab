"""Tables for a viewer's narrow panel: residues by name, then the column that matters."""

from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError
from torsiograph.model.labels import GROUP_TABLE
from torsiograph.model.protein import Protein
from torsiograph.model.residues import Residues
from torsiograph.model.tables import Table, take_rows
from torsiograph.presenting.coloring import column_in_words, residue_values
from torsiograph.presenting.presentable import Presentable

_TITLES = {
    "paths": "Paths",
    "hubs": "Hubs",
    "dihedral_changes": "Changed dihedrals",
    "residues": "Residues",
    GROUP_TABLE: "Pairs of groups",
}
# The first of these that a table of edges has is what its cylinders' widths stand for.
_EDGE_SIZES = ("difference", "usage_change", "usage", "weight")
_OF_EDGES = ("q", "usage_change_q", "type", "distance", "support")
_NAMING = ("residue", "name", "kind", "path", "from", "to", "residue_b", "name_b")


@dataclass(frozen=True)
class Shortlist:
    """`residues` has, for each row, the indices of the residues that it is about."""

    columns: list[str]
    rows: list[tuple]
    residues: list[list[int]]


def offered_tables(result: Presentable) -> list[dict[str, str]]:
    return [{"name": name, "title": _TITLES[name]} for name in _TITLES if name in result.tables]


def of_edges(protein: Protein, edges: Table) -> Shortlist:
    if not edges:
        return Shortlist([], [], [])
    shown = {
        heading: _with_kinds(protein, edges[f"residue_{end}"], edges.get(f"kind_{end}"))
        for heading, end in (("residue", "a"), ("with", "b"))
    }
    size = [name for name in _EDGE_SIZES if name in edges][:1]
    shown |= {name.replace("_", " "): edges[name] for name in (*size, *_OF_EDGES) if name in edges}
    return Shortlist(list(shown), rows_of(shown), [])


def of_table(result: Presentable, name: str) -> Shortlist:
    """What matters most comes first, and of tested rows there are only those that pass."""
    if name not in (offered := [each["name"] for each in offered_tables(result)]):
        raise ArgumentError(f"There is no table {name!r}. Choose from {', '.join(offered)}.")
    table, residues = result.tables[name], result.protein.residues
    if name in result.schema and (test := result.schema[name].test):
        table = take_rows(table, table[test])
        table = {column: values for column, values in table.items() if column != test}
    if name == GROUP_TABLE:
        return _of_groups(residues, table)
    leading = [result.opening_column or result.main_column or ""] if name != "paths" else []
    leading = ["divergence"] if "kind" in table else leading
    if name == "residues" and leading[0] in table:
        sizes = np.abs(residue_values(result, leading[0]))[residues.indices(table["residue"])]
        table = take_rows(table, np.lexsort((-np.abs(table[leading[0]].astype(float)), -sizes)))
    if "path" in table:
        members = [residues.indices(path.split()).tolist() for path in table["path"].tolist()]
        shown = {"path": np.array([" ".join(residues.spoken[each]) for each in members], str)}
    else:
        members = residues.indices(table["residue"])[:, None].tolist()
        shown = {"residue": _with_kinds(result.protein, table["residue"], table.get("kind"))}
    tests = (f"{column}_q" for column in leading)
    for column in (*leading, *tests, "q", *table):
        if column in table and column not in _NAMING:
            shown[column_in_words(result, column)] = table[column]
    return Shortlist(list(shown), rows_of(shown), members)


def _of_groups(residues: Residues, table: Table) -> Shortlist:
    pairs = zip(table["group_a"].tolist(), table["group_b"].tolist(), strict=True)
    members = [residues.select([f"group:{each}" for each in pair]).tolist() for pair in pairs]
    headings = {"group_a": "group", "group_b": "with", "per_pair": "per pair"}
    shown = {headings.get(name, name): table[name] for name in (*headings, *table)}
    return Shortlist(list(shown), rows_of(shown), members)


def rows_of(table: Table) -> list[tuple]:
    return list(zip(*map(_cells, table.values()), strict=True))


def _cells(column: NDArray) -> list:
    """Single precision is written with its own few digits: 0.1, and not 0.10000000149."""
    return (column.astype(str).astype(float) if column.dtype == np.float32 else column).tolist()


def _with_kinds(protein: Protein, ids: NDArray, kinds: NDArray | None) -> NDArray:
    """Such as Cys14 χ1. A long table repeats few of these."""
    spoken = dict(zip(protein.residues.ids.tolist(), protein.residues.spoken.tolist(), strict=True))
    symbols = {} if protein.nodes.are_residues else protein.nodes.symbols
    pairs = list(zip(ids.tolist(), repeat("") if kinds is None else kinds.tolist(), strict=False))
    words = {
        (id_, kind): f"{spoken[id_]} {symbols.get(kind, '')}".rstrip() for id_, kind in {*pairs}
    }
    return np.array([words[pair] for pair in pairs], object)
