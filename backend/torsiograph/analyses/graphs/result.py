"""What the results of paths, communities and hubs share."""

from collections.abc import Iterator

from numpy.typing import NDArray

from torsiograph.analyses.compare.result import StatesSummary
from torsiograph.analyses.result import Result
from torsiograph.model.schema import RESIDUE_PAIR
from torsiograph.model.summary import MatrixSummary
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Mask
from torsiograph.presenting.checks import Check, share_check

SUPPORT = "the replicates, or time blocks of one run, that give the same"
UNCHECKED = Check(False, "The run is too short to check whether this answer comes back.")
GRAPH = {
    **RESIDUE_PAIR,
    "weight": "the coupling: the root of the summed squared correlations, damped for neighbours",
    "length": "1 / weight",
    "support": "the replicates, or time blocks of one run, that have the edge",
    "network": "of several networks, the one that gives the coupling",
}


def is_majority(support: NDArray, samples: int) -> Mask:
    return 2 * support > samples


def sample_name(runs: int, samples: int) -> str:
    if runs == 1:
        return "time blocks"
    return "groups of runs" if samples < runs else "replicates"


class GraphSummary(StatesSummary, kw_only=True, frozen=True):
    """`source` is the kind of result behind the graph; `samples` counts each state's subgraphs.

    `more` tells how each further network in the graph was made.
    """

    source: str
    samples: list[int]
    more: tuple[MatrixSummary, ...] = ()


class GraphResult(Result[GraphSummary]):
    summary_type = GraphSummary

    @property
    def subject(self) -> str:
        return ", ".join(self.meta.states) or super().subject

    def sample_name(self, state: int = 0) -> str:
        """What the `support` of a result counts.

        Parameters
        ----------
        state : int
            In a comparison, 0 or 1.

        Returns
        -------
        {"replicates", "groups of runs", "time blocks"}
        """
        return sample_name(len(self.meta.runs_of_states[state]), self.meta.samples[state])

    def _support_checks(self, table: Table, subject: str) -> Iterator[Check]:
        """Whether the rows of a table come back in most replicates or time blocks."""
        if not all(self.meta.samples):
            yield UNCHECKED
        elif "support" in table:
            steady = is_majority(table["support"], self.meta.samples[0])
            rest = f"of the {len(steady):,} {subject} in most runs or time blocks."
            yield share_check(steady, rest)
