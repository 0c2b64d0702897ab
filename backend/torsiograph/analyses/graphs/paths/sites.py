"""The ends of a path: residues by name, or those near a ligand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from torsiograph.errors import SelectionError
from torsiograph.messages import Message, listed, option, residue
from torsiograph.model.protein import Protein, Structure, loose_atoms
from torsiograph.numerics.arrays import Indices

NEAR = "near:"
# In Å: a ligand that comes no closer than this is in the solvent.
_BOUND = 5.0
# A ligand that is bound in a smaller share of the frames gets a note.
_LASTING = 0.9


class Site(NamedTuple):
    residues: Indices
    notes: list[str]


def site(proteins: Sequence[Protein], text: str, radius: float) -> Site:
    """A selection whose terms may also be `near:ATP`, `near:B:301` or `near:A:14`.

    `proteins` are the states, with the same residues. A ligand may be in any one of them.
    """
    terms = proteins[0].residues.selector.own_words.terms(text) or [""]
    found = [
        _near(proteins, term[len(NEAR) :], radius)
        if term.lower().startswith(NEAR)
        else _named(proteins, term, radius)
        for term in terms
    ]
    residues = np.unique(np.concatenate([each.residues for each in found]))
    return Site(residues, [note for each in found for note in each.notes])


def pocket(proteins: Sequence[Protein], ligand: int, radius: float) -> Site:
    """What a residue that is a ligand or a sugar touches."""
    return _near(proteins, proteins[0].residues[ligand].id, radius)


def _named(proteins: Sequence[Protein], term: str, radius: float) -> Site:
    """A ligand that is no residue, since it was left out or is in one state only, has a site."""
    try:
        return Site(proteins[0].residues.select(term), [])
    except SelectionError:
        if not any(each.structure and _ligand(each, term).any() for each in proteins):
            raise
    found = _near(proteins, term, radius)
    note = f"{term} is not in the graph, so its site is the residues within {radius:g} Å of it."
    return Site(found.residues, [note, *found.notes])


def _near(proteins: Sequence[Protein], name: str, radius: float) -> Site:
    """The residues with a heavy atom within `radius` of one of `name`.

    A ligand may come and go. It counts as bound in the kept frames in which it touches the residue
    that it touches most, and its site is what it touches in half of those.
    """
    protein = _holder(proteins, name)
    structure = protein.require_structure()
    heavy = ~structure.atoms.is_hydrogen
    centre = np.flatnonzero(_atoms_of(protein, name) & heavy)
    is_ligand = bool(_ligand(protein, name).any())
    own = np.flatnonzero(heavy & (structure.residue >= 0))
    own = np.setdiff1d(own, centre) if is_ligand else own
    is_followed = is_ligand and centre[-1] < structure.frames.shape[1]
    frames = structure.frames if is_followed else structure.coordinates[None]
    gaps = np.full((len(frames), len(protein.residues)), np.inf)
    for row, points in zip(gaps, frames, strict=True):
        np.minimum.at(row, structure.residue[own], KDTree(points[centre]).query(points[own])[0])
    touched = gaps <= radius
    if not touched.any():
        raise _out_of_reach(name, radius, gaps, is_followed)
    bound = touched[:, touched.sum(axis=0).argmax()]
    residues = np.flatnonzero(touched[bound].mean(axis=0) >= 0.5)
    if bound.mean() >= _LASTING:
        return Site(residues, [])
    note = Message(
        f"{name} comes and goes. Its site is where it lies most often, in {bound.sum()} of "
        f"{len(bound)} frames: ",
        listed(map(residue, protein.residues.ids[residues]), 8),
        ".",
    )
    return Site(residues, [note])


def _out_of_reach(name: str, radius: float, gaps: NDArray, is_followed: bool) -> SelectionError:
    where = f"any of the {len(gaps)} kept frames" if len(gaps) > 1 else "the first frame"
    seen = (
        f"No residue lies within {radius:g} Å of {name} in {where}; the nearest is "
        f"{gaps.min():.1f} Å away."
    )
    if gaps.min() <= _BOUND:
        return SelectionError(f"{seen} Raise ", option("radius"), ".")
    cure = "Name the residues of its site"
    if not is_followed:
        cure = "This result has it in no other frame. Read the trajectories again, or name residues"
    return SelectionError(f"{seen} It is not bound there. {cure}.")


def _holder(proteins: Sequence[Protein], name: str) -> Protein:
    bound = (each for each in proteins if each.structure and _ligand(each, name).any())
    return next(bound, proteins[0])


def _ligand(protein: Protein, name: str) -> NDArray[np.bool_]:
    structure = protein.require_structure()
    named = np.strings.upper(structure.atoms.residue_name) == name.upper()
    return loose_atoms(protein) & (named | (_places(structure) == name))


def _places(structure: Structure) -> NDArray[np.str_]:
    atoms = structure.atoms
    return np.strings.add(np.strings.add(atoms.chain, ":"), atoms.number.astype(str))


def _atoms_of(protein: Protein, name: str) -> NDArray[np.bool_]:
    structure = protein.require_structure()
    if (ligand := _ligand(protein, name)).any():
        return ligand
    try:
        return np.isin(structure.residue, protein.residues.select(name))
    except SelectionError as error:
        others = structure.residue < 0
        kept = {*zip(structure.atoms.residue_name[others], _places(structure)[others], strict=True)}
        known = ", ".join(f"{other} ({place})" for other, place in sorted(kept)[:12])
        raise SelectionError(
            f"{error} Nor is {name} a ligand; the structure has {known or 'none'}."
        ) from None
