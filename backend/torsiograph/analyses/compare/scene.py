"""The edges that change, coloured by the sign of the change; and the side chains that move."""

from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from torsiograph.analyses.compare.answer import mutations
from torsiograph.analyses.compare.result import Comparison
from torsiograph.analyses.network.units import in_unit
from torsiograph.model.edges import EdgeFilter
from torsiograph.model.tables import take_rows
from torsiograph.presenting import palette
from torsiograph.presenting.coloring import color_by
from torsiograph.presenting.scene import (
    MOST_NAMES,
    NOT_SIGNIFICANT,
    Cylinders,
    Legend,
    Scene,
    cylinders_for,
    named,
    one_for_each_pair,
    pairs_in_words,
)
from torsiograph.presenting.sticks import Sticks

_BOND_RADIUS = 0.3


def draw(comparison: Comparison, wanted: EdgeFilter) -> Scene:
    """A cylinder for each pair of residues with a `changed` edge, least q first.

    Others only fill a `top` or `percentile`, in grey.
    """
    protein, wanted = comparison.protein, replace(wanted, separation=wanted.separation or 1)
    edges = one_for_each_pair(partial(comparison.exported, "edges"), wanted, protein)
    name, changed = comparison.names[1], int(edges["changed"].sum())
    classes = (
        NOT_SIGNIFICANT,
        (f"stronger in {name}", palette.STRONGER),
        (f"weaker in {name}", palette.WEAKER),
    )
    chosen = np.where(edges["changed"], np.where(edges["difference"] > 0, 1, 2), 0)
    title = f"Coupling changes in {pairs_in_words(changed, wanted.separation)}"
    scene = Scene(
        Legend(
            title if changed else "No such coupling changes significantly",
            tuple(classes[each] for each in np.unique(chosen)[::-1]),
            width=in_unit("Size of the change", comparison.settings),
        ),
        cylinders_for(protein, edges, edges["difference"], [classes[each][1] for each in chosen]),
        {**edges, "weight": np.abs(edges["difference"])},
        separation=wanted.separation,
    )
    return _with_edits(scene, comparison)


def _with_edits(scene: Scene, comparison: Comparison) -> Scene:
    """Points out the mutations, and the disulfides that only one state has."""
    protein, (first, second) = comparison.protein, comparison.names[:2]
    names = {i: f"{protein.residues.spoken[i]}→{new}" for i, new in mutations(comparison)}
    entries = [f"mutated in {second}"] * bool(names)
    ends = np.empty((0, 2), np.intp)
    if bonds := comparison.tables.get("disulfides"):
        bonds = take_rows(bonds, bonds["bonded_a"] != bonds["bonded_b"])
        ends = np.column_stack(protein.residues.ends(bonds))
        owners = dict.fromkeys(first if in_a else second for in_a in bonds["bonded_a"])
        entries += [f"disulfide only in {owner}" for owner in owners]
    names = named(protein, ends.ravel().tolist()) | names
    words = [("; ".join(entries), palette.EDITED)] * bool(entries)
    return replace(
        scene,
        legend=replace(scene.legend, entries=(*scene.legend.entries, *words)),
        names=dict(islice(names.items(), MOST_NAMES)),
        side_chains=dict.fromkeys([*names, *ends.ravel().tolist()], palette.EDITED),
        bonds=Cylinders(
            ends,
            np.full(ends.shape, "SG"),
            np.full(len(ends), _BOND_RADIUS),
            np.full(len(ends), palette.EDITED),
        ),
    )


def coloring(comparison: Comparison, column: str) -> Scene:
    """With `divergence` come the side chains that moved, as each state has them."""
    scene, bonds = color_by(comparison, column), comparison.arrays.get("side-chains")
    if column != "divergence" or bonds is None or not len(bonds):
        return scene
    residues, states = bonds[:, :2].astype(np.intp).T
    labels = (f"side chain in {name}" for name in comparison.names)
    entries = (*scene.legend.entries, *zip(labels, palette.STATES, strict=False))
    return replace(
        scene,
        legend=replace(scene.legend, entries=entries),
        sticks=Sticks(residues, bonds[:, 2:].reshape(-1, 2, 3), np.take(palette.STATES, states)),
    )
