"""Which dihedrals have another distribution in one state than in the other."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.distributions import Distributions, jensen_shannon
from torsiograph.features.templates import has_rotamers
from torsiograph.features.wells import ROTAMERS, Wells, in_degrees
from torsiograph.messages import Message, counted, residue
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.statistics.empirical_null import (
    HEAVIEST_TAIL,
    MODERATE_TAIL,
    slow_difference,
)
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_values, simes

_MOST_TOLD = 5
# A smaller change in a well's population is told as one of the mean and the spread.
_NOTABLE_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class DihedralChanges:
    """`p`, `q` and `divergence` are in the order of the nodes. `detectable` has, for the
    backbone and the side chains, the shift of a mean in degrees that would have been seen."""

    protein: Protein
    a: Distributions
    b: Distributions
    wells: Wells
    divergence: NDArray[np.float64]
    p: NDArray[np.float64]
    q: NDArray[np.float64]
    detectable: dict[str, float]

    @classmethod
    def between(cls, protein: Protein, a: Distributions, b: Distributions) -> "DihedralChanges":
        nodes = protein.nodes
        p, detectable = _p_values(protein, a, b)
        # A dihedral must pass among dihedrals, and its residue among residues.
        members = np.bincount(nodes.residue)
        of_residues = np.where(members > 0, simes(p, nodes.residue, members), np.nan)
        q = np.maximum(q_values(p), q_values(of_residues)[nodes.residue])
        wells = Wells.of(np.array([a.shares, b.shares]), a.periods, has_rotamers(protein))
        return cls(protein, a, b, wells, jensen_shannon(a.shares, b.shares), p, q, detectable)

    @property
    def changed(self) -> Indices:
        """The nodes that pass, the largest divergence first."""
        passing = np.flatnonzero(self.q <= FALSE_DISCOVERY_RATE)
        return passing[np.argsort(-self.divergence[passing], kind="stable")]

    def tables(self) -> dict[str, Table]:
        protein, wells = self.protein, self.wells
        ids, kinds = protein.residues.ids[protein.nodes.residue], protein.nodes.kind_names
        changes = {
            "residue": ids,
            "kind": kinds,
            "mean_a": self.a.mean.round(2),
            "mean_b": self.b.mean.round(2),
            "divergence": self.divergence.astype(np.float32),
            "q": self.q,
            "changed": self.q <= FALSE_DISCOVERY_RATE,
            "name": protein.residues.names[protein.nodes.residue],
            "spread_a": self.a.spread.round(2),
            "spread_b": self.b.spread.round(2),
        }
        populations = {}
        for letter, own in zip("ab", wells.populations.round(4), strict=True):
            main = wells.fullest(own)
            changes |= {f"well_{letter}": wells.name[main], f"population_{letter}": own[main]}
            populations[f"population_{letter}"] = own
        return {
            "dihedral_changes": take_rows(changes, np.lexsort((self.p, self.q))),
            "wells": {
                "residue": ids[wells.node],
                "kind": kinds[wells.node],
                "well": wells.name,
                "centre": wells.centre.round(1),
                **populations,
            },
        }

    def residue_columns(self) -> Table:
        """Each residue's largest divergence: among its changed dihedrals, if it has any."""
        owners, size = self.protein.nodes.residue, len(self.protein.residues)
        divergence, q = np.full(size, np.nan), np.ones(size)
        np.minimum.at(q, owners, self.q)
        counts = (self.q <= FALSE_DISCOVERY_RATE) | (q[owners] > FALSE_DISCOVERY_RATE)
        np.fmax.at(divergence, owners[counts], self.divergence[counts])
        return {"divergence": divergence.astype(np.float32), "divergence_q": q}

    def findings(self, name_a: str, name_b: str) -> list[str]:
        changed, between = self.changed, f"from {name_a} to {name_b}"
        if not len(changed):
            sizes = " or ".join(f"{size:.0f}° in {part}" for part, size in self.detectable.items())
            seen = f" A shift of {sizes} would typically have been seen." if sizes else ""
            doubt = self._doubt()
            return [f"No dihedral changes its distribution significantly {between}.{seen}{doubt}"]
        count = counted(len(changed), "dihedral")
        verb = "changes" if len(changed) == 1 else "change"
        most = f" The {_MOST_TOLD} largest follow." if len(changed) > _MOST_TOLD else ""
        told = (Message(self._subject(n), f" {self._movement(n)}.") for n in changed[:_MOST_TOLD])
        return [f"{count} {verb} {between} (5% false discovery rate).{most}", *told]

    def _doubt(self) -> str:
        if not (wide := int((self.divergence > np.log(2) / 2).sum())):
            return ""
        return (
            f" The divergence is large for {counted(wide, 'dihedral')}, but runs of one state "
            "can differ as much. More replicates would tell."
        )

    def _subject(self, node: int) -> Message:
        nodes = self.protein.nodes
        owner = int(nodes.residue[node])
        mention = residue(self.protein.residues.ids[owner])
        return Message(mention, f" {nodes.kinds[nodes.kind[node]].symbol}")

    def _movement(self, node: int) -> str:
        own = self.wells.node == node
        names, (in_a, in_b) = self.wells.name[own], self.wells.populations[:, own]
        old, new, most = in_a.argmax(), in_b.argmax(), (in_b - in_a).argmax()
        if np.abs(in_b - in_a).max() < _NOTABLE_SHARE:
            a, b = (
                f"{in_degrees(each.mean[node])} ± {in_degrees(each.spread[node])}"
                for each in (self.a, self.b)
            )
            return f"goes from {a} to {b}"
        if old != new:
            return f"goes from {names[old]} ({in_a[old]:.0%}) to {names[new]} ({in_b[new]:.0%})"
        well = f"in {names[most]}" if names[most] in ROTAMERS.values() else f"near {names[most]}"
        return f"goes from {in_a[most]:.0%} to {in_b[most]:.0%} of the frames {well}"


def _p_values(
    protein: Protein, a: Distributions, b: Distributions
) -> tuple[NDArray, dict[str, float]]:
    """Tests the mean sine and cosine about the common mean, and joins the two by Simes's rule.

    They fix the populations of up to three wells. Side chains stick in a well far more often than
    the backbone does, so each is judged among its like.
    """
    size, backbone = len(protein.nodes), protein.nodes.is_backbone
    common = np.exp(1j * np.angle(a.mean_vector + b.mean_vector))
    p, detectable = np.ones((2, size)), {}
    for part, members, fewest_degrees in (
        ("the backbone", backbone, MODERATE_TAIL),
        ("a side chain", ~backbone, HEAVIEST_TAIL),
    ):
        if not members.any():
            continue
        for row, direction in zip(p, (common, 1j * common), strict=True):
            in_a, in_b = a.along(direction).take(members), b.along(direction).take(members)
            test, row[members] = slow_difference(in_a, in_b, fewest_degrees)
        # The sines were tested last, and a shift by δ moves one by 2 sin(δ / 2).
        if (sine := test.detectable(2 * size) / 2) < 1:
            detectable[part] = float(2 * np.degrees(np.arcsin(sine)))
    smaller, larger = np.sort(np.nan_to_num(p, nan=1), axis=0)
    return np.minimum(2 * smaller, larger), detectable
