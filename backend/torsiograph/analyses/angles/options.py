"""The options of every operation that reads frames."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from torsiograph.analyses.angles.weight_choices import EnergyUnit, Normalization
from torsiograph.operations.declaring import Argument, Option
from torsiograph.operations.options import Jobs, Labels, Scheduler

if TYPE_CHECKING:
    from torsiograph.analyses.angles.from_frames import SizeCheck
    from torsiograph.analyses.angles.result import Angles
    from torsiograph.model.tracks import Features

Found = TypeVar("Found")


@dataclass(frozen=True)
class Frames:
    """Which frames and residues to read, and on what to compute.

    An `operation` that takes one gets each of its fields as an option. The `Option` in a field's
    annotation says what it means.

    Examples
    --------
    >>> frames = tg.Frames("oxidized.pdb", ("oxidized-1.xtc",), stride=7)
    >>> frames.analyse(lambda angles: angles.meta.frames)
    100
    """

    topology: Annotated[
        Path, Argument("a topology or structure, or an angles result", role="topology")
    ]
    trajectories: Annotated[
        tuple[Path, ...],
        Argument(
            "one replicate each, or more angles results", metavar="TRAJECTORY", role="trajectories"
        ),
    ] = ()
    join: Annotated[bool, Option("treat the trajectories as parts of one run")] = False
    select: Annotated[
        str | None,
        Option("residues to analyse, such as A or A:10-50,B", role="residues", title="Residues"),
    ] = None
    include: Annotated[
        str | None,
        Option(
            "more dihedrals as nodes: any of nucleic, ligands, glycans and omega, with commas",
            metavar="LIST",
        ),
    ] = None
    copies: Annotated[
        str | None,
        Option("like chains, such as A,B, to stand as replicates of the first", metavar="CHAINS"),
    ] = None
    start: Annotated[int | None, Option("first frame of each replicate, from 0")] = None
    stop: Annotated[int | None, Option("frame to stop before")] = None
    stride: Annotated[int, Option("use every Nth frame", metavar="N")] = 1
    timestep: Annotated[
        float | None,
        Option("the time between frames, where the files' own is missing or wrong", metavar="PS"),
    ] = None
    weights: Annotated[
        tuple[Path, ...],
        Option(
            "one for each trajectory: a PLUMED COLVAR file, a column of numbers, or NPY. Zero "
            "leaves a frame out",
            metavar="FILE",
        ),
    ] = ()
    weight_column: Annotated[
        str | None,
        Option("the column of the weights, where its name does not tell", metavar="NAME"),
    ] = None
    temperature: Annotated[
        float | None, Option("in kelvin, for weights that are given as a bias", metavar="K")
    ] = None
    energy_unit: Annotated[EnergyUnit, Option("the unit of that bias")] = "kJ/mol"
    normalize: Annotated[
        Normalization,
        Option("scale the weights in each run, as suits a bias, or in all runs together"),
    ] = "auto"
    conformation: Annotated[
        int | None,
        Option("with a conformations result as input: only the frames of this one", metavar="N"),
    ] = None
    labels: Labels = None
    no_fold: Annotated[bool, Option("count flips of symmetric groups as motion")] = False
    jobs: Jobs = None
    scheduler: Scheduler = None

    def analyse(
        self,
        analysis: Callable[["Angles"], Found],
        check_size: "SizeCheck | None" = None,
        features: "Features" = "dihedrals",
    ) -> Found:
        """Read the angles and analyse them, both on these `jobs` or this `scheduler`.

        Parameters
        ----------
        analysis : callable
            Takes the `Angles`.
        check_size, features : optional
            As in `read_angles`.

        Returns
        -------
        object
            What `analysis` returns.
        """
        from torsiograph.analyses.angles.reading import read_angles
        from torsiograph.runtime.parallel import using

        with using(jobs=self.jobs, scheduler=self.scheduler):
            angles = read_angles(
                self.topology,
                self.trajectories,
                join=self.join,
                select=self.select,
                include=self.include,
                copies=self.copies,
                start=self.start,
                stop=self.stop,
                stride=self.stride,
                fold=False if self.no_fold else None,
                timestep=self.timestep,
                weights=self.weights or None,
                weight_column=self.weight_column,
                temperature=self.temperature,
                energy_unit=self.energy_unit,
                normalize=self.normalize,
                conformation=self.conformation,
                labels=self.labels,
                features=features,
                check_size=check_size,
            )
            return analysis(angles)
