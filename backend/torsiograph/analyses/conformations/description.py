"""From a tree of splits to a result: every frame assigned, with tables and sentences."""

from functools import cached_property
from itertools import chain, zip_longest

import numpy as np

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations import findings, tables
from torsiograph.analyses.conformations.assignment import Assignment
from torsiograph.analyses.conformations.kinetics import Traffic, even_timestep, population_errors
from torsiograph.analyses.conformations.landscape import landscape
from torsiograph.analyses.conformations.representatives import central_frames
from torsiograph.analyses.conformations.result import (
    Conformations,
    ConformationsSummary,
    structure_file,
)
from torsiograph.analyses.conformations.thinning import Thinned
from torsiograph.messages import Message
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.clustering.sides import Sides
from torsiograph.numerics.clustering.tree import SplitTree

_NAMED_DIHEDRALS = 3


class Description:
    """Its dihedrals are indices among the thinned ones."""

    def __init__(self, angles: Angles, thinned: Thinned, tree: SplitTree) -> None:
        self._angles = angles
        self._thinned = thinned
        self._tree = tree
        self._assignment = assignment = Assignment.of(angles.series, tree, thinned.nodes)
        self._traffic = Traffic.of(assignment, angles.meta.replicates)
        self._no_kinetics = findings.why_no_kinetics(angles, self._traffic)
        self._frames = tables.frame_table(angles, assignment)
        self._separation = tables.separations(assignment)
        self._degrees = np.degrees(np.angle(assignment.means)) / (1 + angles.folded[thinned.nodes])
        self._central, self._kept = central_frames(angles, thinned, assignment, self._shaping)

    def result(self, asked: int | None) -> Conformations:
        angles = self._angles
        found = self._tables()
        # One dihedral alone would draw a circle.
        plane = self._telling if len(self._telling) > 1 else self._shaping
        arrays = {
            "assignments": self._frames["conformation"],
            "landscape": landscape(angles.series, self._assignment, self._thinned.nodes[plane]),
            "representatives": self._kept,
        }
        summary = self._summary(found["conformations"], asked)
        return Conformations(angles.protein, summary, found, arrays, {"angles": angles})

    @cached_property
    def _telling(self) -> Indices:
        """Those of every split that passed, the best separated first."""
        found = {each for split in self._tree.splits for each in split.telling.tolist()}
        telling = np.array(sorted(found), np.intp)
        return telling[np.argsort(-self._separation[telling], kind="stable")]

    @cached_property
    def _shaping(self) -> Indices:
        """The telling ones and the backbone, or all where there is none; the most mobile first."""
        is_backbone = self._thinned.sample.is_backbone
        wanted = is_backbone | (not is_backbone.any())
        wanted[self._telling] = True
        resultants = np.abs(self._assignment.populations @ self._assignment.means)
        order = np.argsort(resultants, kind="stable")
        return order[wanted[order]]

    @cached_property
    def _marks(self) -> list[Message]:
        """For each conformation, a few dihedrals: the splits on its way give theirs in turn."""
        assignment = self._assignment
        marks = []
        for label, leaf in enumerate(assignment.leaves.tolist()):
            others = np.where(np.arange(len(assignment)) == label, 0, assignment.frames)
            rest = others @ assignment.means / max(1, others.sum())
            sides = Sides(np.array(assignment.populations[label]), rest, assignment.means[label])
            ranked = (sides.clearest_first(each).tolist() for each in self._tree.telling(leaf))
            in_turn = dict.fromkeys(chain.from_iterable(zip_longest(*ranked)))
            named = [each for each in in_turn if each is not None][:_NAMED_DIHEDRALS]
            nodes = self._thinned.nodes[named]
            degrees = self._degrees[label, named]
            marks.append(findings.dihedral_words(self._angles.protein, nodes, degrees))
        return marks

    def _tables(self) -> dict[str, Table]:
        protein = self._angles.protein
        nodes = self._thinned.nodes[self._telling]
        separation = self._separation[self._telling]
        degrees = self._degrees[:, self._telling]
        found = {
            "conformations": self._conformation_table(),
            "dihedrals": tables.dihedral_table(protein, nodes, separation, degrees),
            "residues": tables.residue_table(protein, nodes, separation),
        }
        if not self._no_kinetics:
            found["transitions"] = tables.transition_table(self._traffic)
        found["visits"] = tables.visit_table(self._traffic, self._angles.names)
        found["frames"] = self._frames
        return found

    def _conformation_table(self) -> Table:
        assignment = self._assignment
        numbers = np.arange(1, len(assignment) + 1)
        kinetics: Table = {}
        if not self._no_kinetics:
            kinetics = tables.kinetic_columns(self._traffic, even_timestep(self._angles))
        beyond = self._tree.beyond_first_split()[assignment.leaves]
        return {
            "conformation": numbers,
            "population": assignment.populations,
            "population_error": population_errors(assignment, self._angles.series),
            "frames": assignment.frames,
            "runs": np.count_nonzero(self._traffic.core_frames, axis=0),
            **kinetics,
            "dihedrals": np.array(self._marks, str),
            "replicate": self._frames["replicate"][self._central],
            "frame": self._frames["frame"][self._central],
            "structure": np.where(self._kept >= 0, [*map(structure_file, numbers.tolist())], ""),
            "side": 1 + (beyond != beyond[0]),
        }

    def _summary(self, table: Table, asked: int | None) -> ConformationsSummary:
        angles = self._angles
        tree = self._tree
        sentences: list[str] = [findings.number_finding(tree, self._thinned.sample, asked)]
        equilibrated = None
        verdict = angles.meta.verdict
        sampling = (
            f"With no transitions to judge by, a network is the guide. {angles.meta.sampling}"
        )
        if tree.supported > 2:
            sentences.append(findings.divide_finding(self._traffic, table, not self._no_kinetics))
        if len(tree) > 1:
            names = np.array(findings.short_names(angles.names))
            sentences += (
                findings.conformation_finding(table, row, names, visited, self._marks[row])
                for row, visited in enumerate(self._traffic.core_frames.T > 0)
            )
            if self._no_kinetics:
                sentences.append(self._no_kinetics)
            else:
                # Each conformation has passed its test, so only the populations are in doubt.
                equilibrated, sampling = findings.exchange_finding(self._traffic, table)
                verdict = "enough" if equilibrated else "partly"
        return angles.meta.extended(
            ConformationsSummary,
            settings={"count": asked and int(asked)},
            findings=[*sentences, sampling],
            notes=findings.missing_structure_notes(angles, table),
            conformations=len(tree),
            supported=tree.supported,
            ordered=not self._no_kinetics,
            equilibrated=equilibrated,
            verdict=verdict,
            sampling=sampling,
        )
