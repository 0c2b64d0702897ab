"""Mutate residues."""

from typing import Any

from torsiograph.engineering.mutations import mutating
from torsiograph.engineering.structures.choosing import to_edit
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.model.words import Words, words


def mutate(
    structure: Any,
    *mutations: Words,
    trajectory: Any = None,
    frame: int | None = None,
    replicate: int | None = None,
) -> Molecule:
    """Replace residues by standard amino acids, each on the rotamer that clashes least.

    The backbone and all other residues stay where they are. A cysteine's disulfide is reduced
    first. A side chain that does not fit gets a note.

    Parameters
    ----------
    structure : path, Result, Molecule, mdtraj.Trajectory or MDAnalysis.Universe
    *mutations : str or sequence of str
        Such as ``A:23=ALA``, ``A:23=A`` or ``Y23A``.
    trajectory, frame, replicate : optional
        As in `reduce_disulfide`.

    Returns
    -------
    Molecule
        Write it with its `save`.

    Examples
    --------
    >>> tg.mutate("oxidized.pdb", "A:23=ALA", "F45G").findings
    ('Mutated TYR A:23 to ALA.', 'Mutated PHE A:45 to GLY.')
    """
    return mutating.mutate(to_edit(structure, trajectory, frame, replicate)[0], words(mutations))
