"""A viewer's own atoms as an operation's structure, and what it made of them in their indices.

No structure file is touched: the backend may be remote.
"""

from pathlib import Path

import numpy as np

from torsiograph.engineering.disulfides.showing import brief_table
from torsiograph.engineering.mutations.hydrogens import LONGEST_BOND
from torsiograph.engineering.operation import Listing
from torsiograph.engineering.structures import saving
from torsiograph.engineering.structures.molecule import Molecule, made_whole
from torsiograph.engineering.structures.revision import Extras, Revision
from torsiograph.messages import as_notes
from torsiograph.model.tables import records
from torsiograph.numerics.geometry.boxes import from_cell
from torsiograph.numerics.geometry.vectors import distance
from torsiograph.server.molecules import ViewerMolecule
from torsiograph.server.requests import Answer, Request
from torsiograph.server.scenes import placed
from torsiograph.server.workspace import locate


def received(request: Request, atoms: str) -> Molecule:
    """The attachments are the cell, and each atom's occupancy, B-factor and formal charge."""
    theirs = request.workspace.molecule(atoms)
    cell = request.floats(0, (6,))[0]
    occupancy, b_factor, charge = request.floats(1, (len(theirs.atoms), 3))[0].T
    extras = Extras(occupancy.astype(float), b_factor.astype(float), charge.astype(np.int64))
    box = from_cell(cell[:3], cell[3:])
    return made_whole(Molecule(theirs.name, theirs.atoms, theirs.coordinates, box, extras=extras))


def shown(request: Request, atoms: str, made: Listing | Molecule, pdb: bool) -> Answer:
    """With `pdb`, an edit is also attached as a whole file."""
    theirs = request.workspace.molecule(atoms)
    if isinstance(made, Listing):
        return _listed(made, theirs)
    if pdb:
        request.attach(saving.structure_text(made, pdb=True).encode())
    return _patch(made, theirs)


def files(
    request: Request,
    atoms: str,
    output: str,
    directory: str | None = None,
    inputs: list[str] | None = None,
) -> Answer:
    """What saving as `output` would write, an attachment for each of the `endings` of its name."""
    molecule, path = received(request, atoms), Path(output)
    if directory is not None:  # then the viewer's files are this machine's too
        sources = tuple(map(Path, inputs or ()))
        saving.check_destination(locate(output, directory), sources, overwrite=True)
    contents = saving.file_contents(molecule, path)
    for data in contents.values():
        request.attach(data)
    lines = [*as_notes(molecule.notes), *saving.advice(molecule, path)]
    return {"endings": [each.name.removeprefix(path.stem) for each in contents], "lines": lines}


def _listed(listing: Listing, theirs: ViewerMolecule) -> Answer:
    answer = {"pairs": records(listing.table), "table": brief_table(listing.table)}
    if listing.scene is None:
        return {**answer, "ends": theirs.index[listing.ends]}
    scene = placed(*listing.scene, theirs)
    return {**scene, **answer, "ends": [cylinder[:2] for cylinder in scene["cylinders"]]}


def _patch(edited: Molecule, theirs: ViewerMolecule) -> Answer:
    step, after = edited.revision, edited.atoms
    assert step is not None
    rows = np.flatnonzero(step.rebuilt | (edited.points != theirs.coordinates[step.origin]).any(1))
    columns = (step.added, after.name, after.residue_name, after.element, *edited.points.T)
    sulfurs = np.flatnonzero(step.rebuilt & (after.name == "SG"))
    return {
        "disulfides": edited.disulfides,
        "origin": theirs.index[step.origin],
        "removed": theirs.index[step.removed],
        "changed": list(
            zip(rows.tolist(), *(each[rows].tolist() for each in columns), strict=True)
        ),
        "edited": np.flatnonzero(step.rebuilt),
        "sulfurs": sulfurs,
        "bonded": np.isin(sulfurs, edited.bonded_sulfurs).any(),
        "bonds": _new_bonds(edited, step),
    }


def _new_bonds(edited: Molecule, step: Revision) -> list[tuple[int, int]]:
    """Each added atom's bonds, which are all within its residue."""
    residue, is_hydrogen = edited.residue_of_atom, step.atoms.is_hydrogen
    bonds = set()
    for atom in np.flatnonzero(step.added).tolist():
        heavy = np.flatnonzero((residue == residue[atom]) & ~is_hydrogen)
        gaps = distance(step.points[heavy], step.points[atom])
        held = heavy[[gaps.argmin()] if is_hydrogen[atom] else (gaps > 0) & (gaps < LONGEST_BOND)]
        bonds |= {(min(atom, other), max(atom, other)) for other in held.tolist()}
    return sorted(bonds)
