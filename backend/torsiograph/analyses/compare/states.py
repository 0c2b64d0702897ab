"""States made comparable: the same dihedrals in the same order, in windows of one duration."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.requirements import moving_dihedrals, require_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.compare.distributions import Distributions
from torsiograph.analyses.compare.windows import TIME_BLOCKS, Windowing, shared_windows
from torsiograph.analyses.result import Result
from torsiograph.errors import InputError
from torsiograph.messages import listed, option
from torsiograph.model.alignment import UNKNOWN, match_residues
from torsiograph.model.molecules import in_polymers
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.turns import Turns

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class MatchedState:
    """`angles` hold what all states share, in one order, under this state's own ids.

    `whole` is the protein before matching, and `residues` are the shared ones' indices in it.
    """

    name: str
    angles: Angles
    whole: Protein
    residues: Indices
    windowing: Windowing
    _measured: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @property
    def protein(self) -> Protein:
        return self.angles.protein

    def is_all_of(self, angles: Angles) -> bool:
        """Whether matching left these angles as they were."""
        return (
            angles.labels == self.angles.labels
            and angles.protein.residues == self.protein.residues
            and np.array_equal(angles.folded, self.angles.folded)
        )

    def once(self, measure: Callable[..., Found], *arguments: Hashable) -> Found:
        """`measure(self, *arguments)`, remembered, as the first state meets every other one."""
        if (measure, arguments) not in self._measured:
            self._measured[measure, arguments] = measure(self, *arguments)
        return self._measured[measure, arguments]

    @cached_property
    def windows(self) -> list[list[Turns]]:
        """For each replicate, stretches of one length in time that cover it."""
        return self.windowing.cut(self.angles.replicates)

    @cached_property
    def distributions(self) -> Distributions:
        """Of all its frames, since a run's length does not bias them."""
        return Distributions.of(self.angles.series)


def match_states(
    results: Sequence[Result], names: Sequence[str]
) -> tuple[list[MatchedState], list[str]]:
    """The states of these results, and notes on what matching them took."""
    sources = [
        moving_dihedrals(require_frames(result, TIME_BLOCKS, "A comparison", pooling=True))
        for result in results
    ]
    _require_one_folding(sources, names)
    proteins = [source.protein for source in sources]
    residues, notes = _shared_residues(proteins, names)
    mutated = _mutated(proteins, residues)
    dihedrals = _shared_dihedrals(proteins, residues, mutated)
    if dihedrals.shape[1] < 2:
        raise InputError(
            f"{' and '.join(names)} share fewer than two dihedrals. Select the same residues."
        )
    notes += _notes_on_matching(proteins, names, residues, dihedrals, mutated)
    matched = [_take(*each) for each in zip(sources, residues, dihedrals, strict=True)]

    windowings, window_notes = shared_windows(matched, names)
    notes += window_notes
    states = [
        MatchedState(*each)
        for each in zip(names, _fold_alike(matched), proteins, residues, windowings, strict=True)
    ]
    return states, notes


def _require_one_folding(sources: Sequence[Angles], names: Sequence[str]) -> None:
    folds = [source.folds for source in sources]
    if len(set(folds)) > 1:
        raise InputError(
            f"{names[folds.index(False)]} was made with ",
            option("no_fold"),
            f" and {names[folds.index(True)]} "
            "without, so ring flips count as motion in one only. Make both with the same folding.",
        )


def _shared_residues(
    proteins: Sequence[Protein], names: Sequence[str]
) -> tuple[Indices, list[str]]:
    """States × shared residues: the index of each in each protein."""
    reference, notes = proteins[0].residues, []
    partners = [np.arange(len(reference))]
    for protein, name in zip(proteins[1:], names[1:], strict=True):
        matching = match_residues(reference, protein.residues, (names[0], name))
        partners.append(matching.partners(len(reference)))
        if not matching.by_id:
            ids = zip(
                reference.ids[matching.first], protein.residues.ids[matching.second], strict=True
            )
            here, there = next(pair for pair in ids if pair[0] != pair[1])
            notes.append(
                f"Matched residues by sequence: {here} of {names[0]} is {there} of {name}, and so "
                f"on. The ids shown are those of {names[0]}."
            )
    table = np.array(partners)
    shared = table.min(axis=0) >= 0
    for index in np.flatnonzero(shared & ~in_polymers(reference)):
        makes = {_make_of(each, own) for each, own in zip(proteins, table[:, index], strict=True)}
        if len(makes) > 1:
            shared[index] = False
            notes.append(
                f"{reference.names[index]} {reference.ids[index]} has other atoms or dihedrals in "
                "another state, so it counts as another molecule there."
            )
    return table[:, shared], notes + _unshared_molecules(proteins, names, table[:, shared])


def _make_of(protein: Protein, residue: int) -> tuple:
    """What tells two ligands of one name apart, as when both are LIG."""
    nodes, structure = protein.nodes, protein.structure
    torsions = () if nodes.atoms is None else nodes.atoms[nodes.residue == residue]
    heavy = (
        structure.atoms.name[(structure.residue == residue) & ~structure.atoms.is_hydrogen]
        if structure
        else ()
    )
    return tuple(torsions), tuple(sorted(heavy))


def _unshared_molecules(
    proteins: Sequence[Protein], names: Sequence[str], shared: Indices
) -> list[str]:
    notes = []
    for protein, name, own in zip(proteins, names, shared, strict=True):
        residues = protein.residues
        if len(alone := np.setdiff1d(np.flatnonzero(~in_polymers(residues)), own)):
            molecules = listed((f"{residues.names[i]} {residues.ids[i]}" for i in alone), 6)
            notes.append(f"In {name} but not in every state, so not compared itself: {molecules}.")
    return notes


def _mutated(proteins: Sequence[Protein], residues: Indices) -> NDArray[np.bool_]:
    codes = np.array(
        [
            np.array(list(protein.residues.sequence))[own]
            for protein, own in zip(proteins, residues, strict=True)
        ]
    )
    return ((codes != codes[0]) & (codes != UNKNOWN) & (codes[0] != UNKNOWN)).any(axis=0)


def _shared_dihedrals(
    proteins: Sequence[Protein], residues: Indices, mutated: NDArray[np.bool_]
) -> Indices:
    """States × shared dihedrals: the index of each in each protein, in the first one's order."""
    kinds = [
        kind for kind in proteins[0].nodes.kinds if all(kind in p.nodes.kinds for p in proteins)
    ]
    table = np.array(
        [
            each.node_slots[np.ix_(own, list(map(each.nodes.kinds.index, kinds)))]
            for each, own in zip(proteins, residues, strict=True)
        ]
    )
    lost = [not kind.survives_mutation for kind in kinds]
    table[:, np.outer(mutated, lost)] = -1
    shared = table[:, (table >= 0).all(axis=0)]
    return shared[:, np.argsort(shared[0])]


def _take(angles: Angles, residues: Indices, dihedrals: Indices) -> Angles:
    protein = angles.protein
    if np.array_equal(residues, range(len(protein.residues))) and np.array_equal(
        dihedrals, range(len(protein.nodes))
    ):
        return angles
    return angles.take(dihedrals, residues=residues)


def _fold_alike(matched: Sequence[Angles]) -> list[Angles]:
    """Bare arrays do not know which groups are symmetric, so they learn it from the others."""
    period = np.min([angles.protein.nodes.period for angles in matched], axis=0)
    alike = []
    for angles in matched:
        nodes = replace(angles.protein.nodes, period=period)
        alike.append(replace(angles, protein=replace(angles.protein, nodes=nodes)))
    return alike


def _notes_on_matching(
    proteins: Sequence[Protein],
    names: Sequence[str],
    residues: Indices,
    dihedrals: Indices,
    mutated: NDArray[np.bool_],
) -> list[str]:
    notes = []
    if mutated.any():
        mutations = [
            f"{proteins[0].residues.ids[indices[0]]} "
            + "/".join(each.residues[i].name for each, i in zip(proteins, indices, strict=True))
            for indices in residues[:, mutated].T
        ]
        notes.append(f"Mutated, so compared up to chi1 only: {listed(mutations, 6)}.")
    left_out = [
        f"{len(protein.nodes) - dihedrals.shape[1]:,} of {name}"
        for protein, name in zip(proteins, names, strict=True)
        if len(protein.nodes) > dihedrals.shape[1]
    ]
    if left_out:
        notes.append(
            f"Compared the {dihedrals.shape[1]:,} dihedrals that all states share, "
            f"which leaves out {' and '.join(left_out)}."
        )
    return notes
