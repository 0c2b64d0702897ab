"""Nucleotides and ligands in a real VMD."""

import numpy as np

import torsiograph as tg
from tests.support.complexes import ends_of

COLUMNS = "residue_a", "kind_a", "residue_b", "kind_b"


def test_edges_end_on_a_ligand_and_a_strand(vmd, whole_complex):
    rows, files, network = whole_complex
    vmd("torsiograph load", network, "-mol", vmd.load(files[0]))
    for source in "LIG", "{resname LIG}":
        edges = vmd.list(f"torsiograph draw -top 50 -source {source}")
        edges = [[vmd("dict get", edge, name) for name in COLUMNS] for edge in edges]
        assert len(edges) == 9 and {edge[2] for edge in edges} == {"C:200"}
        np.testing.assert_allclose(vmd.cylinders()[:, :6], ends_of(rows, edges), atol=0.01)


def test_a_selection_gives_what_is_included(vmd, whole_complex, tmp_path):
    _, files, _ = whole_complex
    molecule = vmd.load(files[0])
    vmd("mol addfile", files[1], "waitfor", "all", molecule)
    options = "-select", "resid 22 101 200", "-include", "nucleic,ligands"
    vmd("torsiograph angles", "-mol", molecule, *options, "-output", tmp_path / "more")
    assert tg.load(tmp_path / "more").protein.residues.ids.tolist() == ["A:22", "B:101", "C:200"]
