"""Compares the information that pairs of residues share in several states."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.assembly import assemble
from torsiograph.analyses.compare.residue_pairs import PairChanges
from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.compare.states import MatchedState, match_states
from torsiograph.analyses.compare.windows import TIME_BLOCKS, measured
from torsiograph.analyses.information.binned import BinnedResidues
from torsiograph.analyses.information.compute import information
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.information.settings import BinSettings
from torsiograph.analyses.information.sizing import FEWEST_FRAMES
from torsiograph.errors import InputError
from torsiograph.messages import option
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.moderated_t import Replicates
from torsiograph.numerics.turns import Turns


def compare_information(results: Sequence[Information], names: Sequence[str]) -> Comparison:
    """Tests the pairs that any state selects, on the excess of `mi2` in each replicate."""
    settings = _settings(results, names)
    states, notes = match_states(results, names)
    parts = [_matched(*each, settings) for each in zip(results, states, strict=True)]
    selected = np.any([part.residue_weights() > 0 for part in parts], axis=0)
    first, second = np.nonzero(np.triu(selected))
    found = [_excess(state, first, second, settings) for state in states]
    changes = PairChanges(states[0].protein.residues, (first, second), found, "nats")
    notes.append(
        f"Edges are the {len(first):,} residue pairs that any state selects; weights are each "
        "replicate's mi2 beyond shifts in time."
    )
    shown = {"matrix": "mi", **msgspec.structs.asdict(settings), "fold": states[0].angles.folds}
    return assemble(
        states,
        parts,
        changes.with_state,
        changes.distances,
        settings=shown,
        notes=notes,
        estimator="shifts",
    )


def _settings(results: Sequence[Information], names: Sequence[str]) -> BinSettings:
    first = results[0].binning
    for name, result in zip(names, results, strict=True):
        if str(result.binning) != str(first):
            raise InputError(
                f"{names[0]} has {first} and {name} has {result.binning}, so their information "
                "cannot be compared. Make both with the same ",
                option("bins"),
                " and ",
                option("binning"),
                ".",
            )
    return first


def _matched(result: Information, state: MatchedState, settings: BinSettings) -> Information:
    """The result itself if matching left it as it was, or else that of the shared dihedrals."""
    if state.is_all_of(result.angles):
        return result
    return information(state.angles, **msgspec.structs.asdict(settings))


def _excess(
    state: MatchedState, first: Indices, second: Indices, settings: BinSettings
) -> Replicates:
    def measure(frames: Turns) -> NDArray[np.float64]:
        binned = BinnedResidues.of(state.angles, settings, [frames])
        return binned.excess(first, second)

    count = int(np.clip(state.windowing.frames // FEWEST_FRAMES, 2, TIME_BLOCKS))
    return measured(state.windows, measure, count)
