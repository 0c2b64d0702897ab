"""Which hydrogen bonds form or break between two states."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.compare.states import MatchedState
from torsiograph.analyses.compare.windows import TIME_BLOCKS
from torsiograph.features.flexibility import frames_of_replicates
from torsiograph.features.hydrogen_bonds import (
    LEAST_LISTED_OCCUPANCY,
    has_hydrogens,
    hydrogen_bonds,
)
from torsiograph.features.secondary_structure import has_oxygens
from torsiograph.messages import Message, counted, listed, residue
from torsiograph.model.tables import Table, row_count, take_rows
from torsiograph.numerics.statistics.blocking import least_variance_of_share
from torsiograph.numerics.statistics.empirical_null import slow_difference
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_values
from torsiograph.numerics.statistics.moderated_t import Replicates

# The donor's residue and atom, then the acceptor's.
Bond = tuple[int, str, int, str]

_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class _Presence:
    """For each replicate, kept frames × bonds. The last column is of a bond that never forms."""

    columns: dict[Bond, int]
    replicates: list[NDArray[np.bool_]]

    @classmethod
    def of(cls, state: MatchedState, by_hydrogens: bool) -> "_Presence":
        structure = state.protein.require_structure()
        bonds = hydrogen_bonds(state.protein, by_hydrogens=by_hydrogens)
        ends = (
            column[atoms].tolist()
            for atoms in (bonds.donor, bonds.acceptor)
            for column in (structure.residue, structure.atoms.name)
        )
        columns = {bond: column for column, bond in enumerate(zip(*ends, strict=True))}
        present = np.pad(bonds.present, ((0, 0), (0, 1)))
        frames = frames_of_replicates(structure, state.angles.meta.replicates)
        return cls(columns, [present[own] for own in frames])

    def occupancies(self, bonds: list[Bond]) -> Replicates:
        places = [self.columns.get(bond, -1) for bond in bonds]
        runs = [run[:, places] for run in self.replicates]
        values = np.array([run.mean(axis=0) for run in runs])
        frames = min(map(len, runs))
        least = least_variance_of_share(values.mean(axis=0), frames)
        if frames < TIME_BLOCKS:
            return Replicates(values, least)
        blocks = [[each.mean(axis=0) for each in np.array_split(run, TIME_BLOCKS)] for run in runs]
        return Replicates.of_blocks(values, np.array(blocks)).at_least(least)


def hydrogen_bond_changes(a: MatchedState, b: MatchedState) -> Table:
    """The bonds that either state has in 5% of its kept frames: those that change significantly
    first, and the largest change first among each."""
    by_hydrogens = has_hydrogens(a.protein) and has_hydrogens(b.protein)
    found = [state.once(_Presence.of, by_hydrogens) for state in (a, b)]
    bonds = sorted(found[0].columns | found[1].columns)
    in_a, in_b = (each.occupancies(bonds) for each in found)
    most = np.maximum(in_a.values.mean(axis=0), in_b.values.mean(axis=0))
    common = most >= LEAST_LISTED_OCCUPANCY
    in_a, in_b = in_a.take(common), in_b.take(common)
    for state, own in (a, in_a), (b, in_b):
        if not has_oxygens(state.protein):
            own.values[:, ~own.values.any(axis=0)] = np.nan
    known = np.isfinite(in_a.values[0] + in_b.values[0])
    q = np.ones(len(known))
    if known.any():
        q[known] = q_values(slow_difference(in_a.take(known), in_b.take(known))[1])
    ids, ends = a.protein.residues.ids, np.array(bonds, object).reshape(-1, 4)[common].T
    mean_a, mean_b = in_a.values.mean(axis=0), in_b.values.mean(axis=0)
    table = {
        "donor": ids[ends[0].astype(int)],
        "donor_atom": ends[1].astype(str),
        "acceptor": ids[ends[2].astype(int)],
        "acceptor_atom": ends[3].astype(str),
        "occupancy_a": mean_a.round(3),
        "occupancy_b": mean_b.round(3),
        "difference": (mean_b - mean_a).round(3),
        "q": q,
        "changed": q <= FALSE_DISCOVERY_RATE,
    }
    for letter, own in ("a", in_a), ("b", in_b):
        table |= {f"occupancy_{letter}{n}": run.round(3) for n, run in enumerate(own.values, 1)}
    return take_rows(table, np.lexsort((-np.abs(table["difference"]), ~table["changed"])))


def describe_hydrogen_bonds(table: Table) -> list[str]:
    changed = take_rows(table, table["changed"])
    if not (count := row_count(changed)):
        tested = np.isfinite(table["difference"]).any()
        return ["No hydrogen bond changes its occupancy significantly."] if tested else []
    named = (
        Message(residue(donor), f" {atom} to ", residue(acceptor), f" {other} ({a:.0%} to {b:.0%})")
        for donor, atom, acceptor, other, a, b, *_ in zip(*changed.values(), strict=True)
    )
    opening = f"The occupancy changes for {counted(count, 'hydrogen bond')}: "
    return [Message(opening, listed(named, _MOST_NAMED), ".")]
