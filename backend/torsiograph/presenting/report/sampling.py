"""Whether the sampling supports a result's findings: a few checks, each with its reason."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from torsiograph.analysis.agreement import ENOUGH_AGREEMENT, HOPELESS_FRAMES, sampling_of
from torsiograph.analysis.estimators import FRAMES_PER_DIHEDRAL
from torsiograph.model.results.base import Result
from torsiograph.model.results.network import Network

ENOUGH_REPLICATES = 3
FEWEST_FRAMES = 500
# The paper's limit on mi_diff.
_CONVERGED = 0.5
_HEADLINES = {
    "good": "The sampling supports these findings",
    "mixed": "The sampling supports these findings only in part",
    "poor": "The sampling does not support these findings",
}


@dataclass(frozen=True)
class Check:
    passed: bool
    sentence: str
    fatal: bool = False


@dataclass(frozen=True)
class Verdict:
    checks: list[Check]

    @property
    def grade(self) -> str:
        if any(check.fatal for check in self.checks):
            return "poor"
        passed = [check.passed for check in self.checks]
        return "good" if all(passed) else "mixed" if any(passed) else "poor"

    @property
    def headline(self) -> str:
        return _HEADLINES[self.grade]


def verdict(result: Result) -> Verdict:
    own = _OWN_CHECKS[result.kind](result) if result.kind in _OWN_CHECKS else []
    return Verdict([*_amount(result), *own])


def runs_of(result: Result) -> list[list[int]]:
    """For each state, the lengths of its runs. Pooled results have none."""
    if "replicates_of_states" in result.summary:
        return result.summary["replicates_of_states"]
    return [result.summary["replicates"]] if "replicates" in result.summary else []


def _amount(result: Result) -> Iterator[Check]:
    if not (states := runs_of(result)):
        return
    fewest, runs = min(map(len, states)), [frames for state in states for frames in state]
    if fewest >= ENOUGH_REPLICATES:
        opening = "There are" if len(states) == 1 else "Each state has at least"
        yield Check(True, f"{opening} {fewest} replicates, so agreement can be judged.")
    elif fewest > 1:
        yield Check(False, "Two replicates give only a rough idea of the error. Run a third.")
    else:
        yield Check(False, "One run cannot show what would change in another. Run replicates.")
    dihedrals, frames = len(result.protein.dihedrals), min(runs)
    inverted = result.summary.get("estimator") in ("pinv", "regularized")
    needed = max(FEWEST_FRAMES, FRAMES_PER_DIHEDRAL * dihedrals * inverted)
    length = f"{'The shortest' if len(runs) > 1 else 'The'} run has {frames:,} frames"
    if frames >= needed:
        yield Check(True, f"{length}, which is enough for {dihedrals:,} dihedrals.")
    else:
        sentence = f"{length}; {dihedrals:,} dihedrals call for {needed:,} or more."
        yield Check(False, sentence, fatal=frames < HOPELESS_FRAMES)


def _network(result: Result) -> Iterator[Check]:
    grade, sentence = sampling_of(cast(Network, result))
    yield Check(grade == "good", sentence, fatal=grade == "poor")


def _pooled(result: Result) -> Iterator[Check]:
    table = result.tables["pairs" if "pairs" in result.tables else "segments"]
    filled = ~table["undersampled"]
    yield _share(filled, f"of the {len(filled):,} pooled rows have enough frames for their cells.")


def _information(result: Result) -> Iterator[Check]:
    selected = result.tables["residue_edges"]
    if not (count := len(selected["weight"])):
        return
    for good, words in (
        (selected["mi_diff"] < _CONVERGED, "are steady between thirds of the frames"),
        (~selected["undersampled"], "have enough frames for their full mutual information"),
    ):
        yield _share(good, f"of the {count:,} selected pairs {words}.")


def _histograms(subject: str) -> Callable[[Result], Iterator[Check]]:
    def checks(result: Result) -> Iterator[Check]:
        filled = ~result.tables[result.kind]["undersampled"]
        yield _share(
            filled, f"of the {len(filled):,} {subject} have enough frames for their cells."
        )

    return checks


def _paths(result: Result) -> Iterator[Check]:
    table, samples = result.tables["paths"], result.summary["samples"]
    for ending, count in zip(["_a", "_b"] if len(samples) > 1 else [""], samples, strict=True):
        best = table[f"support{ending}"][table[f"rank{ending}"] == 1]
        if count and len(best):
            yield Check(
                bool(best[0] > count / 2),
                f"The best path{ending.replace('_', ' of ')} comes back in {best[0]} of {count} "
                "runs or time blocks.",
            )


def _support(table: str, rows: int | None, subject: str) -> Callable[[Result], Iterator[Check]]:
    """Checks that the first `rows` of a table come back in most replicates or time blocks."""

    def checks(result: Result) -> Iterator[Check]:
        columns, samples = result.tables[table], result.summary["samples"]
        if not all(samples):
            return
        if "consistent" in columns:
            steady = columns["consistent"][:rows]
            what = f"of the {len(steady)} largest changes hold in every run or time block."
        else:
            supports = [columns[name] for name in columns if name.startswith("support")]
            steady = np.any(
                [each[:rows] > count / 2 for each, count in zip(supports, samples, strict=True)],
                axis=0,
            )
            what = f"of the {len(steady):,} {subject} in most runs or time blocks."
        yield _share(steady, what)

    return checks


def _share(good: NDArray[np.bool_], rest_of_sentence: str) -> Check:
    return Check(
        bool(good.sum() >= ENOUGH_AGREEMENT * max(1, len(good))),
        f"{good.sum():,} {rest_of_sentence}",
    )


_OWN_CHECKS = {
    "network": _network,
    "pooled": _pooled,
    "information": _information,
    "segments": _histograms("segments"),
    "binning": _histograms("choices of bins"),
    "paths": _paths,
    "communities": _support("communities", None, "residues keep their community"),
    "hubs": _support("hubs", 5, "main hubs are in the top tenth"),
}
