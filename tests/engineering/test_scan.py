"""Listing bonds and scanning for new ones."""

import json
import re
from dataclasses import replace

import mdtraj
import networkx as nx
import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from scipy.stats import spearmanr

import torsiograph as tg
from tests.support import data, molecules, shell
from torsiograph.engineering.disulfides import geometry
from torsiograph.engineering.disulfides.bridging import BENDING
from torsiograph.engineering.disulfides.scanning import FITS
from torsiograph.engineering.disulfides.sites import BENDS, Sites
from torsiograph.engineering.structures.molecule import Molecule, open_molecule
from torsiograph.numerics.geometry import vectors

PROTEINS = (
    "altlocs-and-microheterogeneity amber-residue-names antibody-insertion-codes bom-and-crlf "
    "cyclic-peptide gzipped-mmcif missing-loops mmcif-author-numbering nmr-models "
    "opls-residue-names selenomethionine-ent tpr-with-solvent two-chains-in-prmtop"
)


def pairs_of(table):
    return list(zip(table.residue_a, table.residue_b, strict=True))


def native_ranks(molecule):
    """Where the bonds come by their fit alone, once every cysteine is an alanine."""
    atoms = molecule.atoms
    cysteine = np.strings.startswith(atoms.residue_name, "CY")
    kept = ~(cysteine & np.isin(atoms.name, ["SG", "HG"]))
    atoms = replace(atoms, residue_name=np.where(cysteine, "ALA", atoms.residue_name))
    mutant = Molecule("mutant", atoms.take(kept), molecule.points[kept], molecule.box)
    table = tg.scan_disulfides(mutant)
    found = pairs_of(table.iloc[np.lexsort([table.score, table.energy > FITS])])
    return sorted(found.index(bond) + 1 for bond in molecule.disulfides)


def test_the_list_agrees_with_mdtraj(bpti):
    bond, frame = tg.list_disulfides(bpti).iloc[1], mdtraj.load(bpti)
    side = [
        [frame.topology.residue(r).atom(n).index for n in ("N", "CA", "CB", "SG")] for r in (13, 37)
    ]
    path = side[0] + side[1][::-1]
    chi = mdtraj.compute_dihedrals(frame, [path[start : start + 4] for start in range(5)])[0]
    listed = bond[["chi1_a", "chi2_a", "chi3", "chi2_b", "chi1_b"]].astype(float)
    assert listed.to_numpy() == pytest.approx(np.degrees(chi), abs=0.06)
    strain = [8.37, 4.18, 2.51, 4.18, 8.37] @ (1 + np.cos(3 * chi)) + 14.64 * (
        1 + np.cos(2 * chi[2])
    )
    assert bond.strain == pytest.approx(strain, abs=0.06)
    assert bond.length == round(10 * mdtraj.compute_distances(frame, [path[3:5]]).item(), 2)


def test_weights_and_ranks_are_the_networks(bpti, oxidized):
    edges = oxidized.edges(kinds="chi1-chi1")
    for bond in tg.list_disulfides(bpti, network=oxidized).itertuples():
        place = pairs_of(edges).index((bond.residue_a, bond.residue_b))
        assert bond.rank == place + 1
        assert bond.weight == pytest.approx(edges.weight[place], abs=1e-3)


def test_no_grid_of_rotamers_beats_the_search(bpti):
    frame = Sites(open_molecule(bpti).protein).frame()
    pairs = frame.close_pairs(np.arange(58))
    bridges = frame.bridge(pairs)
    easy = np.flatnonzero((bridges.clash == 0) & (bridges.geometry < 60))
    assert len(easy) >= 2

    def bend(a, b, c):
        cosine = np.vecdot(vectors.unit(a - b), vectors.unit(c - b))
        return BENDING * (np.degrees(np.arccos(cosine)) - 104) ** 2

    for row in easy:
        stems, best = frame.stems[pairs[row]], np.inf
        for give in BENDS:
            a, b = (vectors.place(s, 1.81, 114.6 + give, np.arange(0, 360, 0.5)) for s in stems)
            i, j = np.nonzero(np.abs(vectors.distance(a[:, None], b) - 2.04) < 0.002)
            sides = [
                np.hstack([np.broadcast_to(stem, (len(i), 3, 3)), sulfurs[:, None]])
                for stem, sulfurs in zip(stems, (a[i], b[j]), strict=True)
            ]
            energy = geometry.bridge_columns(*sides)["strain"] + 2 * BENDING * give**2
            energy += bend(stems[0, 2], a[i], b[j]) + bend(stems[1, 2], b[j], a[i])
            best = energy.min(initial=best)
        assert bridges.geometry[row] == pytest.approx(best, abs=1)


def test_every_candidate_can_be_formed_as_promised(bpti):
    molecule = open_molecule(bpti)
    for candidate in tg.scan_disulfides(molecule, top=12).itertuples():
        pair = candidate.residue_a, candidate.residue_b
        bonds = tg.list_disulfides(tg.form_disulfide(molecule, *pair))
        bond = bonds.iloc[pairs_of(bonds).index(pair)]
        assert (bond.length, bond.strain) == pytest.approx((2.04, candidate.strain), abs=0.11)


def test_turning_the_protein_changes_nothing(bpti):
    molecule = open_molecule(bpti)
    points = Rotation.random(random_state=1).apply(molecule.points).astype(np.float32)
    before, after = map(tg.scan_disulfides, (molecule, replace(molecule, points=points)))
    assert pairs_of(before) == pairs_of(after)
    assert after.score.to_numpy() == pytest.approx(before.score, abs=0.11)


def test_a_ligand_in_the_way_counts(bpti, tmp_path):
    formed = tg.form_disulfide(bpti, "52", "56")
    sulfur = formed.points[formed.named_atoms(55)["SG"]]
    ligand = molecules.pdb_text(molecules.group("LIG", 99, {"C1": sulfur}))
    # The methionine goes, or the ligand would be so close as to count as bonded to it.
    protein = re.findall(r"^ATOM.{9}(?!(?:CG|SD|CE)  MET).*\n", bpti.read_text(), re.MULTILINE)
    path = molecules.written(tmp_path / "bound.pdb", "".join([*protein, ligand]))
    free, bound = (tg.scan_disulfides(each, select="56").iloc[0] for each in (bpti, path))
    assert bound.energy > free.energy + 20


def test_bpti_bonds_are_found_again(bpti):
    assert native_ranks(open_molecule(bpti)) == [1, 2, 3]


def test_native_bonds_of_real_proteins_are_found_again(case):
    ranks = [native_ranks(case(name)) for name in PROTEINS.split()]
    assert np.mean([rank <= len(some) + 5 for some in ranks for rank in some]) >= 0.9


def test_a_trajectory_gives_the_share_of_frames_that_fit():
    topology, runs = data.example("reduced")
    frames = mdtraj.load(runs[0], top=topology, stride=60)
    table = tg.scan_disulfides(frames)
    assert (table.share > 0).is_monotonic_decreasing
    each = [
        tg.scan_disulfides(frame).set_index(["residue_a", "residue_b"]).energy for frame in frames
    ]
    for pair, row in zip(pairs_of(table), table.head(5).itertuples(), strict=False):
        energies = np.array([energy.get(pair, np.inf) for energy in each])
        assert row.share == pytest.approx(np.mean(energies <= FITS), abs=1e-3)
        assert energies[row.frame] == energies.min() == row.energy


def test_a_network_adds_flexibility_and_coupling(bpti, oxidized):
    best = tg.scan_disulfides(bpti, network=oxidized).iloc[0]
    a, b = (
        [oxidized.labels.index((residue, kind)) for kind in ("phi", "psi")]
        for residue in (best.residue_a, best.residue_b)
    )
    assert best.coupling == pytest.approx(oxidized.weights[np.ix_(a, b)].sum(), abs=1e-3)
    turns = [np.exp(1j * oxidized.angles.radians(run)[:, a + b]) for run in range(3)]
    runs = [np.angle(run / run.mean(axis=0)) for run in turns]
    assert best.flexibility == pytest.approx(np.degrees(np.std(runs, axis=1).mean()), abs=0.2)


def test_a_network_of_contacts_is_only_a_structure(bpti):
    contacts = tg.network(tg.read_angles(*data.example("oxidized"), stride=10), features="contacts")
    assert "weight" not in tg.list_disulfides(contacts)
    with pytest.raises(tg.TorsiographError, match="is of contacts"):
        tg.scan_disulfides(bpti, network=contacts)


def test_a_loop_is_the_shortest_way_round_and_sets_the_entropy(bpti):
    bonds = nx.path_graph(range(1, 59))
    bonds.add_edges_from([(5, 55), (14, 38), (30, 51)])
    table = tg.scan_disulfides(bpti)
    for (a, b), loop in zip(pairs_of(table), table.loop, strict=True):
        assert loop == len(nx.shortest_path(bonds, int(a[2:]), int(b[2:])))
    calories = 2.1 + 1.5 * 1.987 * np.log(table.loop.to_numpy())
    assert table.entropy.to_numpy() == pytest.approx(calories * 4.184 * 0.3, abs=0.06)


def test_a_turn_does_not_come_first_however_well_it_fits(case):
    table = tg.scan_disulfides(case("negative-residue-numbers"))
    fitting = table[table.energy <= FITS]
    assert fitting.loop[fitting.score.idxmin()] == 4
    assert table.loop[0] >= 8
    gain = table.entropy - 4 * table.burial + 4 * table.mobility - table.score
    assert table.stability.to_numpy() == pytest.approx(gain, abs=0.2)


def test_burial_and_mobility_agree_with_mdtraj(oxidized):
    table, frames = tg.scan_disulfides(oxidized), molecules.bpti(700)
    ends = [[int(each[2:]) - 1 for each in pair] for pair in pairs_of(table)]
    exposed = mdtraj.shrake_rupley(frames[0], mode="residue")[0]
    exposed /= [residue.n_atoms for residue in frames.topology.residues]
    assert spearmanr(table.burial, exposed[ends].mean(axis=1)).statistic < -0.7
    alphas = frames.atom_slice(frames.topology.select("name CA"))
    moves = mdtraj.rmsf(alphas, alphas).argsort().argsort()
    assert spearmanr(table.mobility, moves[ends].mean(axis=1)).statistic > 0.7


def test_b_factors_tell_mobility_and_a_models_confidence_does_not(bpti, tmp_path):
    lines = [line for line in bpti.read_text().splitlines() if line.startswith("ATOM")]
    points = open_molecule(bpti).points
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    for values, is_used in (10 + radii, True), (99 - radii, False):
        rows = zip(lines, values, strict=True)
        text = "".join(f"{line[:60]}{value:6.2f}{line[66:]}\n" for line, value in rows)
        table = tg.scan_disulfides(molecules.written(tmp_path / "in.pdb", text))
        assert ("mobility" in table) == is_used


def test_excluded_residues_are_never_offered(bpti):
    table, spared = tg.scan_disulfides(bpti), {"A:20", "A:41", "A:42", "A:43"}
    rest = [pair for pair in pairs_of(table) if not spared & {*pair}]
    assert pairs_of(tg.scan_disulfides(bpti, exclude="Arg20,A:41-43")) == rest != pairs_of(table)


def test_the_shell_prints_a_list_best_first():
    path = data.example("reduced")[0]
    found = json.loads(shell.run("disulfide", "scan", path, "--json").stdout)
    assert [(row["residue_a"], row["residue_b"]) for row in found] == pairs_of(
        tg.scan_disulfides(path)
    )
    assert "Free cysteines: A:14, A:38." in shell.run("disulfide", "list", path).stdout


def test_a_peptide_with_no_candidates(tmp_path):
    path = molecules.written(tmp_path / "in.pdb", molecules.pdb_text(molecules.atoms(range(1, 4))))
    assert shell.run("disulfide", "scan", path, "--json").stdout.strip() == "[]"
    assert shell.run("disulfide", "list", path).stdout.startswith("No disulfides.")
