"""What the runs so far say: whether they are sound, and their network or comparison."""

from collections.abc import Iterator

import numpy as np

from torsiograph.analyses.angles.reading import read_angles
from torsiograph.analyses.compare.compute import compare
from torsiograph.analyses.network.compute import network
from torsiograph.analyses.result import Result, load
from torsiograph.engineering.simulation.folder import SimulationFolder, State
from torsiograph.engineering.structures.molecule import open_molecule
from torsiograph.io.results.contents import REPORT
from torsiograph.io.simulations import STRUCTURE
from torsiograph.messages import Message, counted, option
from torsiograph.model.amino_acids import ALPHA
from torsiograph.numerics.geometry.superposition import rmsd

_SETTLED = 0.02


def analysed(study: SimulationFolder, figures: bool) -> Result:
    """It is saved in the study's folder, with its report if it has figures."""
    states = [read_angles(state.folder) for state in study.states]
    if study.plan.edits:
        result: Result = compare(*states, names=study.plan.states)
    else:
        result = network(states[0], details=figures)
    result.save(study.result_folder, overwrite=True, figures=figures)
    if figures:
        from torsiograph.presenting.report.page import write_report

        folder = study.result_folder
        write_report(result, folder / REPORT, overwrite=True, folder=folder)
    return load(study.result_folder)


def soundness(study: SimulationFolder) -> Iterator[str]:
    """For each state, its temperature and density, and how far it has moved."""
    for state in study.states:
        if not (runs := [run for run in state.runs if run.log.exists() and run.log.stat().st_size]):
            continue
        # A line may be half written.
        logs = [
            np.loadtxt(run.log.read_text().split("\n")[1:-1], delimiter=",", ndmin=2)
            for run in runs
        ]
        _, temperature, density, _ = np.concatenate(logs).mean(axis=0)
        lengths = _span([log[-1, 0] / 1000 for log in logs], ".4g")
        start = _alphas(state, None)
        drift = _span([rmsd(_alphas(state, run.trajectory), start) for run in runs], ".1f")
        yield (
            f"{state.title.capitalize()}: {counted(len(runs), 'run')} of {lengths} ns at "
            f"{temperature:.1f} K and {density:.3f} g/mL. The Cα atoms end {drift} Å (RMSD) from "
            "where they began."
        )
        if abs(temperature - (wanted := study.plan.protocol.temperature)) > _SETTLED * wanted:
            yield Message(
                f"Note: That is not yet {wanted:g} K, so these frames are not in equilibrium. "
                "Simulate with a longer ",
                option("equilibrate"),
                ".",
            )


def _alphas(state: State, trajectory: object) -> np.ndarray:
    molecule = open_molecule(state.folder / STRUCTURE, trajectory, -1)
    return molecule.points[(molecule.atoms.name == ALPHA) & (molecule.residue_of_atom >= 0)]


def _span(values: list[float], style: str) -> str:
    return " to ".join(dict.fromkeys(format(value, style) for value in (min(values), max(values))))
