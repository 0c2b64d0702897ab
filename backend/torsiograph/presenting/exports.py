"""A result as a graph, a table or a structure, for other programs."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from torsiograph.errors import ArgumentError, InputError, require_choice
from torsiograph.io.pdb_text import pdb_text
from torsiograph.messages import Message, option
from torsiograph.model.edges import EdgeFilter, joins_nodes
from torsiograph.model.tables import Table, records, take_rows
from torsiograph.presenting.coloring import residue_values
from torsiograph.presenting.presentable import Presentable

if TYPE_CHECKING:
    import networkx

NodeLevel = Literal["residues", "dihedrals"]

# The sizes that the six characters of a B-factor show with two digits or more.
_SMALLEST_B, _LARGEST_B = 0.1, 9999


def filtered_table(result: Presentable, name: str | None, wanted: EdgeFilter) -> tuple[Table, str]:
    """A table of the result, by default the first, within the filter; and a sentence on it."""
    chosen = name or next(iter(result.tables))
    require_choice("table", chosen, list(result.tables))
    meaning = f"It holds the table {chosen}"
    if others := ", ".join(other for other in result.tables if other != chosen):
        meaning = Message(meaning, "; ", option("table"), f" can choose {others}")
    if name is None and wanted.kinds:
        meaning = "It holds what a viewer draws for those kinds"
    return result.exported(name, wanted), Message(meaning, ".")


def to_networkx(result: Presentable, nodes: NodeLevel, wanted: EdgeFilter) -> "networkx.Graph":
    """Nodes and edges carry the columns of their tables; a missing value is left out.

    In a comparison, an edge's `weight` is the size of its difference.
    """
    import networkx

    require_choice("nodes", nodes, get_args(NodeLevel))
    node_table, edges = (_of_residues if nodes == "residues" else _of_dihedrals)(result, wanted)
    if "weight" not in edges:
        edges = {"weight": np.abs(edges["difference"]), **edges}
    graph = networkx.Graph()
    key = "residue" if nodes == "residues" else "label"
    graph.add_nodes_from((row[key], row) for row in _rows(node_table))
    graph.add_edges_from((_end(row, "a"), _end(row, "b"), row) for row in _rows(edges))
    return graph


def pdb_with_column(result: Presentable, column: str | None) -> tuple[str, str]:
    """The structure with a residue column as its B-factors, and a sentence on what they hold."""
    structure = result.protein.require_structure()
    if column is None and not (column := result.main_column):
        return pdb_text(structure), "The B-factors are 0: this result has no values for residues."
    values = np.nan_to_num(residue_values(result, column), posinf=0, neginf=0)
    largest, power = np.abs(values).max(), 0
    if largest and not _SMALLEST_B <= largest <= _LARGEST_B:
        power = 1 - math.floor(math.log10(largest))
    scaled = f" times 1e{power}" if power else ""
    meaning = f"The B-factors hold {column}{scaled}."
    # The spare last entry serves the -1 of caps and ligands.
    b_factors = np.append(values * 10.0**power, 0)[structure.residue]
    return f"REMARK 999 {meaning}\n{pdb_text(structure, b_factors)}", meaning


def _of_residues(result: Presentable, wanted: EdgeFilter) -> tuple[Table, Table]:
    protein, residues = result.protein, result.protein.residues
    nodes = {"name": residues.names, "chain": residues.chains}
    nodes["number"] = np.array([residue.number for residue in residues])
    if protein.structure is not None:
        points = protein.structure.coordinates[protein.anchor_atoms].astype(float).round(3)
        nodes |= dict(zip("xyz", points.T, strict=True))
    if "residue_edges" not in result.tables:
        raise InputError(
            f"This {result.kind} result has no edges. Give a network, or export a table as .csv."
        )
    columns = result.tables["residues"]
    rows = residues.indices(columns["residue"])
    # Gephi and Cytoscape write a node's label on it.
    nodes = {**take_rows(nodes, rows), **columns, "label": residues.spoken[rows]}
    return nodes, result.exported("residue_edges", wanted)


def _of_dihedrals(result: Presentable, wanted: EdgeFilter) -> tuple[Table, Table]:
    if not joins_nodes(result.protein, result.tables.get("edges", {})):
        raise ArgumentError(
            f"This {result.kind} result has no edges between dihedrals. Use residues as nodes."
        )
    dihedrals, residues = result.protein.nodes, result.protein.residues
    nodes = {
        "label": np.array([".".join(label) for label in result.protein.labels]),
        "residue": residues.ids[dihedrals.residue],
        "name": residues.names[dihedrals.residue],
        "kind": dihedrals.kind_names,
    }
    return nodes, result.exported("edges", wanted)


def _rows(table: Table) -> Iterator[dict[str, Any]]:
    for row in records(table):
        yield {name: value for name, value in row.items() if value is not None}


def _end(edge: dict[str, Any], side: str) -> str:
    residue, kind = edge.pop(f"residue_{side}"), edge.pop(f"kind_{side}", None)
    return f"{residue}.{kind}" if kind else residue
