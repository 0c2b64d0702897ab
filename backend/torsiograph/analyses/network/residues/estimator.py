"""What a network of residues must say of its features. All that follows from it is shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, ClassVar, cast

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.network.kinds import kind_of
from torsiograph.analyses.network.result import Network
from torsiograph.analyses.network.selection import EdgeTests
from torsiograph.errors import InputError
from torsiograph.model.edges import families, family_sizes
from torsiograph.model.nodes import NodeKind, Nodes
from torsiograph.model.protein import Protein
from torsiograph.model.series import concatenated, replicate_groups
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, Mask
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_by_family
from torsiograph.runtime import progress


@dataclass(frozen=True, eq=False)
class Evidence:
    """Residues × residues, of which the upper triangle counts: the `estimate` that was tested, on
    the scale of a correlation, and its p-value. Only the `members` have a coupling to test."""

    estimate: NDArray
    p: NDArray
    members: Mask

    def tests(self, protein: Protein) -> EdgeTests:
        first, second = np.nonzero(np.triu(self.p <= FALSE_DISCOVERY_RATE, 1))
        sizes = family_sizes(protein.residues, self.members.astype(np.int64))
        q = q_by_family(self.p[first, second], families(protein.residues, first, second), sizes)
        return EdgeTests(first, second, self.estimate[first, second].astype(float), q, q)


@dataclass(frozen=True, eq=False)
class ResidueEstimator(ABC):
    """From some `angles`, with the `settings` of `network`.

    Its `runs` have a row for each row of the angles, so that any stretch of time can be cut out.
    """

    node: ClassVar[NodeKind]
    anchor: ClassVar[str] = ""
    # For a comparison: which pairs are `worth_comparing`, and the unit of a change in `values`.
    compared: ClassVar[str] = "any state selects"
    measure: ClassVar[str] = "in a correlation"

    angles: Angles
    settings: Mapping[str, Any]

    def __post_init__(self) -> None:
        if len(self.angles.protein.residues) < 2:
            raise InputError("A single residue makes no network of residues. Select more.")

    @cached_property
    def protein(self) -> Protein:
        """With one node for each residue."""
        protein = self.angles.protein
        owners = np.arange(len(protein.residues))
        anchors = np.full(len(owners), self.anchor)
        return replace(protein, nodes=Nodes((self.node,), owners, 0 * owners, 0 * owners, anchors))

    @property
    @abstractmethod
    def runs(self) -> list[NDArray]: ...

    @cached_property
    def replicates(self) -> list[NDArray]:
        """Many runs are pooled into a few."""
        groups = replicate_groups(self.angles.meta.replicates)
        return [concatenated(self.runs[group]) for group in groups]

    @abstractmethod
    def values(self, frames: NDArray) -> NDArray:
        """Residues × residues in some frames, in a form that noise moves either way."""

    @abstractmethod
    def evidence(self, replicates: Sequence[NDArray]) -> Evidence:
        """Which couplings are real, in all these together."""

    def shown(self, values: NDArray) -> NDArray:
        """The entries of the matrix that such `values` stand for."""
        return values

    @cached_property
    def replicate_values(self) -> list[NDArray]:
        runs = progress.track(self.replicates, "Estimating", len(self.replicates))
        return [self.values(frames).astype(np.float32) for frames in runs]

    def overall(self, evidence: Evidence) -> NDArray:
        """The matrix of all frames."""
        lengths = [len(replicate) for replicate in self.replicates]
        return self.shown(np.average(self.replicate_values, axis=0, weights=lengths))

    def couplings(self, replicates: Sequence[NDArray]) -> NDArray:
        """Residues × residues: the magnitudes of the estimates that pass in these frames."""
        return self.evidence(replicates).tests(self.protein).couplings(self.protein)

    def watched(self) -> "ResidueEstimator":
        """One on which the sampling can be judged at little cost."""
        return self

    def worth_comparing(self, network: Network) -> Mask:
        """Residues × residues: the pairs of a state in which `compare` looks for a change."""
        return cast(EdgeTests, network.tests).couplings(network.protein) > 0

    def least_variance(self, values: NDArray, frames: int) -> NDArray | float:
        """Of `values` from so many frames, however steady they look."""
        return 0

    def tables(self, first: Indices, second: Indices) -> dict[str, Table]:
        """What more there is to say of these selected edges."""
        return {}


def estimator_of(angles: Angles, settings: Mapping[str, Any]) -> ResidueEstimator:
    """`angles` must have any track that these features need."""
    return resolve_name(f"{__package__}.{kind_of(settings).estimator}")(angles, settings)
