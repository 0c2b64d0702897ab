"""Residue names, labels and groups in PyMOL."""

import torsiograph as tg
from tests.support import data
from tests.support.hostile_names import NAMED

PDB = data.example("oxidized")[0]


def test_names_labels_and_groups_choose_edges(pymol, labelled):
    pymol("cmd.load(pdb, 'bpti'); cmd.tg_load(net, 'bpti')", pdb=PDB, net=labelled / "network")
    for text, numbers in {**NAMED, "helix+C14": {14, 20, 21}, "resi 5+55": {5, 55}}.items():
        drawn, wanted = (
            pymol("cmd.tg_draw(source=text, top=9)", text=each)
            for each in (text, ",".join(map(str, numbers)))
        )
        assert drawn and drawn == wanted, text


def test_a_command_takes_labels_and_their_words_at_once(opened, labelled):
    code = "cmd.tg_paths('3.50', 'helix', labels=labels, count=1, no_figures=1)"
    (route,) = tg.load(opened(code, labels=labelled / "labels.csv")).routes
    assert route[0] == "A:14" and route[-1] in ("A:20", "A:21")
    assert "The best path is Cys14[3.50] > " in opened.printed


def test_a_disulfide_is_named_in_either_way(pymol):
    pymol("cmd.load(pdb, 'bpti')", pdb=PDB)
    assert pymol.type("tg_disulfide reduce, bpti, C14, Cys38")
    assert len(pymol("cmd.tg_disulfide('list', 'bpti')")) == 2
