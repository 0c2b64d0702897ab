"""α to ζ and χ, and ω, against MDAnalysis and MDTraj."""

import subprocess
import warnings
from collections import Counter

import MDAnalysis
import mdtraj
import numpy as np
import pytest
from MDAnalysis.lib.distances import calc_dihedrals

import torsiograph as tg
from tests.support import molecules
from tests.support.complexes import DNA, RNA, changed, moved, saved, shaken, with_bpti
from tests.support.data import example
from tests.support.molecules import degrees_apart

# Each atom with its residue's place after the one that owns the dihedral.
DEFINITIONS = {
    "alpha": "-O3' P O5' C5'",
    "beta": "P O5' C5' C4'",
    "gamma": "O5' C5' C4' C3'",
    "delta": "C5' C4' C3' O3'",
    "epsilon": "C4' C3' O3' +P",
    "zeta": "C3' O3' +P +O5'",
}


def by_mdanalysis(*files):
    """For each nucleotide's number in the file and each kind, its angle in every frame."""
    with warnings.catch_warnings(action="ignore"):
        universe = MDAnalysis.Universe(*map(str, files))
        residues = universe.select_atoms("name C1'").residues
        frames = [(step.positions.copy(), step.dimensions) for step in universe.trajectory]
    atoms = [dict(zip(each.atoms.names, each.atoms.ix, strict=True)) for each in residues]
    quadruples = {}
    for place, own in enumerate(atoms):
        named = dict(own)
        if "P" in own and place:
            named["-O3'"] = atoms[place - 1]["O3'"]
        if place + 1 < len(atoms) and "P" in atoms[place + 1]:
            named |= {f"+{name}": atom for name, atom in atoms[place + 1].items()}
        chi = "O4' C1' N9 C4" if "N9" in own else "O4' C1' N1 C2"
        for kind, names in {**DEFINITIONS, "chi": chi}.items():
            if set(names.split()) <= named.keys():
                quadruples[place, kind] = [named[name] for name in names.split()]
    columns = np.array(list(quadruples.values())).T
    angles = [calc_dihedrals(*points[columns], box=box) for points, box in frames]
    return dict(zip(quadruples, np.degrees(angles).T, strict=True))


def nucleic(angles):
    protein = angles.protein
    first = next(n for n, each in enumerate(protein.residues) if each.code.islower())
    rows = zip(
        protein.nodes.residue - first, protein.nodes.kind_names, angles.degrees().T, strict=True
    )
    return {(place, kind): values for place, kind, values in rows if place >= 0}


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    assert max(degrees_apart(found[key], expected[key]) for key in found) < 0.01


@pytest.mark.parametrize(("script", "sequence"), [(RNA, "gacug"), (DNA, "catg")])
def test_a_strand_alone_needs_no_option(built, tmp_path, script, sequence):
    rows, folder = built(script)
    files = saved(tmp_path / "strand", rows, shaken(rows, 6))
    angles = tg.read_angles(*files)
    assert_same(nucleic(angles), by_mdanalysis(*files))
    assert len(angles.labels) == 7 * len(sequence) - 4
    assert (angles.protein.residues.sequence, angles.settings["include"]) == (sequence, "nucleic")
    amber = tg.read_angles(folder / "m.prmtop", files[1])
    np.testing.assert_array_equal(amber.replicates, angles.replicates)


@pytest.mark.parametrize(
    "files",
    [
        ("dna/dna.gro", "dna/dna.xtc"),
        ("dna/1bna.pdb",),
        ("protein-dna/complex.pdb", "protein-dna/complex.xtc"),
    ],
)
def test_real_dna(shared, files):
    files = [shared / "public" / each for each in files]
    assert_same(nucleic(tg.read_angles(*files, include="nucleic")), by_mdanalysis(*files))


def test_the_known_couplings_lead_a_duplex(shared):
    angles = tg.read_angles(shared / "public/dna/dna.gro", shared / "public/dna/dna.xtc")
    edges = tg.network(angles).edges(top=100)
    kinds = list(zip(edges.kind_a, edges.kind_b, strict=True))
    assert Counter(kinds[:30]).most_common(1)[0][0] == ("alpha", "gamma")
    assert Counter(kinds).most_common(1)[0][0] == ("epsilon", "zeta")


@pytest.mark.parametrize(
    "changes",
    [
        {"name": lambda row: row["name"].replace("'", "*").replace("OP1", "O1P")},
        {
            "residue": lambda row: {"G": "GUA", "A": "ADE", "C": "CYT", "U": "URA"}[
                row["residue"][0]
            ]
        },
        {"residue": lambda row: "R" + row["residue"]},
        {"residue": lambda row: "5MC" if row["residue"] == "C" else row["residue"]},
    ],
    ids=["old PDB", "CHARMM", "GROMACS", "modified"],
)
def test_names_make_no_difference(built, tmp_path, changes):
    rows, _ = built(RNA)
    usual = tg.read_angles(*saved(tmp_path / "usual", rows))
    other = tg.read_angles(*saved(tmp_path / "other", changed(rows, **changes)))
    assert (other.labels, other.protein.residues.sequence) == (usual.labels, "gacug")
    np.testing.assert_array_equal(other.replicates, usual.replicates)


def test_as_gromacs_builds_it(built, program, tmp_path):
    rows, _ = built(DNA)
    heavy = [row for row in rows if not row["name"].startswith("H")]
    (path,) = saved(tmp_path / "dna", changed(heavy, residue=lambda row: row["residue"][:2]))
    command = f"-nobackup pdb2gmx -f {path} -ff amber99sb-ildn -water none -o dna.gro".split()
    subprocess.run([program("gmx"), *command], cwd=tmp_path, check=True, capture_output=True)
    assert_same(nucleic(tg.read_angles(tmp_path / "dna.gro")), by_mdanalysis(tmp_path / "dna.gro"))


def test_no_dihedral_spans_a_gap(built, tmp_path):
    rows = [row for row in built(RNA)[0] if row["number"] != 3]
    whole = tg.read_angles(*saved(tmp_path / "whole", built(RNA)[0]))
    cut = tg.read_angles(*saved(tmp_path / "cut", rows))
    lost = {label for label in set(whole.labels) - set(cut.labels) if label[0] != "N:3"}
    assert lost == {("N:2", "epsilon"), ("N:2", "zeta"), ("N:4", "alpha")}


def test_beside_a_protein_it_is_offered_and_changes_no_id(built, tmp_path):
    rows, points = with_bpti(moved(built(RNA)[0], (60, 0, 0)), 6)
    files = saved(tmp_path / "complex", changed(rows, chain=""), points)
    plain, more = tg.read_angles(*files), tg.read_angles(*files, include="nucleic")
    assert "add --include nucleic." in plain.notes[0] and "include" not in plain.settings
    assert more.labels[:225] == plain.labels and more.labels[225] == ("B:1", "gamma")
    np.testing.assert_array_equal(more.replicates[0][:, :225], plain.replicates[0])
    assert_same(nucleic(more), by_mdanalysis(*files))
    with pytest.raises(tg.TorsiographError, match=r"nothing included.*topology"):
        tg.read_angles(plain, include="nucleic")
    assert tg.read_angles(more, files[1]).labels == more.labels


def test_a_strand_is_checked_against_its_box(built, tmp_path):
    rows, _ = built(RNA)
    points, box = shaken(rows, 6), np.array([[50.0, 0, 0], [10, 50, 0], [5, 10, 50]])
    split = (points - points.mean(axis=(0, 1))) @ np.linalg.inv(box) % 1 @ box
    whole = tg.read_angles(*saved(tmp_path / "whole", rows, points))
    mended = tg.read_angles(*saved(tmp_path / "split", rows, split, box))
    assert_same(nucleic(mended), nucleic(whole))
    frames = mended.protein.structure.frames
    np.testing.assert_allclose(frames - frames[:, :1], points - points[:, :1], atol=0.001)
    with pytest.raises(tg.TorsiographError, match="split across the periodic box"):
        tg.read_angles(*saved(tmp_path / "no box", rows, split))
    with pytest.raises(tg.TorsiographError, match="does not match the atom order"):
        tg.read_angles(*saved(tmp_path / "order", rows, np.roll(points, 1, axis=1)))


def test_omega_equals_mdtraj():
    topology, runs = example("oxidized")
    angles = tg.read_angles(topology, runs[0], stop=20, include="omega")
    found = angles.degrees()[:, angles.protein.nodes.of_kind("omega")]
    assert degrees_apart(found, np.degrees(mdtraj.compute_omega(molecules.bpti(20))[1])) < 0.01
    assert (
        angles.labels[:2] == [("A:1", "psi"), ("A:1", "chi1")]
        and ("A:58", "omega") not in angles.labels
    )
    with pytest.raises(tg.TorsiographError, match=r"'dna'. Choose from nucleic, ligands"):
        tg.read_angles(topology, include="dna")
