"""The commands that start a simulation and look after it."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from torsiograph.engineering.simulation.choices import ForceFieldName, PlatformName
from torsiograph.io.results.contents import REPORT
from torsiograph.messages import as_notes
from torsiograph.operations.declaring import Argument, Option, Outcome, operation
from torsiograph.operations.options import Jobs, Scheduler

if TYPE_CHECKING:
    from torsiograph.engineering.simulation.api import Simulation

Folder = Annotated[Path, Argument("a folder that simulate wrote", metavar="DIR", role="job")]
NoFigures = Annotated[bool, Option("skip the result's figures and report")]


@dataclass(frozen=True)
class Conditions:
    """What is simulated. A folder goes on only with the same."""

    reduce: Annotated[
        tuple[str, ...],
        Option("a disulfide to break, such as A:14,A:38", metavar="PAIR", role="pairs"),
    ] = ()
    form: Annotated[
        tuple[str, ...],
        Option("a disulfide to make, such as A:20,A:35", metavar="PAIR", role="pairs"),
    ] = ()
    mutate: Annotated[
        tuple[str, ...],
        Option("a mutation, such as A:23=ALA", metavar="MUTATION", role="mutations"),
    ] = ()
    drop: Annotated[
        tuple[str, ...], Option("ligands to leave out, such as SO4,GOL", metavar="NAME")
    ] = ()
    temperature: Annotated[float, Option("in kelvin", metavar="K")] = 300
    ph: Annotated[float, Option("decides which side chains are charged", title="pH")] = 7
    salt: Annotated[float, Option("NaCl in mol/L, beyond neutralizing", metavar="M")] = 0.15
    force_field: Annotated[
        ForceFieldName, Option("Amber's, with OPC water for ff19SB and TIP3P for ff14SB")
    ] = "ff19SB"
    save_every: Annotated[float, Option("the time between frames, in ps", metavar="PS")] = 5
    equilibrate: Annotated[
        float, Option("the time before the first frame, a fifth of it restrained", metavar="PS")
    ] = 1000
    seed: Annotated[
        int | None, Option("from which each run's own is derived; by default random", metavar="N")
    ] = None
    trajectory: Annotated[
        Path | None, Option("take the coordinates from this file", metavar="FILE", files_only=True)
    ] = None
    frame: Annotated[
        int | None, Option("the frame or model to start from, from 0", metavar="N", files_only=True)
    ] = None


@dataclass(frozen=True)
class Place:
    """Where the work is done. It may differ each time."""

    platform: Annotated[PlatformName, Option("OpenMM's; auto takes the fastest")] = "auto"
    detach: Annotated[
        bool, Option("return at once, and leave the job running by itself", served=False)
    ] = False
    no_figures: NoFigures = False
    jobs: Jobs = None
    scheduler: Scheduler = None

    @property
    def keywords(self) -> dict[str, Any]:
        given = dict(vars(self))
        return {"figures": not given.pop("no_figures"), **given}


@operation(title="Simulate", lasting=True)
def simulate(
    structure: Annotated[Path, Argument("a protein; it is never changed", role="structure")],
    output: Annotated[
        Path,
        Option(
            "the folder to write, or to go on with", flag="-o", metavar="DIR", role="destination"
        ),
    ],
    ns: Annotated[
        float,
        Option(
            "nanoseconds for each run; more extends earlier ones",
            title="Nanoseconds",
            role="duration",
        ),
    ] = 20,
    replicates: Annotated[int, Option("runs of each state", metavar="N")] = 3,
    *,
    conditions: Conditions,
    place: Place,
    prepare_only: Annotated[
        bool, Option("only say what would be simulated; simulation resume then starts it")
    ] = False,
) -> Outcome:
    """Simulate a protein with and without an edit, and compare the two.

    With no edit it ends in the protein's network. The same command resumes after a kill.
    """
    from torsiograph.engineering.simulation.api import simulate

    options: dict[str, Any] = (
        vars(conditions) | place.keywords | {"ns": ns, "replicates": replicates}
    )
    simulation = simulate(structure, output, start=not prepare_only, **options)
    return _outcome(simulation, as_notes(simulation.notes))


@operation("simulation status", title="Attach to a simulation", lasting=True)
def status(
    folder: Folder, json: Annotated[bool, Option("print JSON", served=False)] = False
) -> Outcome:
    """Say how far a simulation has come, and once it has finished, what it found."""
    from torsiograph.engineering.simulation.api import Simulation

    outcome = _outcome(Simulation(folder))
    lines = [msgspec.json.format(msgspec.json.encode(outcome.data)).decode()] if json else None
    return Outcome(lines or outcome.lines, outcome.data, True, outcome.next_steps * (not json))


@operation("simulation resume", title="Resume or extend a simulation", lasting=True)
def resume(
    folder: Folder,
    ns: Annotated[
        float | None, Option("a new length for each run", title="Nanoseconds", role="duration")
    ] = None,
    replicates: Annotated[int | None, Option("more runs of each state", metavar="N")] = None,
    *,
    place: Place,
) -> Outcome:
    """Go on with a simulation, from its folder alone."""
    from torsiograph.engineering.simulation.api import Simulation

    return _outcome(Simulation(folder).resume(ns, replicates, **place.keywords))


@operation("simulation analyse", title="Analyse a simulation so far", lasting=True)
def analyse(folder: Folder, no_figures: NoFigures = False) -> Outcome:
    """Compare the frames that a simulation has so far, even while it runs."""
    from torsiograph.engineering.simulation.api import Simulation

    simulation = Simulation(folder)
    simulation.analyse(figures=not no_figures)
    return _outcome(simulation, is_analysed=True)


@operation("simulation stop", title="Stop a simulation", lasting=True)
def stop(folder: Folder) -> Outcome:
    """End a simulation's job at its next checkpoint. It can be resumed."""
    from torsiograph.engineering.simulation.api import Simulation

    simulation = Simulation(folder)
    simulation.stop()
    return _outcome(simulation)


def _outcome(
    simulation: "Simulation", notes: Sequence[str] = (), is_analysed: bool = False
) -> Outcome:
    status, folder = simulation.status, simulation.folder
    lines = list(notes)
    if status.state != "finished":
        saved = ", ".join(f"{name} {ns:g}" for name, ns in status.nanoseconds.items() if ns)
        lines.append(
            f"{folder}: {status.headline}.{f' Saved so far, in ns: {saved}.' * bool(saved)}"
        )
    if status.error:
        lines.append(status.error)
    command = {"running": "To follow it: {} status {}"}.get(status.state, "To go on: {} resume {}")
    steps = [command.format("torsiograph simulation", shlex.quote(str(folder)))]
    if is_analysed or status.state == "finished":
        lines += [*simulation.findings, f"Saved in {folder}"]
        steps = []
        if status.result and (page := Path(status.result, REPORT)).exists():
            steps = [f"Open {page} in a browser."]
        elif status.result:
            steps = [f"To look at it: torsiograph report {shlex.quote(str(folder))}"]
    data = {
        "simulation": str(folder.resolve()),
        "headline": status.headline,
        "is_analysed": is_analysed,
    }
    return Outcome(lines, data | msgspec.structs.asdict(status), next_steps=steps)
