"""Scenes in a viewer's own atom indices."""

import numpy as np

from torsiograph.errors import InputError
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import places_among
from torsiograph.presenting import listings, placing
from torsiograph.presenting.picture import Picture, composed, picture_of
from torsiograph.presenting.presentable import Presentable
from torsiograph.presenting.scene import Legend, Scene
from torsiograph.server.molecules import ViewerMolecule
from torsiograph.server.requests import Answer, Request
from torsiograph.server.workspace import locate


def draw(
    request: Request,
    result: str,
    atoms: str,
    top: int | None = None,
    percentile: float | None = None,
    kinds: str | None = None,
    source: str | None = None,
    separation: int | None = None,
    width_range: str | None = None,
    column: str | None = None,
    color_limit: float | None = None,
    chain: str | None = None,
) -> Answer:
    opened, molecule = request.workspace.result(locate(result)), request.workspace.molecule(atoms)
    scene = opened.scene(EdgeFilter(top, percentile, kinds, source, separation))
    column = _main_column(opened) if column == "" else column
    picture = picture_of(opened, locate(result).name, scene, column, width_range, color_limit)
    answer = _answer(picture, scene, molecule, chain)
    if separation is None and not len(scene.cylinders.radii):
        near = opened.scene(EdgeFilter(top, percentile, kinds, source, 1))
        if len(near.cylinders.radii):
            answer["notes"].append(
                "All of these join neighbours along the chain. Set separation to 1 to draw them."
            )
    return answer


def color(
    request: Request,
    result: str,
    atoms: str,
    column: str | None = None,
    color_limit: float | None = None,
    chain: str | None = None,
) -> Answer:
    opened, molecule = request.workspace.result(locate(result)), request.workspace.molecule(atoms)
    column = column or _main_column(opened)
    picture = picture_of(opened, locate(result).name, None, column, color_limit=color_limit)
    return _answer(picture, Scene(Legend(column)), molecule, chain)


def table(request: Request, result: str, atoms: str, name: str, chain: str | None = None) -> Answer:
    opened, molecule = request.workspace.result(locate(result)), request.workspace.molecule(atoms)
    listing = listings.of_table(opened, name)
    target = _target(molecule, molecule.place(opened.protein, chain).partners)
    anchors = target.anchors(opened.protein.residues)
    ends = [[target.index[row] for row in anchors[each] if row >= 0] for each in listing.residues]
    return {"columns": listing.columns, "rows": listing.rows, "ends": ends}


def highlight(request: Request, atoms: str, indices: list[int]) -> Answer:
    molecule = request.workspace.molecule(atoms)
    target = _target(molecule, np.arange(len(molecule.residues)))
    return placing.highlighted(indices, molecule.residues, target)


def placed(scene: Scene, protein: Protein, molecule: ViewerMolecule) -> Answer:
    """A scene that belongs to no result."""
    return _answer(composed(protein, molecule.name, scene), scene, molecule, None)


def _main_column(result: Presentable) -> str:
    if not result.main_column:
        raise InputError(f"This {result.kind} result has no values for residues. Open another.")
    return result.main_column


def _answer(picture: Picture, scene: Scene, molecule: ViewerMolecule, chain: str | None) -> Answer:
    """A picture as it travels, less what lies on residues that the molecule lacks."""
    partners = molecule.place(picture.protein, chain).partners
    answer = placing.placed(picture, _target(molecule, partners))
    shown = (partners[picture.cylinders.residues] >= 0).all(axis=1)
    edges = {name: column[shown] for name, column in scene.edges.items()}
    listing, lost = listings.of_edges(picture.protein, edges), int((~shown).sum())
    entries = [entry for legend in picture.legends for entry in legend.entries]
    return {
        **answer,
        "legend": {"title": scene.legend.title, "entries": entries},
        "edges": {"columns": list(edges), "rows": listings.rows_of(edges)},
        "table": {"columns": listing.columns, "rows": listing.rows},
        "separation": scene.separation,
        "notes": [f"{lost:,} edges end on residues that {molecule.name} lacks."] if lost else [],
    }


def _target(molecule: ViewerMolecule, partners: np.ndarray) -> placing.Target:
    return placing.Target(
        molecule.atoms,
        molecule.index,
        places_among(partners, len(molecule.residues))[molecule.residue],
        molecule.coordinates,
        lambda name: np.append(molecule.rows_named(name), -1)[partners],
    )
