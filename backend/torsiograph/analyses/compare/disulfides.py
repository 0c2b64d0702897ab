"""The disulfides of two states, side by side."""

import numpy as np

from torsiograph.analyses.compare.states import MatchedState
from torsiograph.analyses.result import Result
from torsiograph.features.flexibility import anchor_frames
from torsiograph.messages import Message, joined, residue
from torsiograph.model.tables import Table, take_rows


def disulfide_table(
    a: MatchedState, b: MatchedState, parts: tuple[Result, Result], residues: Table
) -> Table:
    """Each disulfide of either state: its Cα distance, χ1–χ1 weight and mean stabilization."""
    bonds = [{tuple(sorted(bond)) for bond in state.protein.disulfides} for state in (a, b)]
    pairs = sorted(bonds[0] | bonds[1])
    first, second = np.array(pairs, np.intp).reshape(-1, 2).T
    # A network of residues has no χ1, and gives the weight of the two residues instead.
    nodes = parts[0].protein.nodes
    chi1 = nodes.residue if nodes.are_residues else a.protein.nodes_of_kind("chi1")
    measured = np.minimum(chi1[first], chi1[second]) >= 0
    ids, stabilization = a.protein.residues.ids, residues["stabilization"]
    table = {"residue_a": ids[first], "residue_b": ids[second]}
    for letter, state, part, own in zip("ab", (a, b), parts, bonds, strict=True):
        frames = anchor_frames(state.protein)
        distances = np.linalg.norm(frames[:, first] - frames[:, second], axis=2)
        table[f"bonded_{letter}"] = np.array([pair in own for pair in pairs], bool)
        table[f"distance_{letter}"] = distances.mean(axis=0).round(2)
        weights = part.arrays["weights"][chi1[first], chi1[second]]
        table[f"weight_{letter}"] = np.where(measured, weights, np.nan)
    return table | {"stabilization": (stabilization[first] + stabilization[second]) / 2}


def describe_disulfides(table: Table, name_a: str, name_b: str) -> list[str]:
    differing = take_rows(table, table["bonded_a"] != table["bonded_b"])
    columns = (differing[name] for name in ("residue_a", "residue_b", "bonded_a"))
    return [
        Message(
            "The disulfide ",
            joined(map(residue, ends), "-"),
            f" is in {name_a if in_a else name_b} only.",
        )
        for *ends, in_a in zip(*columns, strict=True)
    ]
