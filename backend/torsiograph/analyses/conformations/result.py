"""The conformations of a set of runs, with the frames of each."""

from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from torsiograph.analyses.angles.result import FromAngles
from torsiograph.analyses.conformations.representatives import representative
from torsiograph.errors import ArgumentError
from torsiograph.messages import counted
from torsiograph.model.protein import Structure
from torsiograph.model.schema import RESIDUE, Column, Columns, TableSchema
from torsiograph.model.summary import SeriesSummary, Summary
from torsiograph.numerics.arrays import Mask
from torsiograph.presenting.checks import Check
from torsiograph.presenting.methods import references
from torsiograph.presenting.methods.references import cite
from torsiograph.presenting.presentable import deferred

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = Column("the conformation, from 1 by population", categorical=True)
_REPLICATE = "the run, from 1"
_CONFORMATIONS: Columns = {
    "conformation": _NUMBER,
    "population": "its share of all frames",
    "frames": "the number of its frames",
    "side": "its side of the main divide, which is the first split: 1 or 2",
    "runs": "the number of runs that reach its core",
    "entries": "transitions into it; absent for frames in no order, as are the next two",
    "exits": "transitions out of it",
    "lifetime": Column("the time in it, over its exits", "ns"),
    "dihedrals": "up to three that tell it from the other frames, with their means",
    "replicate": "the run of its representative frame, from 1",
    "frame": "that frame's place in its trajectory, from 0",
    "structure": "that frame's PDB file; empty if the result keeps no whole frame of it",
}
_DIHEDRALS: Columns = {
    **RESIDUE,
    "kind": "phi, psi, or chi1 to chi5",
    "separation": "the share of its variance on the circle that lies between conformations",
    "mean_*": Column("its circular mean in that conformation", "°"),
}
_TRANSITIONS: Columns = {
    "from": "the conformation whose core was left",
    "to": "the one whose core was reached next",
    "count": "how often, in all runs",
}
_VISITS: Columns = {
    "replicate": _REPLICATE,
    "source": "the run's name",
    "conformation": _NUMBER,
    "frames": "the run's frames in it",
    "share": "their share of the run",
}
_FRAMES: Columns = {
    "replicate": _REPLICATE,
    "frame": "the frame's place in its trajectory, from 0",
    "conformation": _NUMBER,
}


def structure_file(number: int) -> str:
    return f"conformation-{number}.pdb"


class ConformationsSummary(SeriesSummary, kw_only=True, frozen=True):
    """Of the `conformations`, the test `supported` so many.

    They are `equilibrated` if the runs cross often enough for populations to mean an equilibrium.
    That is None for one conformation, and for frames that are not `ordered` in time.
    """

    conformations: int
    supported: int
    ordered: bool
    equilibrated: bool | None


class Conformations(FromAngles[ConformationsSummary]):
    """The conformations of a set of runs, from `conformations`. They count from 1, by population.

    Examples
    --------
    >>> list(tg.conformations(tg.read_angles("oxidized")).tables)
    ['conformations', 'dihedrals', 'residues', 'transitions', 'visits', 'frames']
    """

    kind = "conformations"
    title = "Conformations"
    summary_type = ConformationsSummary
    schema: ClassVar = {
        "conformations": TableSchema("each conformation", _CONFORMATIONS),
        "dihedrals": TableSchema("each dihedral that passes as telling them apart", _DIHEDRALS),
        "residues": TableSchema(
            "each residue",
            {**RESIDUE, "separation": "the largest among its dihedrals that pass; else 0"},
        ),
        "transitions": TableSchema(
            "each passage seen; absent for frames in no order", _TRANSITIONS
        ),
        "visits": TableSchema("each run, with each conformation whose core it reaches", _VISITS),
        "frames": TableSchema("each frame", _FRAMES),
    }
    answer = deferred("torsiograph.analyses.conformations.answer:answer")
    figures = deferred("torsiograph.analyses.conformations.figures:figures")
    scene = deferred("torsiograph.analyses.conformations.scene:draw")
    coloring = deferred("torsiograph.analyses.conformations.scene:coloring")

    @property
    def conformations(self) -> "pd.DataFrame":
        """One row for each conformation, with the columns of conformations.csv."""
        return self.table("conformations")

    def conformation_masks(self, number: int) -> list[Mask]:
        """Which frames are in a conformation.

        Parameters
        ----------
        number : int
            From 1, by population.

        Returns
        -------
        list of (frames,) bool arrays
            One for each replicate, with an entry for each of its frames.

        Examples
        --------
        >>> found = tg.conformations(tg.read_angles("oxidized"))
        >>> [int(mask.sum()) for mask in found.conformation_masks(1)]
        [700, 700, 700]
        """
        count = self.meta.conformations
        if not (isinstance(number, Integral) and 1 <= number <= count):
            choice = f"1 to {count}" if count > 1 else "1, or leave it out"
            raise ArgumentError(
                f"There is no conformation {number}: this result has "
                f"{counted(count, 'conformation')}. Give {choice}."
            )
        return np.split(self.arrays["assignments"] == number, np.cumsum(self.meta.replicates)[:-1])

    def structure_files(self) -> dict[str, Structure]:
        """The representative of each conformation that has one, fitted onto the first frame."""
        protein = self.protein
        return {
            structure_file(number): representative(protein, frame)
            for number, frame in enumerate(self.arrays["representatives"].tolist(), 1)
            if frame >= 0
        }

    def checks(self) -> Iterable[Check]:
        meta = self.meta
        if meta.supported < meta.conformations:
            sentence = f"The test supports {meta.supported} of {meta.conformations} conformations."
            yield Check(False, sentence)
        if meta.equilibrated is not None:
            often = "often enough" if meta.equilibrated else "too seldom"
            yield Check(meta.equilibrated, f"The runs cross {often} to give the populations.")

    def method(self, meta: Summary) -> str:
        count = meta.settings["count"]
        until = (
            f"into a preset number of groups ({count})"
            if count
            else "for as long as the two sides differed in their dihedrals beyond drift, and a "
            "gap in density lay between them"
        )
        return (
            f"Conformations were found by splitting the frames in two repeatedly, {until}. "
            "Standard errors of their populations were taken from block averaging "
            f"{cite(references.BLOCK_AVERAGES)}."
        )
