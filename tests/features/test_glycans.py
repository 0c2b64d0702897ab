"""Glycosidic torsions, against the atoms that IUPAC names."""

import numpy as np
import pytest

import torsiograph as tg
from tests.support.complexes import GLYCAN, changed, index_of, plain_dihedral, saved, shaken
from tests.support.molecules import degrees_apart

# Each sugar's number, and the path of its linkage: every four atoms in a row are a torsion.
LINKAGES = {
    3: "3:O5 3:C1 2:O4 2:C4 2:C3",
    4: "4:O5 4:C1 3:O6 3:C6 3:C5 3:O5",
    5: "5:O6 5:C2 4:O6 4:C6 4:C5 4:O5",
    6: "6:O5 6:C1 3:O3 3:C3 3:C2",
}
KINDS = "glyco_phi", "glyco_psi", "glyco_omega"


def expected_of(rows, points):
    expected = {}
    for number, text in LINKAGES.items():
        path = [index_of(rows, int(atom[0]), atom[2:]) for atom in text.split()]
        for start, kind in enumerate(KINDS[: len(path) - 3]):
            expected[f"N:{number}", kind] = plain_dihedral(points[:, path[start : start + 4]])
    return expected


@pytest.mark.parametrize("naming", ["GLYCAM", "PDB", "CHARMM", "no hydrogens"])
def test_a_branched_glycan(built, tmp_path, naming):
    rows, _ = built(GLYCAN)
    if naming != "GLYCAM":
        rows = changed(rows, number=lambda row: max(2, row["number"]))
        names = {"PDB": "NAG BMA GAL SIA MAN"}.get(naming, "BGLC BMAN BGAL ANE5 AMAN").split()
        rows = changed(rows, residue=lambda row: names[row["number"] - 2])
    rows = [row for row in rows if naming != "no hydrogens" or not row["name"].startswith("H")]
    points = shaken(rows, 5)
    angles = tg.read_angles(*saved(tmp_path / "glycan", rows, points), include="glycans")
    expected = expected_of(rows, points)
    assert angles.labels == list(expected)
    assert degrees_apart(angles.degrees(), np.transpose(list(expected.values()))) < 0.01
    # In tleap's structure a methyl clashes with a hydroxyl. Only hydrogens show it is no bond.
    clash = {(0, 2)} if naming == "no hydrogens" else set()
    assert {*angles.protein.links} - clash == {(0, 1), (1, 2), (1, 4), (2, 3)}
    assert angles.notes == ["Included 5 linked sugars with 10 dihedrals."]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("m = sequence { 2CU 0GA }", "O5-C2-O2-C1 O5-C1-O2-C2"),
        ("m = sequence { ROH 8SA 0SA }", "O6-C2-O8-C8 C2-O8-C8-C7 O8-C8-C7-C6 C8-C7-C6-O6"),
        (
            "m = sequence { ACE OLT NME }\nset m tail m.2.OG1\nm = sequence { m 0VA }",
            "C-N-CA-C N-CA-C-N N-CA-CB-OG1 O5-C1-OG1-CB C1-OG1-CB-CA",
        ),
    ],
    ids=["sucrose", "2-8", "on threonine"],
)
def test_other_linkages(built, script, expected):
    _, folder = built(script)
    angles = tg.read_angles(folder / "m.prmtop", folder / "m.rst7", include="glycans")
    assert angles.protein.nodes.atoms.tolist() == expected.split()


def test_without_the_option_it_is_named(built, tmp_path):
    with pytest.raises(tg.TorsiographError, match=r"no protein.*add --include glycans"):
        tg.read_angles(*saved(tmp_path / "glycan", built(GLYCAN)[0]))


def test_sugars_in_other_images_are_joined_or_refused(built, tmp_path):
    rows, _ = built(GLYCAN)
    points = shaken(rows, 5)
    split = points + np.array([(60.0 * (row["number"] == 4), 0, 0) for row in rows])
    files = saved(tmp_path / "split", rows, split, 60 * np.eye(3))
    angles = tg.read_angles(*files, include="glycans")
    assert degrees_apart(angles.degrees().T, list(expected_of(rows, points).values())) < 0.01
    frames, names = angles.protein.structure.frames, angles.protein.structure.atoms.name
    assert np.ptp(frames[..., 0]) < 30 and len(names) == len(rows)
    with pytest.raises(tg.TorsiographError, match="split across the periodic box"):
        tg.read_angles(*saved(tmp_path / "no box", rows, split), include="glycans")


def test_the_linkages_of_a_glycopeptide(shared):
    path = shared / "public/glycopeptide/glycopeptide.pdb"
    assert "add --include glycans." in tg.read_angles(path).notes[0]
    angles = tg.read_angles(path, include="glycans")
    protein, table = angles.protein, angles.table("dihedrals").query("name == '0GB'")
    assert table.atoms.tolist() == ["O5-C1-ND2-CG", "C1-ND2-CG-CB"] * 3
    linked = [tuple(protein.residues.ids[list(link)]) for link in protein.links]
    assert linked == [("A:1", "B:1"), ("A:3", "B:2"), ("A:5", "B:3")]
