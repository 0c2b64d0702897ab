"""What the 3D view shows: the chain, sets of edges and ways to colour residues."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.messages import counted
from torsiograph.model.edges import EdgeFilter, joins_nodes
from torsiograph.model.protein import Protein, loose_atoms
from torsiograph.presenting import legend, palette
from torsiograph.presenting.coloring import column_in_words, columns_of
from torsiograph.presenting.picture import composed, picture_of, without_colors
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.report.tables import rounded
from torsiograph.presenting.scene import MOST_NAMES, Legend, Scene, span_of
from torsiograph.presenting.sticks import STICK_RADIUS, bonds_among, in_side_chain

MOST_EDGES = 2000
_FEW_EDGES = 20
_LIGAND = "#332288"
_NOTHING = Scene(Legend(""))


def view_data(
    result: Presentable, wanted: EdgeFilter, column: str | None = None
) -> dict[str, Any] | None:
    """It opens on the `wanted` edges and this `column`. None if there is no chain to draw."""
    protein = result.protein
    if protein.structure is None or len(protein.residues) < 2:
        return None
    opening = result.scene(wanted) if result.drawable or wanted != EdgeFilter() else _NOTHING
    points, atoms = _face_on(protein, opening), protein.structure.atoms
    scenes = _scenes(result, wanted, opening) if result.drawable else ()
    edge_sets = [_edge_set(protein, points, *each) for each in scenes if len(each[1].cylinders)]
    ligands = np.flatnonzero(loose_atoms(protein) & ~atoms.is_hydrogen)
    return {
        "anchors": points[protein.anchor_atoms].tolist(),
        "bonds": np.array([*protein.peptide_bonds, *protein.links]).tolist(),
        "ligands": list(
            zip(points[ligands].tolist(), atoms.residue_name[ligands].tolist(), strict=True)
        ),
        "sticks": list(_lasting_sticks(protein, points, opening)),
        "edgeSets": edge_sets,
        "colorings": list(_colorings(result, points, opening, column, bool(edge_sets))),
        "colors": {"plain": palette.NEUTRAL, "marked": palette.CHOSEN, "ligand": _LIGAND},
        "mostNames": MOST_NAMES,
        "legendWidth": legend.WIDTH,
    }


def _face_on(protein: Protein, opening: Scene) -> NDArray[np.float64]:
    """Coordinates in which the protein and the opening edges lie widest, with those in front."""
    points = protein.require_structure().coordinates.astype(np.float64)
    anchors = points[protein.anchor_atoms]
    ends = anchors[np.unique(opening.cylinders.residues)] if len(opening.cylinders) else anchors
    spreads = np.cov(anchors.T), np.cov(ends.T)
    axes = np.linalg.eigh(sum(each / (each.trace() or 1) for each in spreads))[1][:, ::-1]
    axes[:, 2] *= np.sign((ends.mean(axis=0) - anchors.mean(axis=0)) @ axes[:, 2]) or 1
    axes[:, 1] *= np.linalg.det(axes)  # or the view would be a mirror image
    anchors = anchors @ axes
    return (points @ axes - (anchors.min(axis=0) + anchors.max(axis=0)) / 2).round(2)


def _scenes(
    result: Presentable, wanted: EdgeFilter, opening: Scene
) -> Iterator[tuple[str, Scene, int]]:
    """Names, scenes and how many of their edges show at first. The slider reaches the rest."""
    shown = len(opening.cylinders)
    wider = result.scene(replace(wanted, top=max(shown, MOST_EDGES)))
    if np.array_equal(wider.cylinders.residues[:shown], opening.cylinders.residues):
        yield "main", wider, shown
    else:
        yield "main", opening, shown
        yield "all", wider, shown
    others = {
        name: EdgeFilter(MOST_EDGES, kinds=kinds) for name, kinds in result.edge_sets().items()
    }
    others["with neighbours"] = EdgeFilter(MOST_EDGES, separation=1)
    for name, each in others.items():
        scene = result.scene(each)
        if not np.array_equal(scene.cylinders.residues, wider.cylinders.residues):
            yield name, scene, min(max(shown, _FEW_EDGES), int(_passes(scene).sum()))


def _passes(scene: Scene) -> NDArray[np.bool_]:
    """Edges that have no test of their own are those of a graph, which has only tested ones."""
    every = np.ones(len(scene.cylinders), bool)
    return scene.edges.get("selected", scene.edges.get("changed", every))


def _edge_set(
    protein: Protein, points: NDArray, name: str, scene: Scene, shown: int
) -> dict[str, Any]:
    edges, passes = scene.edges, _passes(scene)
    # The slider counts the edges.
    title = scene.legend.title.replace(counted(len(passes), "pair"), "Pairs")
    scene = replace(scene, legend=replace(scene.legend, title=title))
    low, high = span_of(scene.cylinders.sizes[: shown or _FEW_EDGES])
    span = float(f"{low:.2g}"), float(f"{high:.2g}")
    own, bare = (composed(protein, "", each, span=span) for each in (scene, without_colors(scene)))
    cylinders, kinds = own.cylinders, None
    if joins_nodes(protein, edges) and not protein.nodes.are_residues and "kind_c" not in edges:
        symbols = protein.nodes.symbols
        kinds = [[symbols[kind] for kind in edges[end].tolist()] for end in ("kind_a", "kind_b")]
    return {
        "name": name,
        "shown": min(shown, len(cylinders)),
        "ends": points[cylinders.atom_indices(protein.residues, protein.atoms_named)].tolist(),
        "residues": cylinders.residues.tolist(),
        "kinds": kinds,
        "radii": cylinders.radii.round(3).tolist(),
        "colors": cylinders.colors.tolist(),
        "measure": scene.legend.width,
        "sizes": rounded(cylinders.sizes).tolist(),
        "q": rounded(edges["q"]).tolist() if "q" in edges else None,
        "passes": passes.tolist(),
        "names": list(without_colors(scene).names.items()),
        **{
            key: {"own": legend.laid_out(own, widths), "bare": legend.laid_out(bare, widths)}
            for key, widths in (("legends", True), ("legendsWithoutWidths", False))
        },
    }


def _colorings(
    result: Presentable, points: NDArray, opening: Scene, asked: str | None, has_edges: bool
) -> Iterator[dict[str, Any]]:
    """First the one asked for, or the scene's own, or the result's; or none, to show the edges."""
    if asked is not None:
        result.coloring(asked)  # refuses a column that it has not
    found = {column: _by_column(result, points, column) for column in columns_of(result)}
    found["nothing"] = _coloring(result.protein, points, "nothing", _NOTHING)
    first = result.opening_column or ("nothing" if has_edges else next(iter(found)))
    if opening.residue_colors:
        own = _coloring(result.protein, points, "role", opening)
        first = next((key for key, each in found.items() if each["each"] == own["each"]), "role")
        found[first] = found.get(first, own) | {"isInEdgeLegend": has_edges}
    yield found.pop(asked or first)
    yield from found.values()


def _by_column(result: Presentable, points: NDArray, column: str) -> dict[str, Any]:
    table, protein = result.tables["residues"], result.protein

    def of_residues(name: str) -> list[float]:
        values = np.full(len(protein.residues), np.nan)
        values[protein.residues.indices(table["residue"].tolist())] = table[name]
        return rounded(values).tolist()

    return _coloring(protein, points, column_in_words(result, column), result.coloring(column)) | {
        "values": of_residues(column),
        "q": of_residues(f"{column}_q") if f"{column}_q" in table else None,
        "unit": result.column("residues", column).unit,
        "legend": legend.laid_out(picture_of(result, "", None, column)),
    }


def _coloring(protein: Protein, points: NDArray, name: str, scene: Scene) -> dict[str, Any]:
    sticks = scene.sticks
    ends = sticks.points(protein, points).round(2).tolist()
    return {
        "name": name,
        "each": [
            scene.residue_colors.get(i, palette.NEUTRAL) for i in range(len(protein.residues))
        ],
        "sticks": [
            (*own, STICK_RADIUS, color, residue)
            for own, color, residue in zip(
                ends, sticks.colors.tolist(), sticks.residues.tolist(), strict=True
            )
        ],
        "names": list(scene.names.items()),
        "legend": legend.LegendLayout(),
    }


def _lasting_sticks(protein: Protein, points: NDArray, scene: Scene) -> Iterator[tuple]:
    """What the scene points out, and whole what has no chain. No colour means the residue's."""
    structure, residues = protein.require_structure(), protein.residues
    whole = {index: None for index, each in enumerate(residues) if not each.is_amino_acid}
    for residue, color in {**whole, **scene.side_chains}.items():
        rows = np.flatnonzero((structure.residue == residue) & ~structure.atoms.is_hydrogen)
        if residue not in whole:
            rows = rows[in_side_chain(structure.atoms.name[rows])]
        for ends in points[bonds_among(rows, points)].tolist():
            yield *ends, STICK_RADIUS, color, residue
    bonds = scene.bonds
    every = points[bonds.atom_indices(residues, protein.atoms_named)].tolist()
    columns = bonds.radii.tolist(), bonds.colors.tolist(), bonds.residues[:, 0].tolist()
    for ends, *rest in zip(every, *columns, strict=True):
        yield *ends, *rest
