"""Which residues are more rigid in one state than in another."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from torsiograph.analyses.compare.states import MatchedState
from torsiograph.analyses.compare.windows import TIME_BLOCKS, measured
from torsiograph.features.flexibility import frames_of_replicates, rmsf
from torsiograph.features.secondary_structure import HELIX, STRAND, secondary_structure, share_of
from torsiograph.messages import Message, listed, residue, would_have_been_seen
from torsiograph.model.tables import Table
from torsiograph.numerics.statistics import circular
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE
from torsiograph.numerics.statistics.moderated_t import Replicates
from torsiograph.numerics.statistics.relabelling import difference_without_errors, tested_difference
from torsiograph.numerics.turns import RADIANS_PER_STEP, Turns
from torsiograph.runtime import parallel

Values = NDArray[np.float64]

_MOST_NAMED = 5


def residue_table(a: MatchedState, b: MatchedState, *strengths: Values) -> tuple[Table, float]:
    """Stabilization and its companions, each with its q; and the least that would have been seen.

    `strengths` are each state's, as replicates × residues. Every `_change` is b − a.
    """
    residues, tests = a.protein.residues, []
    table: dict[str, NDArray] = {"residue": residues.ids, "name": residues.names}
    (*spreads_a, entropy_a), (*spreads_b, entropy_b) = a.once(_motion), b.once(_motion)
    columns = "stabilization", "sidechain_stabilization"
    for column, spread_a, spread_b in zip(columns, spreads_a, spreads_b, strict=True):
        test, q = tested_difference(spread_b, spread_a)
        tests.append(test)
        table |= {column: test.estimate, f"{column}_error": test.error, f"{column}_q": q}
    test, q = tested_difference(entropy_a, entropy_b)
    table |= {"entropy_change": test.estimate, "entropy_change_q": q}
    table |= _side_by_side("strength", *strengths)
    if a.protein.structure is not None and b.protein.structure is not None:
        in_a, in_b = a.once(_structure_columns), b.once(_structure_columns)
        # The kept frames cover whole runs, and a longer run wanders further.
        alike = all(len(windows) == 1 for state in (a, b) for windows in state.windows)
        for name in in_a:
            table |= _side_by_side(name, in_a[name], in_b[name])
            table[f"{name}_change_q"][:] = table[f"{name}_change_q"] if alike else 1
    table = {
        name: column.astype(np.float32)
        if column.dtype.kind == "f" and not name.endswith("_q")
        else column
        for name, column in table.items()
    }
    table |= {"residue_b": b.protein.residues.ids, "name_b": b.protein.residues.names}
    return table, tests[0].detectable(len(residues))


def describe_stabilization(table: Table, name_b: str, detectable: float) -> list[str]:
    """The residues that loosen or stiffen most, of those that pass their test."""
    values, errors = table["stabilization"], table["stabilization_error"]
    sentences: list[str] = []
    passes = table["stabilization_q"] <= FALSE_DISCOVERY_RATE
    for sign, word in (-1, "Looser"), (1, "More rigid"):
        order = np.argsort(-sign * values)
        if len(best := order[(passes & (sign * values > 0))[order]]):
            named = (
                Message(residue(table["residue"][i]), f" ({values[i]:+.2f} ± {errors[i]:.2f})")
                for i in best
            )
            sentences.append(Message(f"{word} in {name_b}: ", listed(named, _MOST_NAMED), "."))
    seen = would_have_been_seen(detectable, "in stabilization")
    return sentences or [f"No residue's backbone loosens or stiffens significantly.{seen}"]


def _side_by_side(name: str, in_a: Values, in_b: Values) -> dict[str, Values]:
    return {
        f"{name}_a": in_a.mean(axis=0),
        f"{name}_b": in_b.mean(axis=0),
        f"{name}_change": in_b.mean(axis=0) - in_a.mean(axis=0),
        f"{name}_change_q": difference_without_errors(in_a, in_b)[1],
    }


def _structure_columns(state: MatchedState) -> dict[str, Values]:
    """Replicates × shared residues. For DSSP, the unshared residues count too."""
    whole, found = state.whole, defaultdict(list)
    structure = whole.require_structure()
    for own in frames_of_replicates(structure, state.angles.meta.replicates):
        frames = replace(
            structure,
            frames=structure.frames[own],
            replicate=np.zeros(own.sum(), np.intp),
            row=structure.row[own],
        )
        protein = replace(whole, structure=frames)
        found["rmsf"].append(rmsf(protein.take(state.residues, np.empty(0, np.intp))))
        classes = secondary_structure(protein)[:, state.residues]
        for name, letter in ("helix", HELIX), ("strand", STRAND):
            found[name].append(share_of(classes, letter))
    return {name: np.array(values) for name, values in found.items()}


def _motion(state: MatchedState) -> list[Replicates]:
    """For each residue: the mean ln σ of its backbone, that of its side chain, and its entropy.

    The entropy is in nats, up to the bin width, which cancels between states.
    """
    nodes, folded, size = state.protein.nodes, state.angles.folded, len(state.protein.residues)
    places = nodes.residue + size * ~nodes.is_backbone
    counts = np.bincount(places, minlength=2 * size)

    def measure(turns: Turns) -> Values:
        found = circular.distribution(turns, folded)
        spread = np.maximum(RADIANS_PER_STEP, circular.wrapped_sd(turns, folded, found.mean))
        entropy = entr(found.histogram / len(turns)).sum(axis=1)
        means = np.bincount(places, np.log(spread), 2 * size) / np.where(counts, counts, np.nan)
        return np.append(means, np.bincount(nodes.residue, entropy, size))

    blocks = min(TIME_BLOCKS, state.windowing.frames // 4)
    every = measured(state.windows, measure, blocks, parallel.on_threads)
    return [every.take(np.arange(3 * size) // size == part) for part in range(3)]
