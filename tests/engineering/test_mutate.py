"""Mutations, judged by a force field, by crystal structures and by a plain search."""

from itertools import product

import mdtraj
import numpy as np
import openmm
import pytest
from openmm import app, unit
from scipy.spatial.transform import Rotation

import torsiograph as tg
from tests.support import builders, molecules, shell
from torsiograph.cli import main
from torsiograph.engineering.mutations.packing import packed
from torsiograph.engineering.structures.molecule import open_molecule
from torsiograph.model.amino_acids import THREE_LETTERS, chi_path
from torsiograph.numerics.geometry.vectors import dihedral, distance

NATIVE = [("A:5", "A:55"), ("A:14", "A:38"), ("A:30", "A:51")]
# Each of the twenty once: from Pro, Gly, both ends and others. Ala25 has a φ that suits Pro.
SITES = 1, 2, 3, 7, 8, 9, 12, 13, 15, 17, 19, 21, 26, 28, 25, 31, 39, 46, 57, 58
EVERY = dict(zip(SITES, THREE_LETTERS.values(), strict=True))


def mutations(wanted):
    return [f"A:{number}={name}" for number, name in wanted.items()]


def test_every_side_chain_has_the_force_fields_atoms_and_geometry(protonated, tmp_path):
    file = tg.mutate(protonated, mutations(EVERY)).save(tmp_path / "mutant.pdb")[0]
    read = builders.load_in_openmm(file)
    assert {int(r.id): r.name for r in read.topology.residues() if int(r.id) in EVERY} == EVERY
    system = app.ForceField("amber14/protein.ff14SB.xml").createSystem(read.topology)
    points = np.array(read.positions.value_in_unit(unit.angstrom))
    kept = {"N", "H", "H2", "H3", "CA", "HA", "HA2", "C", "O", "OXT", "CB"}
    new = {
        a.index for a in read.topology.atoms() if int(a.residue.id) in EVERY and a.name not in kept
    }
    forces = {type(force): force for force in system.getForces()}
    bonds, angles = forces[openmm.HarmonicBondForce], forces[openmm.HarmonicAngleForce]
    for a, b, length, _ in map(bonds.getBondParameters, range(bonds.getNumBonds())):
        if new & {a, b}:
            assert distance(points[a], points[b]) == pytest.approx(length / unit.angstrom, abs=0.07)
    ring = {a.index for a in read.topology.atoms() if a.residue.name in ("HIS", "TRP", "PRO")}
    for a, b, c, angle, _ in map(angles.getAngleParameters, range(angles.getNumAngles())):
        if new & {a, b, c}:
            first, second = points[a] - points[b], points[c] - points[b]
            found = np.arccos(first @ second / np.linalg.norm(first) / np.linalg.norm(second))
            # In a ring of five, Amber's angles are far from those that the ring allows.
            leeway = 16 if b in ring else 9
            assert np.degrees(found) == pytest.approx(angle.value_in_unit(unit.degree), abs=leeway)


def test_centres_are_those_of_real_residues(bpti):
    start = open_molecule(bpti)
    mutant = tg.mutate(start, "G12I", "P13T", "K15V", "G28L")
    for new, real, names in [
        (12, 18, "N CA C CB"), (13, 11, "N CA C CB"), (12, 18, "CA CB CG1 CG2"),
        (13, 11, "CA CB OG1 CG2"), (15, 34, "CA CB CG1 CG2"), (28, 29, "CB CG CD1 CD2"),
    ]:  # fmt: skip
        ours, theirs = (
            dihedral(*each.points[[each.named_atoms(number - 1)[name] for name in names.split()]])
            for each, number in ((mutant, new), (start, real))
        )
        assert ours == pytest.approx(theirs, abs=15)


def test_nothing_else_changes_in_the_file(crystal, tmp_path):
    done = shell.run("mutate", crystal, "A:23=ALA", "F45W", "-o", tmp_path / "out.pdb")
    assert "Mutated TYR A:23 to ALA." in done.stdout

    def others(file):
        lines = (line.rstrip() for line in file.read_text("utf-8-sig").splitlines())
        atoms = [line for line in lines if line.startswith(("ATOM", "HETATM"))]
        return [line for line in atoms if int(line[22:26]) not in (23, 45)]

    assert others(tmp_path / "out.pdb") == others(crystal)
    assert len(list(tmp_path.iterdir())) == 6
    assert open_molecule(tmp_path / "out.pdb").disulfides == NATIVE


def test_the_rotamer_has_about_the_most_room_of_all(bpti):
    """A plain search of χ1 and χ2, for the nearest atom of another residue."""
    for number in 6, 16, 24, 32, 34, 48:
        mutant = tg.mutate(bpti, f"A:{number}=PHE")
        named = mutant.named_atoms(number - 1)
        others = mutant.points[mutant.residue_of_atom != number - 1]
        alpha, beta, *ring = mutant.points[
            [named[name] for name in ["CA", "CB", "CG", "CD1", "CD2", "CE1", "CE2", "CZ"]]
        ]
        rooms = []
        for first, second in product(range(0, 360, 120), range(0, 180, 30)):
            turned = turn(turn(np.array(ring), beta, ring[0], second), alpha, beta, first)
            rooms.append(distance(turned[:, None], others).min())
        assert rooms[0] > min(max(rooms), 3.1) - 0.2


def turn(points, start, end, degrees):
    axis = (end - start) / np.linalg.norm(end - start)
    return Rotation.from_rotvec(axis * degrees, degrees=True).apply(points - start) + start


def test_most_side_chains_of_a_crystal_go_back_where_they_were(case):
    molecule, hits = case("mmcif-author-numbering"), []
    for index, residue in enumerate(molecule.protein.residues):
        if residue.code not in "GA":
            path = chi_path(residue.code, molecule.named_atoms(index))[:4]
            found = packed(molecule, index, residue.code, ()).chis[0]
            hits.append(molecules.degrees_apart(found, dihedral(*molecule.points[path])) < 40)
    assert np.mean(hits) > 0.75


@pytest.mark.parametrize("name", ["charmm-psf-dcd", "disulfides-from-geometry", "nmr-models"])
def test_atoms_are_named_as_their_file_names_them(name, shared, case):
    folder = shared / "cases" / name
    is_bare = name == "charmm-psf-dcd"
    start = open_molecule(folder / "adk.psf", folder / "adk.dcd") if is_bare else case(name)
    residues = start.protein.residues
    firsts = {each.code: n for n, each in enumerate(residues[:-1]) if n and each.code not in "CH"}
    blank = tg.mutate(
        start, [f"{residues[n].id}={'AG'[code != 'G']}" for code, n in firsts.items()]
    )
    again = tg.mutate(blank, [f"{residues[n].id}={code}" for code, n in firsts.items()])
    for index in firsts.values():
        assert again.named_atoms(index).keys() == start.named_atoms(index).keys()


def test_a_bonded_cysteine_leaves_a_thiol_behind(protonated, tmp_path):
    mutant = tg.mutate(protonated, "C14S")
    assert mutant.disulfides == [NATIVE[0], NATIVE[2]]
    assert "HG" in mutant.named_atoms(37)
    bonds, energy = builders.openmm(mutant.save(tmp_path / "out.cif")[0], keep_hydrogens=True)
    assert len(bonds) == 2 and np.isfinite(energy)
    assert mdtraj.load(tmp_path / "out.plain.pdb").topology.residue(13).name == "SER"


def test_a_d_amino_acid_can_be_put_right(case):
    mended = tg.mutate(case("split-across-triclinic-box"), "A:33=ASP")
    named = mended.named_atoms(32)
    beta, hydrogen = (
        dihedral(*mended.points[[named[name] for name in ("C", "N", "CA", last)]])
        for last in ("CB", "HA")
    )
    assert beta < -110 and hydrogen > 110


def test_what_does_not_fit_gets_a_note(bpti):
    assert not tg.mutate(bpti, "K15W", "A25P").notes
    assert "No rotamer of TRP A:36 fits" in " ".join(tg.mutate(bpti, "G36W").notes)
    assert "whose ring needs" in " ".join(tg.mutate(bpti, "G28P").notes)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("A:23", "not a mutation"),
        ("A:23=SEP", "not a standard amino acid"),
        ("A:99=ALA", "no residue A:99"),
        ("F23A", "23"),
        ("Y23A A:23=GLY", "mutated twice"),
    ],
)
def test_a_bad_mutation_writes_nothing(bpti, tmp_path, capsys, asked, words):
    assert main(["mutate", str(bpti), *asked.split(), "-o", str(tmp_path / "out.pdb")]) == 1
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
