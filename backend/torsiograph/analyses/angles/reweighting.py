"""Weights, or the frames of a conformation, for angles that were read before."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from torsiograph.analyses.angles.resampling import FrameWeights
from torsiograph.analyses.angles.result import Angles, FromAngles, no_conformations
from torsiograph.analyses.angles.weights import GivenWeights, wanted_frames
from torsiograph.analyses.result import Result
from torsiograph.errors import InputError


def of_results(
    weights: GivenWeights, results: Sequence[Angles], names: Sequence[str]
) -> FrameWeights:
    """For each replicate of each result, in turn."""
    runs = []
    for result, name in zip(results, names, strict=True):
        if result.is_resampled:
            raise InputError(
                f"The frames of {name} were already chosen by weights or by conformation. Give "
                "the weights with the trajectories, or with angles that have all their frames."
            )
        runs += wanted_frames(result.names, result.frame_numbers, result.times, result.settings)
    return weights.of_runs(runs)


def of_conformation(result: Result, number: int, weights: FrameWeights | None) -> FrameWeights:
    """The frames of one conformation, with their `weights` if they have any."""
    if not isinstance(result, FromAngles):
        raise no_conformations(result)
    masks = result.conformation_masks(number)
    source = f"conformation {number}"
    if weights is None:
        weights = FrameWeights([np.zeros(len(mask)) for mask in masks], source)
    else:
        source = f"{weights.source}, in {source}"
    return replace(
        weights,
        logs=[np.where(*each, -np.inf) for each in zip(masks, weights.logs, strict=True)],
        source=source,
        settings={**weights.settings, "conformation": number},
    )
