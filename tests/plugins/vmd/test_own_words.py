"""Residue names, labels and groups in VMD."""

import torsiograph as tg
from tests.support import data
from tests.support.hostile_names import NAMED

PDB = data.example("oxidized")[0]


def test_names_labels_and_groups_choose_edges(vmd, labelled):
    vmd.load(PDB)
    vmd("torsiograph load", labelled / "network")
    for text, numbers in {**NAMED, "helix,C14": {14, 20, 21}, "resid 5 55": {5, 55}}.items():
        drawn = []
        for each in text, ",".join(map(str, numbers)):
            vmd("torsiograph draw -top 9 -source", each)
            drawn.append(vmd.cylinders().tolist())
        assert drawn[0] and drawn[0] == drawn[1], text


def test_a_command_takes_labels_and_their_words_at_once(vmd, labelled, results):
    vmd.load(PDB)
    vmd("torsiograph load", results / "oxidized")
    words = "torsiograph paths -from 3.50 -to helix -count 1 -no-figures -labels"
    (route,) = tg.load(vmd(words, labelled / "labels.csv")).routes
    assert route[0] == "A:14" and route[-1] in ("A:20", "A:21")


def test_a_disulfide_is_named_in_either_way(vmd):
    vmd.load(PDB)
    vmd("torsiograph disulfide reduce C14 Cys38")
    assert len(vmd.list("torsiograph disulfide list")) == 2
