"""The ends of a path: residues by name, or those near a ligand."""

import re

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from torsiograph.errors import SelectionError
from torsiograph.model.protein import Protein
from torsiograph.numerics.ranking import Indices

NEAR = "near:"


def site(protein: Protein, text: str, radius: float) -> Indices:
    """A selection whose terms may also be `near:ATP`, `near:B:301` or `near:A:14`."""
    terms = [term for term in re.split(r"[,\s]+", text) if term] or [""]
    found = [
        _near(protein, term[len(NEAR) :], radius)
        if term.lower().startswith(NEAR)
        else protein.residues.select(term)
        for term in terms
    ]
    return np.unique(np.concatenate(found))


def _near(protein: Protein, name: str, radius: float) -> Indices:
    """The residues with a heavy atom within `radius` of one of `name`, in the first frame."""
    structure = protein.require_structure()
    heavy = ~structure.atoms.is_hydrogen
    centre = KDTree(structure.coordinates[_atoms_of(protein, name) & heavy])
    own = heavy & (structure.residue >= 0)
    distances = np.asarray(centre.query(structure.coordinates[own])[0])
    if not (distances <= radius).any():
        raise SelectionError(
            f"No residue lies within {radius:g} Å of {name}; the nearest is "
            f"{distances.min():.1f} Å away. Raise --radius."
        )
    return np.unique(structure.residue[own][distances <= radius])


def _atoms_of(protein: Protein, name: str) -> NDArray[np.bool_]:
    structure = protein.require_structure()
    atoms, ligand = structure.atoms, structure.residue < 0
    ids = np.strings.add(np.strings.add(atoms.chain, ":"), atoms.number.astype(str))
    named = ligand & ((np.strings.upper(atoms.residue_name) == name.upper()) | (ids == name))
    if named.any():
        return named
    try:
        return np.isin(structure.residue, protein.residues.select(name))
    except SelectionError as error:
        kept = sorted({*zip(atoms.residue_name[ligand], ids[ligand], strict=True)})[:12]
        listed = ", ".join(f"{ligand_name} ({place})" for ligand_name, place in kept)
        raise SelectionError(
            f"{error} Nor is {name} a ligand; the structure has {listed or 'none'}."
        ) from None
