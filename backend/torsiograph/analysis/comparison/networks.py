"""Compares the networks of states, each estimated again on the dihedrals that all share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph import scratch
from torsiograph.analysis import estimators
from torsiograph.analysis.comparison import changes, samples
from torsiograph.analysis.comparison.assembly import Difference, assemble
from torsiograph.analysis.comparison.edge_tables import edge_table, residue_edge_table
from torsiograph.analysis.comparison.samples import Sample
from torsiograph.analysis.comparison.states import State, match_states
from torsiograph.analysis.estimators import INVERTED, Estimator, MatrixKind
from torsiograph.analysis.network import require_room
from torsiograph.analysis.network_tables import tabulate
from torsiograph.errors import InputError
from torsiograph.model.results.base import Result
from torsiograph.model.results.compare import Comparison
from torsiograph.model.results.network import Network

# With no coordinates, residues count as this far apart for each step along the chain, in Å.
_STEP = 3.8


def compare_networks(results: Sequence[Result], names: Sequence[str]) -> Comparison:
    matrix, estimator = _matrix(results, names), _estimator(results)
    states, notes = match_states(results, names)
    protein, size = states[0].protein, len(states[0].protein.dihedrals)
    kept = sum(3 + sum(min(2, len(run)) for run in state.windows) for state in states)
    require_room(size, states[0].frames, matrices=kept, in_memory=5)
    choice = samples.shared_prior(estimators.choose(estimator, states[0].frames, size), states)
    try:
        found = [samples.sample(state, matrix, choice) for state in states]
    except estimators.SingularCovarianceError:
        choice = samples.shared_prior(estimators.SINGULAR, states)
        found = [samples.sample(state, matrix, choice) for state in states]
    settings = {"matrix": matrix, "estimator": estimator}
    used = choice.estimator if matrix in INVERTED else "sample"
    notes += [choice.reason] * (matrix in INVERTED)
    networks = [_network(*each, settings, used) for each in zip(states, found, strict=True)]
    shells = changes.shells_of(_distances(states))
    scale = np.mean([_norm(network.matrix) for network in networks])

    def compare_pair(i: int, j: int) -> Difference:
        a, b, own = found[i], found[j], states[i].protein
        tests = changes.find_changes(a, b, protein.dihedrals.residue, shells)
        return Difference(
            edge_table(own, a, b, tests),
            residue_edge_table(own, a, b, tests, shells),
            float(_norm(networks[i].matrix, networks[j].matrix) / scale),
        )

    settings = settings | {"fold": states[0].angles.settings["fold"]}
    return assemble(states, networks, compare_pair, settings=settings, notes=notes, estimator=used)


def _matrix(results: Sequence[Result], names: Sequence[str]) -> MatrixKind:
    """Bare angles go with any matrix."""
    made = {
        result.settings["matrix"]: name
        for result, name in zip(results, names, strict=True)
        if isinstance(result, Network)
    }
    if len(made) > 1:
        listed = " and ".join(f"{name} with --matrix {kind}" for kind, name in made.items())
        raise InputError(
            f"Different matrices cannot be compared, and you made {listed}. "
            "Make every network with the same --matrix."
        )
    return next(iter(made), "inverse")


def _estimator(results: Sequence[Result]) -> Estimator:
    """One estimator for all. A pseudo-inverse of too few frames needs every state to ask for it."""
    asked = {result.settings.get("estimator", "auto") for result in results}
    return "regularized" if "regularized" in asked else "pinv" if asked == {"pinv"} else "auto"


def _distances(states: Sequence[State]) -> NDArray:
    if (distances := samples.shared_distances(states)) is not None:
        return distances
    residues = states[0].protein.residues
    places = np.arange(len(residues))
    return _STEP * residues.separation(places[:, None], places)


def _network(state: State, sample: Sample, settings: dict[str, Any], estimator: str) -> Network:
    shape = sample.jackknife.shape
    arrays = {name: scratch.zeros(shape, np.float32) for name in ("matrix", "weights")}
    for rows in scratch.row_blocks(arrays["matrix"]):
        arrays["matrix"][rows] = sample.values((rows, slice(None))).mean(axis=0)
        arrays["weights"][rows] = sample.weights((rows, slice(None))).mean(axis=0)
        scratch.release(arrays["weights"])
        sample.release()
    if len(sample.signed) > 1:
        arrays |= {f"matrix-{number}": run for number, run in enumerate(sample.signed, 1)}
    summary = state.angles.summary_for(settings=settings, findings=[], estimator=estimator)
    bare = Network(state.protein, summary, arrays=arrays, parts={"angles": state.angles})
    return replace(bare, tables=tabulate(bare))


def _norm(matrix: NDArray, other: NDArray | None = None) -> float:
    """The Frobenius norm, off the diagonal, of a matrix or of its difference from another."""
    squares = 0.0
    for rows in scratch.row_blocks(matrix):
        block = matrix[rows] - (0 if other is None else other[rows])
        squares += np.square(np.tril(block, rows.start - 1)).sum(dtype=np.float64)
    return float(np.sqrt(squares))
