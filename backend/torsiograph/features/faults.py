"""What impossible bond lengths mean: a strained model, a junk frame, or input to refuse."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.features.layout import Layout
from torsiograph.io.sources import Chunk, FrameSource
from torsiograph.messages import counted, listed, option
from torsiograph.model.amino_acids import BACKBONE_ATOMS
from torsiograph.model.molecules import in_peptides
from torsiograph.numerics.geometry import boxes
from torsiograph.numerics.geometry.torsions import LONGEST_BOND, SHORTEST_BOND

# No model is so strained that a bond lies outside these lengths, in Å.
_STRAINED = (0.3, 4.0)
# Atoms in the wrong order are still neighbours; those in different periodic images are not.
_ACROSS_THE_BOX = 15.0
# A bond between heavy atoms is outside these lengths only for a moment. One that stays outside
# joins an atom to a hydrogen or to a second neighbour.
_USUAL = (1.15, 2.15)


def frames_to_drop(
    source: FrameSource, frames: NDArray[np.int64], faults: NDArray[np.int32], layout: Layout
) -> tuple[NDArray[np.bool_], list[str]]:
    """Which of `frames` are junk, and notes. More than a few isolated ones are refused."""
    bad, notes = faults > 0, []
    if allowed := _allowed_strain(source, layout):
        few = bad & (faults <= allowed)
        strained = [
            row for row in np.flatnonzero(few) if _Frame(source, frames[row], layout).is_strained
        ]
        if strained:
            bad[strained] = False
            example = _Frame(source, frames[strained[0]], layout).worst_bond
            notes.append(_strain_note(source, example))
    junk = frames[bad]
    if not len(junk):
        return bad, notes
    if len(junk) > min(len(frames) // 10, max(2, len(frames) // 100)):
        raise _Frame(source, junk[0], layout).refusal(f"{len(junk):,} of {len(frames):,} frames")
    for frame in junk:
        if not (suspect := _Frame(source, frame, layout)).is_finite:
            raise suspect.refusal("")
    notes.append(
        f"{source.name}: dropped {counted(len(junk), 'frame')} with impossible bond lengths "
        f"(frame {listed([str(frame) for frame in junk], 8)})."
    )
    return bad, notes


def check_lasting_bonds(source: FrameSource, preview: Chunk, layout: Layout) -> list[str]:
    """Refuse atoms that have changed places with a near neighbour, which no one frame shows.

    A few such bonds in a single frame or a structure file get a note.
    """
    backbone = np.column_stack([layout.groups.atom_named(name) for name in BACKBONE_ATOMS])
    # These are checked even where no dihedral has them: a wrong C or N looks like a gap.
    amino_acids = layout.residue_groups[in_peptides(layout.protein.residues)]
    paths = backbone[amino_acids], layout.quadruples[:, :3], layout.quadruples[:, 1:]
    pairs = np.vstack([path[:, start : start + 2] for path in paths for start in (0, 1)])
    pairs = pairs[(pairs >= 0).all(axis=1)]
    pairs = pairs[np.unique(pairs @ [len(layout.topology.atoms), 1], return_index=True)[1]]
    if not source.ordered:
        pairs = pairs[np.equal(*layout.groups.of_atom[pairs.T])]
    lengths = boxes.image_distances(*preview, *pairs.T)
    odd = np.flatnonzero(((lengths < _USUAL[0]) | (lengths > _USUAL[1])).all(axis=0))
    if not len(odd):
        return []
    atoms = layout.topology.atoms.take(pairs[odd[0]])
    seen = (
        f"the bond {'-'.join(atoms.name)} at {atoms.residue_name[1]} {atoms.number[1]} stays "
        f"{lengths[:, odd[0]].mean():.1f} Å long"
    )
    if len(odd) > (_allowed_strain(source, layout) if len(lengths) > 1 else _few(layout)):
        raise _mismatch(source, layout, f"{seen} ({counted(len(odd), 'such bond')})")
    return [_strain_note(source, seen)]


def _strain_note(source: FrameSource, example: str) -> str:
    return f"{source.name} has a few strained bonds, which were kept: {example}."


def _allowed_strain(source: FrameSource, layout: Layout) -> int:
    return _few(layout) if source.experimental or source.frame_count == 1 else 0


def _few(layout: Layout) -> int:
    return max(8, len(layout.quadruples) // 50)


def _mismatch(source: FrameSource, layout: Layout, seen: str) -> InputError:
    return InputError(
        f"{source.name} does not match the atom order or names of {layout.topology.name}: {seen}. "
        "Give the topology that these coordinates were written with."
    )


class _Frame:
    """The faulty bonds of one frame."""

    def __init__(self, source: FrameSource, frame: int, layout: Layout) -> None:
        self.source, self.frame, self.layout = source, frame, layout
        points, box = source.read(np.array([frame]), int(layout.quadruples.max()) + 1)
        first, second = layout.bonds
        lengths = boxes.image_distances(points, box, first, second)[0]
        faulty = ~((lengths >= SHORTEST_BOND) & (lengths <= LONGEST_BOND))
        faulty[np.argmax(np.abs(lengths - (SHORTEST_BOND + LONGEST_BOND) / 2))] = True
        self.bonds, self.lengths = np.flatnonzero(faulty), lengths[faulty]
        no_box = np.zeros_like(box)
        self.direct = boxes.image_distances(points, no_box, first[faulty], second[faulty])[0]
        self.is_finite = bool(np.isfinite(points[0, layout.quadruples]).all())
        self.has_box = bool(boxes.reciprocal(box).any())

    @property
    def is_strained(self) -> bool:
        return bool(((self.lengths > _STRAINED[0]) & (self.lengths < _STRAINED[1])).all())

    @property
    def worst_bond(self) -> str:
        worst = int(np.argmax(self.lengths))
        return self.layout.describe_bond(self.bonds[worst], self.lengths[worst])

    def refusal(self, extent: str) -> InputError:
        name = self.source.name
        seen = f"in frame {self.frame} {self.worst_bond}, and {extent} have such bonds"
        if not self.is_finite:
            dihedral = int(self.bonds[np.argmin(np.isfinite(self.lengths))]) // 3
            return InputError(
                f"{name}: frame {self.frame} has coordinates that are not finite (NaN or infinity) "
                f"near {self.layout.protein.labels[dihedral][0]}, so the simulation blew up or the "
                "file is damaged. Leave that frame out with ",
                option("start"),
                " or ",
                option("stop"),
                ".",
            )
        if not self.lengths.any():
            return InputError(
                f"{name} is damaged or has blank frames: {seen}. "
                "Copy it again, or leave those frames out with ",
                option("start"),
                " or ",
                option("stop"),
                ".",
            )
        most_bonds = len(self.bonds) > 2 * len(self.layout.quadruples)
        if most_bonds or np.median(self.direct) < _ACROSS_THE_BOX:
            return _mismatch(self.source, self.layout, seen)
        cause = "it has no usable box"
        if self.has_box:
            cause = "it was then fitted, so its box cannot mend it"
        return InputError(
            f"The protein in {name} is split across the periodic box, and {cause}: {seen}. "
            "Give the raw trajectory, or make the protein whole before any fitting "
            "(gmx trjconv -pbc mol; autoimage in cpptraj)."
        )
