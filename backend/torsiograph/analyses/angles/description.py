"""What a set of angles says of itself: its summary, and its table of dihedrals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.messages import counted
from torsiograph.model.protein import Protein
from torsiograph.model.schema import RESIDUE, Column, TableSchema
from torsiograph.model.summary import SeriesSummary
from torsiograph.model.tables import Table
from torsiograph.numerics.turns import Turns

DIHEDRALS = TableSchema(
    "each dihedral, in the order of every array",
    {
        "index": "its row or column in the arrays, from 0",
        **RESIDUE,
        "kind": "phi, psi, or chi1 to chi5; or a kind that `include` adds",
        "atoms": "the names of its four atoms, if anything was included",
        "period": Column("360, or 180 where a symmetric group is folded", "°"),
        "mean": Column("the circular mean", "°"),
        "wells": "the arcs of the circle where the density is above a tenth of its peak",
        "several_wells": "whether it hops between wells, and so looks soft to a harmonic network",
    },
)


def summary_of(
    protein: Protein,
    lengths: list[int],
    nanoseconds: float | None,
    doubt: str | None,
    *,
    inputs: Mapping[str, Any],
    settings: Mapping[str, Any],
    notes: Sequence[str],
) -> SeriesSummary:
    """With no verdict on sampling yet."""
    runs = f"{len(lengths)} replicates" if len(lengths) > 1 else "one run"
    span = f", over {nanoseconds:,.10g} ns" if nanoseconds else ""
    return SeriesSummary(
        inputs=dict(inputs),
        settings=dict(settings),
        notes=list(notes),
        findings=[
            f"Read {counted(sum(lengths), 'frame')} in {runs}: {protein.size_in_words}{span}.",
            *filter(None, [doubt]),
        ],
        frames=sum(lengths),
        replicates=lengths,
        dihedrals=protein.nodes.counts(),
        disulfides=[protein.residues.ids[list(bond)].tolist() for bond in protein.disulfides],
        nanoseconds=nanoseconds,
        effective_frames=None,
        verdict="unknown",
        sampling=None,
    )


def dihedral_table(protein: Protein, replicates: Sequence[Turns], folded: NDArray) -> Table:
    from torsiograph.numerics.statistics.circular import distribution

    first, *others = (distribution(run, folded) for run in replicates)
    pooled = sum(others, start=first)
    dihedrals = protein.nodes
    return {
        "index": np.arange(len(dihedrals)),
        "residue": protein.residues.ids[dihedrals.residue],
        "name": protein.residues.names[dihedrals.residue],
        "kind": dihedrals.kind_names,
        **({} if dihedrals.atoms is None else {"atoms": dihedrals.atoms}),
        "period": np.where(folded, 180, 360),
        "mean": np.degrees(pooled.mean).round(2),
        "wells": pooled.wells,
        "several_wells": pooled.wells > 1,
    }
