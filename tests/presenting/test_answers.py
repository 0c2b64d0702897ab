"""The plain sentences with which a report opens."""

import re
from dataclasses import replace

import numpy as np

import torsiograph as tg
from tests.support import states
from tests.support.data import example
from validation import planted


def answer(result):
    return " ".join(map(result.protein.residues.worded, result.answer()))


def test_the_answer_names_what_was_planted_and_nothing_else(oxidized, turned):
    network = tg.network(planted.angles(44, [planted.along([3, 20], 0.5)] * 3, 2000))
    assert re.findall(r"A:\d+", answer(network)) == ["A:4", "A:21"]
    nothing = tg.network(planted.angles(44, [{}] * 3, 2000))
    assert "no pair does" in answer(nothing) and "A:" not in answer(nothing)
    assert "The usual shape changes at Phe22." in answer(tg.load(turned))
    halves = (states.runs_of(oxidized, (run, 700)) for run in (0, 1))
    assert "No difference stands out" in answer(tg.compare(*halves))


def test_the_answer_has_no_jargon_and_says_which_way(oxidized, change):
    assert "Only intact has the disulfide Cys14–Cys38." in answer(change)
    assert "In cut, the backbone moves more freely at Gly36." in answer(change)
    back = tg.compare(*change.states[::-1], names=["cut", "intact"])
    assert "In intact, the backbone is more rigid at Gly36." in answer(back)
    assert "weaker in cut" in answer(change) and "stronger in intact" in answer(back)
    for result in oxidized, change, tg.hubs(change), tg.communities(oxidized):
        assert not re.search(r"(?i)matrix|covariance|precision|edge|dihedral|\bq\b", answer(result))


def test_a_pair_of_residues_is_either_weaker_or_stronger(change):
    edges = {
        "residue_a": np.array(["A:14", "A:5", "A:38"]),
        "residue_b": np.array(["A:38", "A:55", "A:14"]),
        "difference": np.array([-1.0, 1.0, 2.0]),
        "changed": np.ones(3, bool),
    }
    mixed = replace(change, tables={**change.tables, "edges": edges})
    assert "weaker in cut for Cys14–Cys38, and stronger in cut for Cys5–Cys55." in answer(mixed)


def test_contacts_touch_and_their_weights_have_no_unit(oxidized):
    first, second = (
        tg.network(tg.read_angles(*example(state), select="A:10-40", stride=5), features="contacts")
        for state in ("oxidized", "reduced")
    )
    change = tg.compare(first, second)
    assert first.heading == "Contact network"
    assert "touch" in answer(first) and "move together" not in answer(first)
    assert change.plot("changes").axes[1].get_xlabel() == "Weight in oxidized"
    assert change.column("edges", "mean_a").unit == ""
    assert oxidized.column("residues", "strength").unit == "1/rad²"
