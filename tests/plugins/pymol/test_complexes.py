"""Nucleotides and ligands in a real PyMOL."""

import numpy as np

import torsiograph as tg
from tests.support.complexes import ends_of

COLUMNS = "residue_a", "kind_a", "residue_b", "kind_b"


def test_edges_end_on_a_ligand_and_a_strand(pymol, whole_complex):
    rows, files, network = whole_complex
    pymol("cmd.load(pdb, 'whole'); cmd.tg_load(net, 'whole')", pdb=files[0], net=network)
    for source in "LIG", "resn LIG":
        edges = pymol("cmd.tg_draw(top=50, source=source)", source=source)
        edges = [[edge[name] for name in COLUMNS] for edge in edges]
        assert len(edges) == 9 and {edge[2] for edge in edges} == {"C:200"}
        drawn = np.array(pymol("cylinders()"))[:, :6]
        np.testing.assert_allclose(drawn, ends_of(rows, edges), atol=0.01)


def test_a_selection_gives_what_is_included(pymol, whole_complex, tmp_path):
    _, files, _ = whole_complex
    pymol("cmd.load(pdb, 'whole'); cmd.load_traj(run, state=1)", pdb=files[0], run=files[1])
    code = "cmd.tg_angles('whole', select='resi 22+101+200', include=more, output=out)"
    for more, ids in ("nucleic+ligands", ["A:22", "B:101", "C:200"]), ("omega", ["A:22"]):
        pymol(code, more=more, out=tmp_path / more)
        assert tg.load(tmp_path / more).protein.residues.ids.tolist() == ids
