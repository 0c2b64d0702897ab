"""The one verdict on sampling: do the distant couplings of half the data return in the rest?

Neighbours along the chain agree in any run, however short, so they have no say.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from torsiograph.model.edges import DISTANT
from torsiograph.model.protein import Protein
from torsiograph.model.series import Series, replicate_groups
from torsiograph.model.summary import Grade
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.linalg.matrices import invert_with_ridge
from torsiograph.numerics.statistics.circular import distribution
from torsiograph.numerics.statistics.correlations import Correlations
from torsiograph.numerics.statistics.moments import Moments, moments_with_halves
from torsiograph.numerics.statistics.wavelets import strides_for
from torsiograph.numerics.turns import Turns

if TYPE_CHECKING:
    from torsiograph.numerics.statistics.resampling import Inflation

# A large protein is judged on so many nodes about its centre.
MOST_WATCHED = 512
# Each half of a replicate needs two.
FEWEST_FRAMES = 4
# Below this partial correlation, an edge need not come back.
WEAKEST = 0.1
ENOUGH, PARTLY = 0.8, 0.5
# An edge comes back if the other half has its sign, at a one-sided p of 0.05.
_RETURNS = 1.645
# Fewer effective frames than this can show nothing, even with no distant pair to judge by.
HOPELESS = 50
# A replicate disagrees if it lies this many times further from its nearest than the others do from
# theirs, in squared distance; and by at least a whole rotamer, or twice the noise of an edge.
_APART, _LEAST_IN_MEANS, _LEAST_IN_EDGES = 2, 3, 4
_MOST_FACTOR = 20
# With fewer effective frames, an edge of the weakest correlation would too seldom show in a half.
_FRAMES_FOR_ABSENCE = 2 * ((ndtri(ENOUGH) + _RETURNS) / WEAKEST) ** 2
# Frames that are worth this share of their number lie too far apart to show all that a run holds.
_NEARLY_INDEPENDENT = 0.75


@dataclass(frozen=True)
class Verdict:
    """`factor` estimates how many times the present simulation would be enough."""

    grade: Grade
    sentence: str
    effective_frames: int
    factor: float = 1
    odd_replicate: str | None = None

    @property
    def entries(self) -> dict[str, Any]:
        """For a summary."""
        return {
            "verdict": self.grade,
            "sampling": self.sentence,
            "effective_frames": self.effective_frames,
        }


class Assessment:
    """Takes the moments of one replicate after another, and keeps a block of each for a verdict."""

    def __init__(self, protein: Protein, series: Series, names: Sequence[str]) -> None:
        self._protein, self._series, self._names = protein, series, names
        self._watched, self._strides = central_nodes(protein), strides_for(series.frames)
        self._wholes: list[Moments] = []
        self._last_halves: list[Moments] = []

    def add(self, replicate: Turns) -> Moments:
        """The next of the series' `pooled` runs. Returns its moments, for all nodes."""
        return self._add(replicate, self._series.folded, self._watched)

    def add_watched(self) -> None:
        """Every replicate, for a caller that has no use for their moments."""
        series = self._series.take(self._watched).pooled()
        for run in series.runs:
            if len(run) >= FEWEST_FRAMES:
                self._add(run, series.folded, np.arange(series.size))

    def verdict(
        self, *, inverted: bool = True, returning: dict[str, float] | None = None
    ) -> Verdict:
        """On partial correlations, or if not `inverted` on plain ones.

        A network of other features gives the shares of its own edges that are `returning`.
        """
        effective = round(sum(map(self._effective_frames, self._wholes)))
        effective = min(effective, self._series.frames) if self._wholes else self._series.frames
        amount = f"{self._series.frames:,} frames are worth about {effective:,} independent ones"
        if effective < HOPELESS or not self._wholes:
            sentence = f"The sampling is not enough: {amount}. {self._advice(np.inf, effective)}"
            return Verdict("not enough", sentence, effective, np.inf)
        if not (shares := self._returning(inverted) if returning is None else returning):
            sentence = (
                f"The sampling cannot be judged, as no residues are {DISTANT} apart; {amount}."
            )
            return Verdict("unknown", sentence, effective)
        known = {part: share for part, share in shares.items() if not np.isnan(share)}
        backbone = known.get("backbone", min(known.values(), default=1))
        grade: Grade
        if not known and effective < _FRAMES_FOR_ABSENCE:
            grade, opening, factor = "not enough", "not enough", _FRAMES_FOR_ABSENCE / effective
        elif min(known.values(), default=1) >= ENOUGH:
            grade, opening, factor = "enough", "enough for the strongest edges", 1.0
        elif backbone >= ENOUGH:
            grade, opening = "partly", "enough for the backbone but not for side chains"
            factor = _factor(min(known.values()))
        else:
            grade = "partly" if backbone >= PARTLY else "not enough"
            opening, factor = "partly enough" if grade == "partly" else grade, _factor(backbone)
        returned = " and ".join(f"{share:.0%} of the {part} edges" for part, share in known.items())
        evidence = (
            "of the strongest distant edges in one half of the data, "
            f"{returned} return in the other"
            if known
            else f"neither half of the data shows a distant correlation above {WEAKEST}"
            + ", but one could have been missed" * (grade != "enough")
        )
        advice = self._advice(factor, effective)
        sentences = [f"The sampling is {opening}: {evidence}; {amount}.", advice]
        if odd := self._odd_replicate(inverted):
            sentences.append(f"{odd} disagrees with the other replicates: is it another state?")
            if grade == "enough":
                grade, sentences[0] = "partly", sentences[0].replace(opening, "partly enough")
        return Verdict(grade, " ".join(filter(None, sentences)), effective, factor, odd)

    def _advice(self, factor: float, effective: int) -> str:
        if factor <= 1:
            return ""
        times = "twice" if factor <= 2 else f"{math.ceil(min(factor, _MOST_FACTOR))} times"
        advice = (
            f"It would take over {times} as much simulation."
            if factor > _MOST_FACTOR
            else f"About {times} as much simulation should be enough."
        )
        if effective >= _NEARLY_INDEPENDENT * self._series.frames:
            advice += " If frames were skipped between these, use them first."
        return advice

    def _effective_frames(self, moments: Moments) -> float:
        effective = moments.contrasts.effective_frames() + 1
        if (inflation := self._series.inflation) is not None:
            effective /= float(inflation.at(moments.frames / effective))
        return effective

    def _correlations(self, moments: Moments, inverted: bool) -> Correlations:
        return correlations_of(moments, inverted=inverted, inflation=self._series.inflation)

    def _add(self, run: Turns, folded: Mask, watched: Indices) -> Moments:
        moments, self._last_halves = moments_with_halves(run, folded, watched, self._strides)
        self._wholes.append(moments.take(watched))
        return moments

    def _returning(self, inverted: bool) -> dict[str, float]:
        """For each part with distant pairs, the share that returns; NaN if none is strong."""
        protein, wholes = self._protein, self._wholes
        # Replicates go to the halves in turn, and only a single one is cut in two.
        parts = wholes if wholes[1:] else self._last_halves
        halves = [Moments.pooled(parts[start::2]) for start in (0, 1)]
        owners = protein.nodes.residue[self._watched]
        in_backbone = protein.nodes.is_backbone[self._watched]
        distant = np.tril(protein.residues.separation(owners[:, None], owners) >= DISTANT)
        # Conditioning on all nodes costs more frames than on the watched ones.
        spare = [max(0, self._series.frames - n) for n in (len(protein.nodes), len(owners))]
        handicap = spare[0] / spare[1] if inverted and spare[1] else 1
        found = [self._correlations(half, inverted) for half in halves]
        screens = [each.screen(slice(0, len(owners))) for each in found]
        shares = {}
        for part, members in ("backbone", in_backbone), ("side-chain", ~in_backbone):
            first, second = np.nonzero(distant & members[:, None] & members)
            if not len(first):
                continue
            count, returns = math.ceil(len(np.unique(owners[members])) / 2), []
            for own, other in (0, 1), (1, 0):
                top = np.argsort(-screens[own][first, second])[:count]
                here, there = (found[half].test(first[top], second[top]) for half in (own, other))
                implied = np.abs(here.t) / np.sqrt(halves[own].frames)
                strong = np.maximum(np.abs(here.estimate), implied) >= WEAKEST
                returns += (np.sign(here.t) * there.t * handicap > _RETURNS)[strong].tolist()
            shares[part] = float(np.mean(returns)) if returns else np.nan
        return shares

    def _odd_replicate(self, inverted: bool) -> str | None:
        """The one whose mean angles, or whose strongest edges, lie far from all the others'."""
        if len(self._wholes) < max(3, len(replicate_groups(self._series.lengths))):
            return None
        # Length alone moves both measures, so each run is judged as if it were the shortest.
        folded, frames = self._series.folded, min(self._series.lengths)
        thinned = [run[: frames : 1 + frames // 256] for run in self._series.runs]
        means = np.array([distribution(run, folded).resultant / len(run) for run in thinned])
        squares = np.square(np.abs(means)).sum(axis=1)
        apart = squares + squares[:, None] - 2 * (means @ means.conj().T).real
        if (odd := _outlier(apart, _LEAST_IN_MEANS)) is not None:
            return self._names[odd]
        odd = _outlier(self._apart_in_edges(inverted), _LEAST_IN_EDGES)
        if odd is None:
            return None
        names = self._names[replicate_groups(self._series.lengths)[odd]]
        return names[0] if len(names) == 1 else f"The group from {names[0]} to {names[-1]}"

    def _apart_in_edges(self, inverted: bool) -> NDArray:
        """Replicates × replicates: the mean squared t of their differences in the top edges."""
        pooled = self._correlations(Moments.pooled(self._wholes), inverted)
        bounds = np.tril(pooled.screen(slice(0, len(pooled))), -1)
        pairs = np.divmod(np.argsort(-bounds, axis=None)[: len(pooled)], len(pooled))
        frames, tests = min(each.frames for each in self._wholes), []
        for moments in (each.copy() for each in self._wholes):
            if inverted:
                invert_with_ridge(moments.covariance, frames)
            found = Correlations(moments, inverted=inverted, inflation=self._series.inflation)
            tests.append(found.test(*pairs))
        values = np.array([test.estimate for test in tests])
        variances = np.square([test.error for test in tests])
        return np.mean(
            np.square(values - values[:, None]) / (variances + variances[:, None]), axis=2
        )


def correlations_of(
    moments: Moments, *, inverted: bool, inflation: "Inflation | None" = None
) -> Correlations:
    """The covariance is overwritten."""
    if inverted:
        invert_with_ridge(moments.covariance, moments.frames)
    return Correlations(moments, inverted=inverted, inflation=inflation)


def central_nodes(protein: Protein) -> Indices:
    if len(protein.nodes) <= MOST_WATCHED or protein.structure is None:
        return np.arange(min(len(protein.nodes), MOST_WATCHED))
    points = protein.structure.coordinates[protein.anchor_atoms]
    centre = points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
    away = np.linalg.norm(points - centre, axis=1)[protein.nodes.residue]
    return np.sort(np.argsort(away, kind="stable")[:MOST_WATCHED])


def _outlier(distances: NDArray, least: float) -> int | None:
    np.fill_diagonal(distances, np.inf)
    odd = int(distances.min(axis=1).argmax())
    others = np.delete(np.delete(distances, odd, axis=0), odd, axis=1)
    usual = np.median(others.min(axis=1))
    return odd if distances[odd].min() > max(least, _APART * usual) else None


def _factor(share: float) -> float:
    """An edge's t grows with the root of the frames, and returns with probability Φ(t − 1.645)."""
    present, needed = ndtri([share, ENOUGH]) + _RETURNS
    return float((needed / present) ** 2) if present > 0 else np.inf
