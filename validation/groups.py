"""Whether the groups that are called coupled really are."""

from functools import partial

import numpy as np

import torsiograph as tg
from torsiograph.model.record import in_words_of
from validation import controls, data
from validation.check import Check


def checks():
    for source, make in ("example", data.example), ("BPTI", data.bpti), ("trypsin", data.trypsin):
        yield Check("scramble", "network, groups", source, partial(quarters, make), slow=True)


def grouped(result, members):
    """`members` are the indices of each group's residues."""
    residues = result.protein.residues
    groups = [[name for name in members if i in members[name]] for i in range(len(residues))]
    return in_words_of(result, residues.labelled([""] * len(residues), groups))


def quarters(make, trials=10):
    """Each quarter of the chain is turned in time as a whole, so it keeps its own couplings."""
    angles = make()
    quarter = np.arange(len(angles.protein.residues)) * 4 // len(angles.protein.residues)
    members = {f"quarter {n}": np.flatnonzero(quarter == n) for n in range(4)}

    def between(source):
        sums = grouped(tg.network(source), members).table("group_edges")
        return sums.query("group_a != group_b")

    owners = quarter[angles.protein.nodes.residue]
    apart = [between(controls.scrambled(angles, seed, owners)) for seed in range(trials)]
    named, joined = (sum(each[name].any() for each in apart) for name in ("selected", "edges"))
    real = between(angles).selected.sum()
    words = (
        f"{named} of {trials} trials name a pair of groups, where {joined} have an edge between "
        f"two; unscrambled, {real} of 6 pairs pass"
    )
    return words, named <= trials / 5 and real > 0
