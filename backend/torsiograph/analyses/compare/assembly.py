"""A comparison put together: the tables of each pair of states, and what they say."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.dihedral_changes import DihedralChanges
from torsiograph.analyses.compare.distances import Distances
from torsiograph.analyses.compare.disulfides import describe_disulfides, disulfide_table
from torsiograph.analyses.compare.hydrogen_bonds import (
    describe_hydrogen_bonds,
    hydrogen_bond_changes,
)
from torsiograph.analyses.compare.many_states import describe_series, series_tables
from torsiograph.analyses.compare.ramachandran import ramachandran_points
from torsiograph.analyses.compare.result import LETTERS, Comparison, ComparisonSummary
from torsiograph.analyses.compare.side_chains import moved_side_chains
from torsiograph.analyses.compare.stabilization import describe_stabilization, residue_table
from torsiograph.analyses.compare.states import MatchedState
from torsiograph.analyses.result import Result
from torsiograph.features.flexibility import mean_structure
from torsiograph.messages import Message, counted, joined, residue
from torsiograph.model.summary import Origin, least_sampled
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.geometry.superposition import rmsd

_NAMED_PAIRS = 5


@dataclass(frozen=True, eq=False)
class Difference:
    """Of two states: the tables `edges` and `residue_edges`, and each one's residue `strengths`
    (replicates × residues)."""

    edges: Table
    residue_edges: Table
    strengths: Sequence[NDArray]
    if_none_change: str


def assemble(
    states: Sequence[MatchedState],
    parts: Sequence[Result[Any]],
    compare_with: Callable[[int], Difference],
    distances: Distances,
    *,
    settings: Mapping[str, Any],
    notes: Sequence[str],
    estimator: str,
    plain_share: float | None = None,
) -> Comparison:
    """`parts` are the states' own results. `compare_with` sets one, by its place, against the
    first."""
    shared = partial(
        ComparisonSummary,
        settings=dict(settings),
        notes=list(notes),
        estimator=estimator,
        plain_share=plain_share,
    )
    first, *others = (
        _pair(states[0], states[n], (parts[0], parts[n]), compare_with(n), shared)
        for n in range(1, len(states))
    )
    names, findings, tables = [state.name for state in states], first.meta.findings, first.tables
    pairs = {f"a-{letter}": pair for letter, pair in zip(LETTERS[2:], others, strict=False)}
    if pairs:
        tables = {**tables, **series_tables([first, *others], distances)}
        findings = [*findings, *describe_series(pairs, names, distances)]
    summary = msgspec.structs.replace(
        first.meta,
        states=names,
        origins=_origins(states),
        findings=findings,
        distances=distances.between.tolist(),
        **_least_sampled(parts, names),
    )
    own = dict(zip(LETTERS, parts, strict=False))
    return Comparison(first.protein, summary, tables, first.arrays, own | pairs)


def _pair(
    a: MatchedState,
    b: MatchedState,
    parts: tuple[Result, Result],
    difference: Difference,
    shared: Callable[..., ComparisonSummary],
) -> Comparison:
    moved = DihedralChanges.between(a.protein, a.distributions, b.distributions)
    residues, detectable = residue_table(a, b, *difference.strengths)
    tables = {
        "edges": difference.edges,
        "residue_edges": difference.residue_edges,
        "residues": {**residues, **moved.residue_columns()},
        **moved.tables(),
    }
    arrays = {
        "distributions": np.array([moved.a.shares, moved.b.shares], np.float32),
        "ramachandran": ramachandran_points(moved, a.angles.series, b.angles.series),
    }
    findings = [
        *moved.findings(a.name, b.name),
        _changes(difference, a.name, b.name),
        *describe_stabilization(residues, b.name, detectable),
    ]
    apart = None
    if a.protein.structure is not None and b.protein.structure is not None:
        tables["disulfides"] = disulfide_table(a, b, parts, residues)
        tables["hydrogen_bonds"] = hydrogen_bond_changes(a, b)
        arrays["side-chains"] = moved_side_chains(moved, a.protein, b.protein)
        apart = round(rmsd(mean_structure(a.protein), mean_structure(b.protein)), 3)
        findings += describe_hydrogen_bonds(tables["hydrogen_bonds"])
        findings += describe_disulfides(tables["disulfides"], a.name, b.name)
    lengths = [state.angles.meta.replicates for state in (a, b)]
    sampling = _least_sampled(parts, (a.name, b.name))
    compared = f"Compared {_sampling(a)} with {_sampling(b)}: {a.protein.size_in_words}."
    summary = shared(
        inputs={state.name: state.angles.meta.inputs for state in (a, b)},
        findings=[compared, *findings, *_cautions(a, b), sampling["sampling"]],
        windows=[a.windowing, b.windowing],
        **sampling,
        states=[a.name, b.name],
        origins=_origins([a, b]),
        frames=sum(map(sum, lengths)),
        replicates=[*lengths[0], *lengths[1]],
        replicates_of_states=lengths,
        dihedrals=a.protein.nodes.counts(),
        disulfides=a.angles.meta.disulfides,
        changed=int(difference.edges["changed"].sum()),
        rmsd=apart,
    )
    # With a protein of its own, each pair's folder can be opened by itself.
    return Comparison(replace(a.protein), summary, tables, arrays)


def _origins(states: Sequence[MatchedState]) -> tuple[Origin, ...]:
    return tuple(Origin.of(state.name, state.angles.meta) for state in states)


def _sampling(state: MatchedState) -> str:
    lengths = state.angles.meta.replicates
    return f"{state.name} ({sum(lengths):,} frames, {counted(len(lengths), 'run')})"


def _changes(difference: Difference, name_a: str, name_b: str) -> str:
    changed = take_rows(difference.edges, difference.edges["changed"])
    between = f"from {name_a} to {name_b}"
    if not (count := len(changed["q"])):
        return f"No edge changes significantly {between}.{difference.if_none_change}"
    pairs = list(dict.fromkeys(zip(changed["residue_a"], changed["residue_b"], strict=True)))
    named = joined(joined(map(residue, dict.fromkeys(pair)), "-") for pair in pairs[:_NAMED_PAIRS])
    subject = f"{count:,} edges change" if count > 1 else "1 edge changes"
    return Message(f"{subject} {between} (5% false discovery rate), most surely at ", named, ".")


def _least_sampled(parts: Sequence[Result[Any]], names: Sequence[str]) -> dict[str, Any]:
    """The entries on sampling. A comparison is no better than its worst state."""
    states = [part.meta for part in parts]
    worst = least_sampled(states)
    times = [state.nanoseconds for state in states]
    return {
        "nanoseconds": sum(times) if all(times) else None,
        "effective_frames": sum(state.effective_frames for state in states),
        "verdict": states[worst].verdict,
        "sampling": f"The least sampled state is {names[worst]}. {states[worst].sampling}",
    }


def _cautions(a: MatchedState, b: MatchedState) -> list[str]:
    if not (single := [state.name for state in (a, b) if len(state.windows) == 1]):
        return []
    return [
        f"With a single run of {' and of '.join(single)}, a change may be a difference between "
        "runs and not between states. Confirm it with replicates."
    ]


def strengths(residues: int, first: Indices, second: Indices, weights: NDArray) -> NDArray:
    """Replicates × residues, from replicates × edges. An edge within a residue does not count."""
    between = weights * (first != second)
    return np.array(
        [sum(np.bincount(end, row, residues) for end in (first, second)) for row in between], float
    )
