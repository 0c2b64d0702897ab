"""The whole frames that a result keeps, so that it can be drawn and compared on its own."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import InputError
from torsiograph.features.assembly import Assembly, Companion
from torsiograph.features.jumps import LEEWAY, jumped_frames
from torsiograph.features.layout import Layout, under_residue_ids
from torsiograph.features.measuring import Run
from torsiograph.io.sources import Chunk
from torsiograph.messages import option
from torsiograph.model.protein import Structure
from torsiograph.model.series import rows_by_run
from torsiograph.numerics.arrays import Indices, places_among
from torsiograph.numerics.geometry.vectors import distance
from torsiograph.runtime import parallel

KEPT_FRAMES = 240
KEPT_BYTES = 60 << 20
_FRAMES_PER_TASK, _ATOMS_PER_TASK = 40, 1 << 22
# Ions often follow the solvent, and are not worth decoding it. Those this near the rest are kept.
_TRAILING_ATOMS = 64
# In Å. A part of a protein keeps the ligands that come this close to one of its Cα atoms.
_LIGAND_REACH = 8.0
_FEWEST_TOGETHER = 0.1


def keep_structure(
    layout: Layout, runs: Sequence[Run], *, by_length: bool = False, strict: bool = False
) -> tuple[Structure, list[str]]:
    """The structure, and notes. Runs give as many frames each, unless `by_length`.

    A few frames whose chains cannot be put together are left out or, if `strict`, refused.
    """
    kept = _KeptFrames(layout, runs, by_length)
    sound = np.ones(len(kept.row), bool)
    notes: list[str] = []
    if (np.ptp(kept.mended, axis=0) > LEEWAY).any():
        # Chains that part may have been apart in the first frame, whose contacts are then false.
        kept = _KeptFrames(layout, runs, by_length, kept.place(int(kept.spread.argmin())))
        sound, notes = _without_jumps(kept, layout, runs, strict)
    first = kept.place(int(sound.argmax()))
    points, box = kept.reference if first == kept.origin else _whole_system(layout, runs, first)
    kept.assembly.assemble(points, box)

    companions = [each.atoms for each in kept.companions if kept.is_near(each, points[0])]
    atoms = np.concatenate([kept.assembly.protein_atoms, *companions])
    named = under_residue_ids(layout, layout.groups.atoms.take(atoms), layout.groups.home[atoms])
    frames, columns = kept.frames, np.isin(kept.atoms, atoms)
    structure = Structure(
        replace(named, chain=named.chain_or_segment, altloc=np.zeros(len(atoms), "U1")),
        layout.residue_of_atom[atoms],
        points[0, atoms],
        frames if sound.all() and columns.all() else frames[np.ix_(sound, columns)],
        kept.replicate[sound],
        kept.row[sound],
    )
    return structure, notes


class _KeptFrames:
    """Frames spread over the runs, assembled as the `origin`, a replicate and row, shows it.

    For each: the lengths of the links between chains as `stored` and as `mended`, and the `spread`
    of the Cα atoms as stored.
    """

    def __init__(
        self, layout: Layout, runs: Sequence[Run], by_length: bool, origin: tuple[int, int] = (0, 0)
    ) -> None:
        self._layout, self.origin = layout, origin
        self.reference = points, box = _whole_system(layout, runs, origin)
        self.assembly = assembly = Assembly(layout, points[0], box[0])
        self.companions = [each for each in assembly.companions if not each.is_included]
        molecules = [each.atoms for each in self.companions]
        end = max(each.max() for each in [assembly.protein_atoms, *molecules] if len(each) > 1)
        followed = takewhile(lambda atoms: atoms.max() <= end + _TRAILING_ATOMS, molecules)
        self.atoms = np.concatenate([assembly.protein_atoms, *followed])
        self._column = places_among(self.atoms, len(points[0]))

        most = max(2, min(KEPT_FRAMES, KEPT_BYTES // (12 * len(self.atoms))))
        rows = (_rows_by_length if by_length else _rows_of_each)(list(map(len, runs)), most)
        self.row = np.concatenate(rows)
        self.replicate = np.repeat(np.arange(len(runs)), [len(some) for some in rows])
        step = max(1, min(_FRAMES_PER_TASK, _ATOMS_PER_TASK // int(self.atoms.max())))
        tasks = [
            (run, some[start : start + step])
            for run, some in zip(runs, rows, strict=True)
            for start in range(0, len(some), step)
        ]
        answers = zip(*parallel.on_threads(self._read, tasks), strict=True)
        self.frames, self.stored, self.mended, self.spread = map(np.concatenate, answers)

    def place(self, frame: int) -> tuple[int, int]:
        return int(self.replicate[frame]), int(self.row[frame])

    def jumps(self) -> NDArray[np.bool_]:
        """Contacts × frames."""
        return np.array(
            [
                jumped_frames(self._of(each.chain), self._of(each.host), stored, mended)
                for each, stored, mended in zip(
                    self.assembly.contacts, self.stored.T, self.mended.T, strict=True
                )
            ]
        )

    def is_near(self, companion: Companion, first_frame: NDArray) -> bool:
        if self._layout.is_whole or len(companion.atoms) == 1:
            return True
        alphas, atom = self.assembly.alphas, companion.link[0]
        if distance(first_frame[atom], first_frame[alphas]).min() <= _LIGAND_REACH:
            return True
        return bool(distance(self._of([atom]), self._of(alphas)).min() <= _LIGAND_REACH)

    def _of(self, atoms: Indices | list[int]) -> NDArray[np.float32]:
        return self.frames[:, self._column[atoms]]

    def _read(self, task: tuple[Run, Indices]) -> tuple[NDArray, ...]:
        frames, boxes = task[0].read(task[1], int(self.atoms.max()) + 1)
        frames = np.ascontiguousarray(frames)
        links = np.array([each.link for each in self.assembly.contacts], np.intp).reshape(-1, 2).T
        stored = distance(frames[:, links[0]], frames[:, links[1]])
        spread = frames[:, self.assembly.alphas].var(axis=1).sum(axis=1)
        self.assembly.assemble(frames, boxes)
        mended = distance(frames[:, links[0]], frames[:, links[1]])
        return frames.take(self.atoms, axis=1), stored, mended, spread


def _rows_of_each(lengths: Sequence[int], most: int) -> list[Indices]:
    # Of very many runs, only some give frames.
    each, step = max(2, most // len(lengths)), -(-2 * len(lengths) // most)
    return [_spread(length, each * (number % step == 0)) for number, length in enumerate(lengths)]


def _rows_by_length(lengths: Sequence[int], most: int) -> list[Indices]:
    return rows_by_run(_spread(sum(lengths), most), lengths)


def _spread(length: int, count: int) -> Indices:
    return np.unique(np.linspace(0, length - 1, count).round().astype(np.intp))


def _whole_system(layout: Layout, runs: Sequence[Run], place: tuple[int, int]) -> Chunk:
    points, box = runs[place[0]].read(np.array([place[1]]), len(layout.topology.atoms))
    return np.ascontiguousarray(points), box


def _without_jumps(
    kept: _KeptFrames, layout: Layout, runs: Sequence[Run], strict: bool
) -> tuple[NDArray[np.bool_], list[str]]:
    jumps = kept.jumps()
    sound = jumps.sum(axis=0) == 0
    if sound.all():
        return sound, []
    contact = kept.assembly.contacts[int(jumps.sum(axis=1).argmax())]
    ends = np.isin(layout.anchor_atoms, contact.chain[[0, -1]])
    seen = (
        f"In {runs[kept.replicate[sound.argmin()]].name}, the chain "
        f"{'–'.join(layout.protein.residues.ids[ends])} jumps to another periodic image in "
        f"{1 - sound.mean():.0%} of the frames, and no box mends that, as after a fit."
    )
    cure = "the raw trajectory, or bring the chains together before any fitting"
    cure += " (gmx trjconv -pbc cluster; autoimage in cpptraj)"
    if strict or sound.mean() < _FEWEST_TOGETHER:
        raise InputError(f"{seen} Give {cure}, or take one chain with ", option("select"), ".")
    return sound, [
        f"{seen} The angles are right. RMSF, distances and hydrogen bonds come from the other "
        f"frames; to use all, give {cure}."
    ]
