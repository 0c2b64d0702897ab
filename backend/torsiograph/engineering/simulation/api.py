"""Edit, simulate and compare in one step."""

import logging
import os
import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from torsiograph.analyses.result import Result, load
from torsiograph.engineering.simulation import analysing
from torsiograph.engineering.simulation.choices import ForceFieldName, PlatformName
from torsiograph.engineering.simulation.editing import Edits
from torsiograph.engineering.simulation.folder import SimulationFolder
from torsiograph.engineering.simulation.planning import Order, planned
from torsiograph.engineering.simulation.status import SimulationStatus, status_of
from torsiograph.engineering.structures.choosing import to_edit
from torsiograph.errors import ArgumentError, InputError, TooFewFramesError, require_choice
from torsiograph.messages import as_notes, option
from torsiograph.model.words import Words, words
from torsiograph.runtime import parallel, progress, writes
from torsiograph.runtime.user_paths import user_path

if TYPE_CHECKING:
    from torsiograph.engineering.simulation.jobs import Job

_log = logging.getLogger(__name__)


class Simulation:
    """A folder that `simulate` wrote, whether it is finished, stopped or still running.

    Parameters
    ----------
    folder : path

    Attributes
    ----------
    folder : pathlib.Path

    Examples
    --------
    >>> tg.simulate("oxidized.pdb", "planned", start=False).folder.name
    'planned'
    >>> tg.Simulation("planned").status.state
    'stopped'
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        _require_extra()
        self.folder = SimulationFolder(folder).folder

    @property
    def notes(self) -> list[str]:
        """What was added, protonated, edited or left out."""
        return SimulationFolder(self.folder).plan.notes

    @property
    def status(self) -> SimulationStatus:
        """How far it has come by now."""
        return status_of(SimulationFolder(self.folder), self._job)

    @property
    def findings(self) -> list[str]:
        """Each state's temperature, density and drift, then what the last analysis found."""
        found, report = list(analysing.soundness(SimulationFolder(self.folder))), self._job.report
        if report and report.remark:
            return [*found, report.remark]
        if (result := self.result) is None:
            return found
        return [*found, *result.findings, *as_notes(result.notes)]

    @property
    def result(self) -> Result | None:
        """The `Comparison` of its states, or with no edit its `Network`, as last analysed."""
        folder = SimulationFolder(self.folder).result_folder
        return load(folder) if folder.exists() else None

    def resume(
        self,
        ns: float | None = None,
        replicates: int | None = None,
        *,
        platform: PlatformName = "auto",
        figures: bool = True,
        detach: bool = False,
        jobs: int | None = None,
        scheduler: Any = None,
    ) -> "Simulation":
        """Go on from the checkpoints, and analyse the runs when they are done.

        Parameters
        ----------
        ns, replicates : optional
            A new length for each run, and more runs. None is ever shortened or dropped.
        platform, figures, detach, jobs, scheduler
            As in `simulate`.

        Returns
        -------
        Simulation
            Itself.
        """
        from torsiograph.engineering.simulation.conducting import conduct

        _check_place(platform, detach, jobs, scheduler)
        job = self._job
        with job.claimed(), writes.growing(self.folder):
            study = SimulationFolder(self.folder)
            study.aim_at(ns, replicates)
            if not detach:
                with job.working(), parallel.using(jobs=jobs):
                    with parallel.using(scheduler=scheduler):
                        conduct(study, job, platform)
                    job.tell("Analysing")
                    try:
                        analysing.analysed(study, figures)
                    except TooFewFramesError:
                        job.remark = "The runs have too few frames to analyse. Extend them."
                    except InputError as error:
                        job.remark = f"The runs are saved, but not analysed: {error}"
        if detach:
            given = {"platform": platform, "jobs": jobs, "scheduler": scheduler}
            options = [f"--{name}={value}" for name, value in given.items() if value is not None]
            job.detach([*options, *["--no-figures"] * (not figures)])
        return self

    def analyse(self, *, figures: bool = True) -> Result:
        """Analyse the frames so far, even while it runs, and save that as its `result`.

        Parameters
        ----------
        figures : bool
            Whether to draw the figures and write the report.

        Returns
        -------
        Comparison or Network
        """
        return analysing.analysed(SimulationFolder(self.folder), figures)

    def stop(self) -> None:
        """Ask its job to end at the next checkpoint, and wait until it has."""
        job = self._job
        while job.is_running:
            job.stop()
            progress.report("Waiting for the next checkpoint")
            time.sleep(0.2)

    @property
    def _job(self) -> "Job":
        from torsiograph.engineering.simulation.jobs import Job

        return Job(self.folder)

    def __repr__(self) -> str:
        return f"<torsiograph simulation {self.folder}: {self.status.headline}>"


def simulate(
    structure: Any,
    output: str | os.PathLike[str],
    *,
    reduce: Words = None,
    form: Words = None,
    mutate: Words = None,
    ns: float = 20.0,
    replicates: int = 3,
    save_every: float = 5.0,
    equilibrate: float = 1000.0,
    temperature: float = 300.0,
    ph: float = 7.0,
    salt: float = 0.15,
    force_field: ForceFieldName = "ff19SB",
    drop: Words = None,
    seed: int | None = None,
    trajectory: Any = None,
    frame: int | None = None,
    platform: PlatformName = "auto",
    figures: bool = True,
    start: bool = True,
    detach: bool = False,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Simulation:
    """Simulate a protein in water, with and without an edit, and compare the two.

    With no edit it ends in the protein's network. Called again with the same folder, it resumes.

    Parameters
    ----------
    structure : path, Result, Molecule, mdtraj.Trajectory or MDAnalysis.Universe
    output : path
        The folder to write, or to go on with.
    reduce, form : str or sequence, optional
        Disulfides to break and to make, as ``"A:14,A:38"`` or a list of such pairs.
    mutate : str or sequence of str, optional
        Such as ``"A:23=ALA"``.
    ns : float
        The length of each run after its equilibration. A larger one extends the runs.
    replicates : int
        Runs of each state.
    save_every, equilibrate : float
        In ps. For the first fifth of the equilibration the protein is restrained.
    temperature, ph, salt : float
        In K, and mol/L of NaCl.
    force_field : {"ff19SB", "ff14SB"}
        With OPC and TIP3P water.
    drop : str or sequence of str, optional
        The names of ligands to leave out. Others are refused, having no parameters.
    seed : int, optional
        From which each run's own is derived; by default a random one.
    trajectory, frame : optional
        As in `reduce_disulfide`.
    platform : {"auto", "CUDA", "HIP", "OpenCL", "CPU"}
        By default the fastest. The runs share all its devices.
    figures : bool
        Whether the result gets its figures and report.
    start : bool
        False only prepares the structure, and leaves the rest to `Simulation.resume`.
    detach : bool
        Whether to return at once, and leave the work to a process that outlives this one.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.

    Returns
    -------
    Simulation
        Its `result` is the comparison, and its `notes` say how the structure was prepared.

    Examples
    --------
    >>> study = tg.simulate("oxidized.pdb", "study", reduce="A:14,A:38", start=False)
    >>> study.notes[-1]
    'Disulfides of the edited state: A:5–A:55, A:30–A:51.'
    """
    _require_extra()
    _check_place(platform, detach, jobs, scheduler)
    molecule = to_edit(structure, trajectory, frame, None)[0]
    settings = {
        "force_field": force_field,
        "temperature": temperature,
        "ph": ph,
        "salt": salt,
        "save_every": save_every,
        "equilibrate": equilibrate,
    }
    edits = Edits.of(molecule, reduce, mutate, form)
    order = Order(molecule, edits, words(drop), settings, seed, ns, replicates)
    folder: Path = planned(order, user_path(output)).folder
    simulation = Simulation(folder)
    if not start:
        return simulation
    if not detach:
        for note in simulation.notes:
            _log.warning("%s", note)
    place = {"platform": platform, "jobs": jobs, "scheduler": scheduler}
    return simulation.resume(ns, replicates, figures=figures, detach=detach, **place)


def _require_extra() -> None:
    if not all(map(find_spec, ("openmm", "pdbfixer", "filelock"))):
        raise ArgumentError(
            "Simulating needs the extra [simulate]. Where torsiograph is installed, run: "
            "pip install openmm pdbfixer filelock"
        )


def _check_place(platform: str, detach: bool, jobs: int | None, scheduler: Any) -> None:
    from torsiograph.engineering.simulation import devices

    require_choice("platform", platform, get_args(PlatformName))
    if detach and not isinstance(scheduler, str | os.PathLike | None):
        raise ArgumentError(option("detach"), " needs the scheduler's address or file.")
    with parallel.using(jobs=jobs):
        devices.limit_threads()
        if scheduler is None and not parallel.on_cluster():
            devices.find(platform)
