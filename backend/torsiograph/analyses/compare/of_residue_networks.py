"""Compares networks of rotamers, positions or contacts, on the residues that all states share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from torsiograph.analyses.angles.rereading import tracked
from torsiograph.analyses.angles.result import angles_of
from torsiograph.analyses.compare.assembly import assemble
from torsiograph.analyses.compare.residue_pairs import PairChanges
from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.compare.states import MatchedState, match_states
from torsiograph.analyses.compare.windows import TIME_BLOCKS, measured
from torsiograph.analyses.network.residues.compute import residue_network
from torsiograph.analyses.network.residues.estimator import ResidueEstimator, estimator_of
from torsiograph.analyses.network.result import Network
from torsiograph.analyses.result import Result
from torsiograph.errors import InputError
from torsiograph.messages import option
from torsiograph.model.molecules import in_fit
from torsiograph.model.tracks import TRACKED
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.moderated_t import Replicates

_FEWEST_IN_A_BLOCK = 32


def compare_residue_networks(results: Sequence[Result], names: Sequence[str]) -> Comparison:
    """Bare angles take the features of the networks beside them."""
    place, model = next((n, each) for n, each in enumerate(results) if isinstance(each, Network))
    settings = {name: model.settings[name] for name in ("features", "matrix")}
    sources = list(map(angles_of, results))
    if model.features in TRACKED:
        sources = [tracked(each, model.features) for each in sources]
    states, notes = match_states(sources, names)
    owns = [settings] * len(states)
    if model.features == "positions":
        fitted = _fitted(results, states, place)
        ids = (
            None if fitted is None else ",".join(each.protein.residues.ids[fitted])
            for each in states
        )
        owns, settings = (
            [{**settings, "fit": own} for own in ids],
            {**settings, "fit": model.settings["fit"]},
        )
    parts = [_matched(*each) for each in zip(results, states, owns, strict=True)]
    estimators = [_thinned(*each) for each in zip(states, owns, strict=True)]
    worth = [
        estimator.worth_comparing(part) for estimator, part in zip(estimators, parts, strict=True)
    ]
    first, second = np.nonzero(np.triu(np.any(worth, axis=0), 1))
    found = [_measured(*each, first, second) for each in zip(states, estimators, strict=True)]
    changes = PairChanges(
        states[0].protein.residues,
        (first, second),
        found,
        estimators[0].measure,
        estimators[0].shown,
    )
    notes.append(f"Edges are the {len(first):,} residue pairs that {estimators[0].compared}.")
    shown = {**settings, "fold": states[0].angles.folds}
    return assemble(
        states,
        parts,
        changes.with_state,
        changes.distances,
        settings=shown,
        notes=notes,
        estimator="sample",
    )


def _fitted(
    results: Sequence[Result], states: Sequence[MatchedState], place: int
) -> Indices | None:
    """The shared residues by which every state is fitted; None for the default."""
    chosen = {}
    for number, (result, state) in enumerate(zip(results, states, strict=True)):
        if isinstance(result, Network):
            own = in_fit(state.whole.residues, result.settings["fit"])
            chosen[number] = np.flatnonzero(np.isin(state.residues, own))
    for number, own in chosen.items():
        if not np.array_equal(own, chosen[place]):
            raise InputError(
                f"{states[place].name} and {states[number].name} were fitted by different "
                "residues, which alone changes every correlation. Make both with the same ",
                option("fit"),
                ".",
            )
    return None if results[place].settings["fit"] is None else chosen[place]


def _matched(result: Result, state: MatchedState, settings: Mapping[str, Any]) -> Network:
    """The result itself if matching left it as it was, or else that of what the states share."""
    if isinstance(result, Network) and state.is_all_of(result.angles):
        return result
    return residue_network(state.angles, settings)


def _thinned(state: MatchedState, settings: Mapping[str, Any]) -> ResidueEstimator:
    """What a side chain's last frame foretells depends on how long ago that was."""
    step = state.windowing.step
    angles = state.angles.take(frames=slice(None, None, step)) if step > 1 else state.angles
    return estimator_of(angles, settings)


def _measured(
    state: MatchedState, estimator: ResidueEstimator, first: Indices, second: Indices
) -> Replicates:
    frames = state.windowing.frames
    windows = replace(state.windowing, step=1).cut(estimator.runs)
    blocks = int(np.clip(frames // _FEWEST_IN_A_BLOCK, 2, TIME_BLOCKS))
    found = measured(windows, lambda some: estimator.values(some)[first, second], blocks)
    return found.at_least(estimator.least_variance(found.values.mean(axis=0), frames))
