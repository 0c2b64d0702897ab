"""Compares the networks of states, each estimated again on the dihedrals that all share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.assembly import Difference, assemble, strengths
from torsiograph.analyses.compare.changes import find_changes
from torsiograph.analyses.compare.distances import Distances
from torsiograph.analyses.compare.edge_tables import edge_table, residue_edge_table
from torsiograph.analyses.compare.replicate_matrices import ReplicateMatrices, Where
from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.compare.states import MatchedState, match_states
from torsiograph.analyses.network.compute import tests_and_verdict
from torsiograph.analyses.network.estimators import ESTIMATORS, Estimator, Inversion, MatrixKind
from torsiograph.analyses.network.result import Network, NetworkSummary
from torsiograph.analyses.network.selection import EdgeTests
from torsiograph.analyses.network.sizing import require_room
from torsiograph.analyses.network.tables import assemble_network
from torsiograph.analyses.result import Result
from torsiograph.features.sampling import Verdict
from torsiograph.messages import would_have_been_seen
from torsiograph.numerics.arrays import Matrix
from torsiograph.numerics.linalg.matrices import shrinkage
from torsiograph.numerics.turns import time_blocks
from torsiograph.runtime import paging, parallel
from torsiograph.runtime.paging import Paged

_ENTRIES_AT_ONCE = 1 << 22
_MOST_SIDE_BY_SIDE = 5000


def compare_networks(results: Sequence[Result], names: Sequence[str]) -> Comparison:
    matrix, inversion = _matrix(results), _inversion(results)
    states, notes = match_states(results, names)
    protein, frames = states[0].protein, states[0].windowing.frames
    kept = sum(3 + sum(1 + min(2, len(run)) for run in state.windows) for state in states)
    # While one state's matrix is written, on one core, the other's algebra takes the rest.
    at_once = 2 if len(protein.nodes) <= _MOST_SIDE_BY_SIDE else 1
    require_room(len(protein.nodes), frames, matrices=kept, in_memory=2 + 5 * (at_once - 1))
    estimator = ESTIMATORS[matrix](protein, inversion)
    tested = [_tested(*each, estimator) for each in zip(results, states, strict=True)]
    worth = min(
        verdict.effective_frames * state.windowing.step / state.angles.meta.frames
        for state, (_, verdict) in zip(states, tested, strict=True)
    )
    estimator = estimator.shared(frames, worth * frames, _shared_distances(states))
    share = getattr(estimator, "plain_share", 1)
    notes += estimator.notes(share, frames)
    settings = {"matrix": matrix, "estimator": inversion}

    def estimate(number: int) -> tuple[ReplicateMatrices, Network]:
        own = ReplicateMatrices.of(states[number], estimator)
        return own, _network(states[number], own, *tested[number], settings, estimator.name(share))

    found, networks = zip(*parallel.on_threads(estimate, range(len(states)), at_once), strict=True)
    replicates = [matrix for each in found for matrix in each.signed]
    distances = Distances.of(_off_diagonal(replicates), [len(each.signed) for each in found])

    shrunk = shrinkage(len(protein.nodes), frames, estimator.inverts)

    def compare_with(other: int) -> Difference:
        a, b = found[0], found[other]
        tests = find_changes(a, b, protein)
        selected = [tests.selected_pairs for tests, _ in (tested[0], tested[other])]
        either = tuple(np.unique(np.hstack(selected), axis=1))
        first, second = protein.nodes.residue[np.array(either)]
        return Difference(
            edge_table(protein, a, b, tests),
            residue_edge_table(protein, a, b, tests),
            [
                strengths(len(protein.residues), first, second, each.weights(either))
                for each in (a, b)
            ],
            would_have_been_seen(tests.detectable * shrunk, "in a correlation", most=1),
        )

    shown, name = settings | {"fold": states[0].angles.folds}, estimator.name(share)
    return assemble(
        states,
        networks,
        compare_with,
        distances,
        settings=shown,
        notes=notes,
        estimator=name,
        plain_share=round(share, 3),
    )


def _matrix(results: Sequence[Result]) -> MatrixKind:
    return next((each.matrix_kind for each in results if isinstance(each, Network)), "inverse")


def _inversion(results: Sequence[Result]) -> Inversion:
    """One estimator for all. A pseudo-inverse of too few frames needs every state to ask for it."""
    asked = {result.settings.get("estimator", "auto") for result in results}
    return "regularized" if "regularized" in asked else "pinv" if asked == {"pinv"} else "auto"


def _tested(result: Result, state: MatchedState, estimator: Estimator) -> tuple[EdgeTests, Verdict]:
    """A network that matching left as it was has been tested and judged already."""
    if not (isinstance(result, Network) and result.tests and state.is_all_of(result.angles)):
        return tests_and_verdict(state.angles, estimator)
    meta = result.meta
    return result.tests, Verdict(meta.verdict, meta.sampling or "", meta.effective_frames or 0)


def _shared_distances(states: Sequence[MatchedState]) -> Matrix | None:
    """Residues × residues: the least Cα distance in any state that has coordinates."""
    known = [each.protein.residue_distances() for each in states if each.protein.structure]
    return np.min(known, axis=0) if known else None


def _network(
    state: MatchedState,
    found: ReplicateMatrices,
    tests: EdgeTests,
    verdict: Verdict,
    settings: Mapping[str, Any],
    estimator: str,
) -> Network:
    def mean(of: Callable[[Where], NDArray]) -> NDArray:
        return paging.one_of_many(
            lambda rows: of((rows, slice(None))).mean(axis=0), found.signed[0]
        )

    arrays = {"matrix": mean(found.values), "weights": mean(found.weights)}
    if len(found.signed) > 1:
        arrays |= {f"matrix-{number}": run for number, run in enumerate(found.signed, 1)}
    arrays["tests"] = tests.to_array()
    summary = state.angles.meta.extended(
        NetworkSummary, settings=settings, estimator=estimator, **verdict.entries
    )
    angles = state.angles.with_verdict(verdict) if found.estimator.inverts else state.angles
    return assemble_network(
        Network(state.protein, summary, arrays=arrays, parts={"angles": angles})
    )


def _off_diagonal(matrices: Sequence[NDArray]) -> Iterator[NDArray]:
    """The entries below the diagonal, a few rows at a time, as matrices × entries."""
    size = len(matrices[0])
    for rows in time_blocks(size, min(size, 1 + len(matrices) * size**2 // _ENTRIES_AT_ONCE)):
        below = np.tri(rows.stop - rows.start, rows.stop, rows.start - 1, dtype=bool)
        yield np.array([Paged(matrix)[rows, : rows.stop][below] for matrix in matrices])
