"""A network of residues: each replicate's matrix, a test of edges, and a verdict on sampling."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from torsiograph.analyses.angles.requirements import moving_dihedrals, require_frames
from torsiograph.analyses.angles.rereading import tracked
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations.glance import mixture_findings
from torsiograph.analyses.network.agreement import Agreement
from torsiograph.analyses.network.averaging import pooling_note
from torsiograph.analyses.network.residues.estimator import Evidence, ResidueEstimator, estimator_of
from torsiograph.analyses.network.result import Network, NetworkSummary
from torsiograph.analyses.network.sizing import require_room_for_residues
from torsiograph.analyses.network.tables import assemble_network
from torsiograph.features.sampling import WEAKEST, Assessment
from torsiograph.model.edges import distant_pairs
from torsiograph.model.tracks import TRACKED
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.runtime import parallel

_FEWEST_FRAMES = 8
# Up to here the steps take seconds at most, and run side by side.
_FEW_RESIDUES, _FEW_FRAMES = 100, 100_000
# For each residue, so many selected edges are judged; and so many of the strongest, if strong.
_SELECTED_JUDGED, _STRONGEST_JUDGED = 2, 0.5


def residue_network(angles: Angles, settings: Mapping[str, Any]) -> Network:
    angles = require_frames(angles, _FEWEST_FRAMES, "A network", pooling=True)
    features = settings["features"]
    require_room_for_residues(settings, len(angles.protein.residues), angles.meta.replicates)
    angles = tracked(angles, features) if features in TRACKED else moving_dihedrals(angles)
    estimator = estimator_of(angles, settings)
    is_small = len(angles.protein.residues) <= _FEW_RESIDUES and angles.meta.frames <= _FEW_FRAMES
    side_by_side = is_small and settings["matrix"] != "mi"
    return _estimate(estimator, parallel.on_threads if side_by_side else map)


def _estimate(estimator: ResidueEstimator, run_steps: Callable[..., Iterable[Any]]) -> Network:
    angles, settings = estimator.angles, estimator.settings
    protein, assessment = estimator.protein, Assessment(angles.protein, angles.series, angles.names)
    steps: list[Callable[[], Any]] = [
        assessment.add_watched,
        partial(estimator.evidence, estimator.replicates),
        lambda: _returning(estimator.watched()),
    ]
    _, evidence, returning = run_steps(operator.call, steps)
    tests, matrix = evidence.tests(protein), estimator.overall(evidence).astype(np.float32)
    arrays = {"matrix": matrix, "weights": np.abs(matrix), "tests": tests.to_array()}
    block = "-".join([estimator.node.name] * 2)
    agreement, notes = Agreement(protein.nodes, [block]), []
    if several := len(estimator.replicates) > 1:
        for number, values in enumerate(estimator.replicate_values, 1):
            arrays[f"matrix-{number}"] = estimator.shown(values)
            agreement.add(settings["matrix"], arrays[f"matrix-{number}"])
    if len(estimator.replicates) < len(angles.replicates):
        notes.append(pooling_note(len(angles.replicates)))
    verdict = assessment.verdict(returning=returning)
    summary = angles.meta.extended(
        NetworkSummary,
        settings=settings,
        findings=mixture_findings(angles, verdict.odd_replicate),
        notes=notes,
        estimator="sample",
        jaccard=agreement.jaccard() if several else None,
        **verdict.entries,
    )
    tables = estimator.tables(*tests.selected_pairs)
    return assemble_network(Network(protein, summary, tables, arrays, {"angles": angles}))


def _returning(estimator: ResidueEstimator) -> dict[str, float]:
    """The share of one half's distant edges that the other half has too; NaN if there are none."""
    residues, parts = estimator.protein.residues, estimator.replicates
    distant = np.nonzero(np.triu(distant_pairs(residues)))
    if not len(distant[0]):
        return {}
    # Replicates go to the halves in turn, and only a single one is cut in two.
    parts = parts if parts[1:] else np.array_split(parts[0], 2)
    halves = [estimator.evidence(parts[start::2]) for start in (0, 1)]

    def returns(own: Evidence, other: Evidence) -> np.ndarray:
        sizes = np.abs(own.estimate[distant])
        order = np.argsort(-sizes)
        strongest = order[: math.ceil(_STRONGEST_JUDGED * own.members.sum())]
        selected = own.tests(estimator.protein).at(*distant)["selected"]
        judged = np.union1d(
            strongest[sizes[strongest] >= WEAKEST],
            order[selected[order]][: _SELECTED_JUDGED * len(residues)],
        )
        pairs = distant[0][judged], distant[1][judged]
        agrees = own.estimate[pairs] * other.estimate[pairs] > 0
        return agrees & (other.p[pairs] <= 2 * FALSE_DISCOVERY_RATE)

    found = np.concatenate([returns(*halves), returns(*halves[::-1])])
    return {estimator.node.name: float(found.mean()) if len(found) else np.nan}
