"""What an edit starts from and ends in."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.structures.revision import Revision
from torsiograph.engineering.structures.saving import save
from torsiograph.engineering.structures.snapshot import RECORDS, Snapshot
from torsiograph.errors import ArgumentError
from torsiograph.features.assembly import Assembly, remaining_links
from torsiograph.io.files import extension
from torsiograph.io.opening import is_path, open_system
from torsiograph.io.origins import files_behind
from torsiograph.numerics.geometry.boxes import make_whole, minimum_image, reciprocal
from torsiograph.numerics.geometry.vectors import distance
from torsiograph.runtime.user_paths import user_path

# In Å. Few simulations of a protein have a shorter edge.
_SMALLEST_BOX = 30.0


class Molecule(Snapshot):
    """One frame with every atom of its file, as an edit gives it. Editing it gives a new one.

    Attributes
    ----------
    name : str
        That of its source.
    atoms : Atoms
        Arrays of each atom's `name`, `element`, `chain` and so on.
    points, box : (atoms, 3) and (3, 3) arrays
        The coordinates and the periodic box's vectors, in Å.
    findings, notes : tuple of str
        What its edits did, and what to beware of.
    sources : tuple of pathlib.Path
        The files that it came from. It is never saved over them.
    records, extras, revision
        The text of its PDB or mmCIF file, what a viewer gives instead, and the last step taken.
    labelled : Residues or None
        Those of the result that it came from, with the user's labels.

    Examples
    --------
    >>> opened = tg.reduce_disulfide("oxidized.pdb", "A:14", "A:38")
    >>> tg.reduce_disulfide(opened, "A:5", "A:55").disulfides
    [('A:30', 'A:51')]
    """

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
        """Write the structure, and beside it the input for psfgen, tleap and pdb2gmx.

        Parameters
        ----------
        path : path
            Its ending, ``.pdb`` or ``.cif``, chooses the format.
        overwrite : bool
            Whether to replace earlier files.

        Returns
        -------
        list of pathlib.Path
            The files, the structure first.

        Examples
        --------
        >>> files = tg.reduce_disulfide("oxidized.pdb", "A:14", "A:38").save("open.pdb")
        >>> [file.name for file in files[:3]]
        ['open.pdb', 'open.plain.pdb', 'open.pdb2gmx.txt']
        """
        return save(self, user_path(path), overwrite)

    def __repr__(self) -> str:
        return "\n".join([f"<torsiograph structure {self.name}>", *self.findings, *self.notes])


def open_molecule(source: Any, trajectory: Any = None, frame: int = 0) -> Molecule:
    """A frame of a file or a library's object, or of the `trajectory` that goes with it."""
    if isinstance(source, Molecule):
        return source
    source, trajectory = (user_path(s) if is_path(s) else s for s in (source, trajectory))
    if is_path(source) and (source / "structure.pdb").exists():
        source /= "structure.pdb"
    topology, (frames,) = open_system(source, [] if trajectory is None else [trajectory])
    if not -frames.frame_count <= frame < frames.frame_count:
        raise ArgumentError(
            f"{frames.name} has no frame {frame}. Choose from 0 to {frames.frame_count - 1}."
        )
    frame %= frames.frame_count
    points, box = frames.read(np.array([frame]), len(topology.atoms))
    sources = *files_behind(source), *files_behind(trajectory)
    molecule = Molecule(topology.name, topology.atoms, points[0], box[0], sources=sources)
    if is_path(source) and extension(source) in RECORDS and topology.frame and trajectory is None:
        records = RECORDS[extension(source)].read(source)
        molecule = replace(molecule, points=topology.frame[0][0], records=records)
        if frame:
            molecule = _moved(molecule, points[0])
    if frames.frame_count > 1:
        molecule = molecule.noting(
            f"Used frame {frame} of the {frames.frame_count:,} in {frames.name}, counting from 0."
        )
    return made_whole(molecule)


def _moved(molecule: Molecule, points: NDArray[np.float32]) -> Molecule:
    atoms, none = molecule.atoms, np.zeros(len(points), bool)
    same = np.arange(len(points))
    return molecule.revised(Revision(atoms, molecule.points, atoms, points, same, none, none))


def made_whole(molecule: Molecule) -> Molecule:
    """What the periodic box has split or set apart is put together; the rest stays as it is."""
    layout, box = molecule.layout, molecule.box[None]
    if not reciprocal(box).any() or _is_crystal(molecule):
        return molecule
    frames = molecule.points[None].copy()
    assembly = Assembly(layout, frames[0], box[0])
    # A free ligand stays with the solvent around it.
    assembly.companions = [each for each in assembly.companions if each.touches]
    assembly.assemble(frames, box)
    make_whole(frames, box, remaining_links(layout))
    moved = distance(frames[0], molecule.points) > 1
    if not moved.any():
        return molecule
    note = "The periodic box split molecules, or set them apart; they are now whole and together"
    if moved[molecule.residue_of_atom >= 0].any():
        note = "The periodic box split the protein; it is now whole"
    points = np.where(moved[:, None], frames[0], molecule.points)
    return _moved(molecule, points).noting(f"{note}.")


def _is_crystal(molecule: Molecule) -> bool:
    """There the next cell holds other molecules. A viewer tells no space group, only the cell."""
    is_small = np.linalg.norm(molecule.box, axis=1).min() < _SMALLEST_BOX
    if not (is_small or (molecule.records and molecule.records.is_crystal)):
        return False
    quadruples = molecule.layout.quadruples
    bonds = np.vstack([quadruples[:, :2], quadruples[:, 2:], molecule.bonded_sulfurs])
    vectors = molecule.points[bonds[:, 0]] - molecule.points[bonds[:, 1]]
    return bool(distance(vectors, minimum_image(vectors, molecule.box)).max() < 1)
