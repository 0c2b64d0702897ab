"""The strongest distant pairs of a network: whether they touch, and whether replicates agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.network.agreement import mean_jaccard
from torsiograph.analyses.network.compute import network
from torsiograph.analyses.network.kinds import kind_of
from torsiograph.analyses.network.physical import CONTACT_DISTANCE
from torsiograph.analyses.network.result import Network
from torsiograph.errors import ArgumentError, InputError
from torsiograph.model.edges import DISTANT, distant_pairs
from torsiograph.model.tables import take_rows
from torsiograph.numerics.arrays import Indices, Mask

MOST_NETWORKS = 8
_OF_BACKBONE = {
    "inverse": "inverse covariance",
    "partial": "partial correlation",
    "mi": "mutual information",
}


@dataclass(frozen=True, eq=False)
class Panel:
    """Pairs are places in a matrix of residues, above its diagonal: half as many as residues."""

    network: Network
    name: str

    @cached_property
    def pairs(self) -> Indices:
        return self._strongest(None)

    @cached_property
    def of_replicates(self) -> list[Indices]:
        """Nothing for a single run."""
        count = len(self.network.replicate_matrices)
        return [self._strongest(number) for number in range(count * (count > 1))]

    @property
    def selected(self) -> Mask:
        """Which of its `pairs` pass their test."""
        edges, residues = self.network.tables["residue_edges"], self.network.protein.residues
        if "selected" not in edges:
            return np.zeros(len(self.pairs), bool)
        first, second = np.sort(residues.ends(take_rows(edges, edges["selected"])), axis=0)
        return np.isin(self.pairs, first * len(residues) + second)

    @property
    def agreement(self) -> float:
        """The Jaccard index between replicates, averaged over pairs of them; or NaN."""
        return mean_jaccard(self.of_replicates) if self.of_replicates else np.nan

    @property
    def in_contact(self) -> float:
        return float(self._close.ravel()[self.pairs].mean()) if len(self.pairs) else np.nan

    @property
    def by_chance(self) -> tuple[float, float]:
        """The `agreement` and the share `in_contact` of pairs drawn at random."""
        share = len(self.pairs) / self._distant.sum()
        return float(share / (2 - share)), float(self._close[self._distant].mean())

    def __str__(self) -> str:
        agreement = f"replicates share {self.agreement:.0%}" if self.of_replicates else "one run"
        return (
            f"{self.name}: of its {len(self.pairs):,} strongest distant pairs, "
            f"{self.selected.sum():,} are significant and {np.nan_to_num(self.in_contact):.0%} are "
            f"in contact; {agreement}."
        )

    @cached_property
    def _close(self) -> Mask:
        return self.network.protein.residue_distances() <= CONTACT_DISTANCE

    @cached_property
    def _distant(self) -> Mask:
        return np.triu(distant_pairs(self.network.protein.residues))

    def _strongest(self, replicate: int | None) -> NDArray:
        """Pairs that tie with the last, as lasting contacts do, all count."""
        backbone = self.network.features == "dihedrals"
        weights = self.network.residue_weights(replicate, backbone=backbone) * self._distant
        count = -(-len(weights) // 2)
        least = np.partition(weights, -count, axis=None)[-count]
        return np.flatnonzero((weights >= least) & (weights > 0))


def panels_of(networks: Sequence[Network], names: Sequence[str] | None) -> list[Panel]:
    """Last comes the plain correlation of the first one's dihedrals, unless it is among them."""
    if not 1 <= len(networks) <= MOST_NETWORKS:
        raise ArgumentError(f"Give 1 to {MOST_NETWORKS} networks, not {len(networks)}.")
    if names is not None and len(names) != len(networks):
        raise ArgumentError(f"Give {len(networks)} names, one for each network.")
    told = names or [f"Result {number}" for number in range(1, len(networks) + 1)]
    for each, name in zip(networks, told, strict=True):
        if not isinstance(each, Network):
            raise InputError(f"{name} is not a network. Make one with the network command.")
        each.protein.require_structure()
        if not np.array_equal(each.protein.residues.ids, networks[0].protein.residues.ids):
            raise InputError(
                f"{told[0]} and {name} have different residues. Make both from one protein with "
                "one selection."
            )
    if len(networks[0].protein.residues) <= 2 * DISTANT:
        raise InputError(f"A contact map needs more than {2 * DISTANT} residues. Select more.")
    kinds = list(map(_kind, networks))
    if len(set(kinds)) < len(kinds):
        kinds = [f"{name}: {kind}" for name, kind in zip(told, kinds, strict=True)]
    panels = list(map(Panel, networks, kinds))
    if ("dihedrals", "correlation") not in ((each.features, each.matrix_kind) for each in networks):
        plain = network(networks[0].angles, matrix="correlation")
        panels.append(Panel(plain, _kind(plain)))
    return panels


def _kind(network: Network) -> str:
    if network.features != "dihedrals":
        return kind_of(network.settings).name
    return f"Backbone {_OF_BACKBONE.get(network.matrix_kind, network.matrix_kind)}"
