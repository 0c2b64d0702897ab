"""What a search for conformations says."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations.kinetics import Traffic
from torsiograph.features.ensembles import NO_ORDER
from torsiograph.features.wells import in_degrees
from torsiograph.messages import Message, counted, in_prose, joined, listed, option, residue
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.clustering.sides import Sample
from torsiograph.numerics.clustering.tree import SplitTree

_FEWEST_VISITS = 5
# An error above this share of a population.
_ROUGH = 1 / 3


def short_names(names: Sequence[str]) -> list[str]:
    """Without their folder, if all share it."""
    paths = [PureWindowsPath(name) for name in names]  # takes either kind of slash
    if len({path.parent for path in paths}) > 1:
        return list(names)
    return [path.name for path in paths]


def number_finding(tree: SplitTree, sample: Sample, asked: int | None) -> Message:
    found = counted(len(tree), "conformation")
    if tree.supported < len(tree):
        return Message(
            f"The frames were cut into {len(tree)} groups as asked, but the test supports only "
            f"{counted(tree.supported, 'conformation')}. The other cuts fail it."
        )
    if tree.unfinished and asked:
        return Message(f"The frames were kept to {found} as asked; the test supports more.")
    if tree.unfinished:
        return Message(
            f"These frames hold more than {found}, which are kept to the clearest {len(tree)}. "
            "Choose another number with ",
            option("count"),
            ", or one region with ",
            option("select"),
            ".",
        )
    if len(tree) > 1:
        return Message(f"These frames hold {found}.")
    return Message(
        "These frames hold one conformation: no group of at least "
        f"{sample.fewest_frames / len(sample.points):.0%} of them is shown to lie beyond a gap, "
        f"with dihedrals turned by 30° or so in {counted(sample.fewest_residues, 'residue')}."
    )


def dihedral_words(protein: Protein, nodes: Indices, degrees: NDArray) -> Message:
    """Such as `Cys14 ψ −40°, Lys15 φ 60°`."""
    kinds = protein.nodes.kinds
    return joined(
        Message(
            residue(protein.residues.ids[protein.nodes.residue[node]]),
            f" {kinds[protein.nodes.kind[node]].symbol} {in_degrees(angle)}",
        )
        for node, angle in zip(nodes.tolist(), degrees.tolist(), strict=True)
    )


def conformation_finding(
    table: Table, row: int, names: NDArray[np.str_], visited: Mask, dihedrals: Message
) -> Message:
    runs = len(names)
    visitors = names[visited].tolist()
    where = ""
    if len(visitors) == runs > 1:
        where = ", in every run"
    elif runs > 1:
        where = f", in {len(visitors):,} of {runs:,} runs ({listed(visitors, 2)})"
    return Message(
        f"Conformation {row + 1}: {table['population'][row]:.1%} ± "
        f"{table['population_error'][row]:.1%} of the frames{where}.",
        *((" It stands out by ", dihedrals, ".") if dihedrals else ()),
    )


def divide_finding(traffic: Traffic, table: Table, has_kinetics: bool) -> Message:
    sides = table["side"] == 1, table["side"] == 2
    first, second = (
        f"{in_prose(list(map(str, table['conformation'][side])))} "
        f"({table['population'][side].sum():.0%} of the frames)"
        for side in sides
    )
    crossings = sum(traffic.transitions[np.ix_(*pair)].sum() for pair in (sides, sides[::-1]))
    crossing = "No run crosses it"
    if crossings:
        crossing = f"The runs cross it {counted(crossings, 'time')}"
    return Message(
        f"The main divide lies between conformation{'s' * int(sides[0].sum() > 1)} {first} and ",
        f"{second}. ",
        f"{crossing}. " * has_kinetics,
        "For just those two sides, give ",
        option("count", 2),
        ".",
    )


def exchange_finding(traffic: Traffic, table: Table) -> tuple[bool, str]:
    """Whether the runs cross often enough for populations to mean an equilibrium, and why."""
    transitions = traffic.transitions
    total = counted(transitions.sum(), "transition")
    if not transitions.any():
        return False, (
            "No run passes from one conformation to another, so the populations only reflect "
            "where the runs started."
        )
    if ends := traffic.dead_end:
        return False, (
            f"The runs make {total}, but show no way from conformation {ends[0] + 1} to "
            f"{ends[1] + 1}. So the populations reflect where the runs started and how long they "
            "ran, not an equilibrium."
        )
    if (resting := int((~traffic.crossing).sum())) > len(traffic.crossing) / 2:
        return False, (
            f"The runs make {total}, but {resting:,} of {len(traffic.crossing):,} never leave "
            "their conformation. So the populations mostly reflect where the runs started."
        )
    visits = np.minimum(transitions.sum(axis=0), transitions.sum(axis=1))
    rarest = int(visits.argmin())
    if visits[rarest] < _FEWEST_VISITS:
        return False, (
            f"The runs make {total}, but enter and leave conformation {rarest + 1} only "
            f"{counted(visits[rarest], 'time')}. So the populations and their errors are rough."
        )
    smaller = np.minimum(table["population"], 1 - table["population"])
    if (table["population_error"] > _ROUGH * smaller).any():
        return False, (
            f"The runs make {total}, but a few long stays hold most of the frames. So the "
            "populations are rough."
        )
    return True, (
        f"The runs make {total}, and enter and leave each conformation at least "
        f"{visits[rarest]:,} times."
    )


def why_no_kinetics(angles: Angles, traffic: Traffic) -> str:
    """Empty if successive frames are steps in time."""
    if any(note.endswith(NO_ORDER) for note in angles.notes):
        reason = "These samples have no order in time"
    elif angles.settings.keys() & {"weights", "conformation"}:
        reason = "These frames were drawn by weight or by conformation, and are no steps in time"
    elif not traffic.shows_order:
        reason = "The frames are in no order, or lie further apart than these conformations last"
    else:
        return ""
    return f"{reason}, so no transitions are counted."


def missing_structure_notes(angles: Angles, table: Table) -> list[str]:
    if (structure := angles.protein.structure) is None:
        return []
    kept = counted(len(structure.frames), "whole frame")
    return [
        f"This result keeps {kept}, and none is in conformation {row + 1}, so that has no PDB "
        f"file. Frame {table['frame'][row]} (from 0) of "
        f"{angles.names[table['replicate'][row] - 1]} represents it."
        for row in np.flatnonzero(table["structure"] == "")
    ]
