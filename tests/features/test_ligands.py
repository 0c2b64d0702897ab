"""A ligand's dihedrals, and what the analyses make of them."""

import numpy as np
import pytest

import torsiograph as tg
from tests.support import molecules
from tests.support.complexes import (
    BENZENE,
    PHENYL_ACID,
    beside_bpti,
    changed,
    index_of,
    ligand,
    plain_dihedral,
    saved,
    shaken,
    turn,
    with_bpti,
)
from tests.support.molecules import degrees_apart
from torsiograph.features.flexibility import rmsf
from torsiograph.presenting.report.view import view_data
from torsiograph.server.molecules import ViewerMolecule

PROPYL = "C1; C2 C1 1.53; C3 C2 1.53 C1 112"
ON_RING = "C1 1.49 C2 120 C3 180"
ACID = {"C2-C1-C7-C8": 180, "C1-C7-C8-C9": 360, "C7-C8-C9-C10": 360, "C8-C9-C10-O1": 180}


def torsions(angles):
    table = angles.table("dihedrals")
    table = table[table.kind.str.startswith("tau")]
    return dict(zip(table.atoms, table.period, strict=True))


@pytest.mark.parametrize(
    ("internals", "expected"),
    [
        (PHENYL_ACID, ACID),
        (f"{PROPYL}; C4 C3 1.53 C2 112 C1 180; C5 C3 1.53 C2 112 C1 60", {"C1-C2-C3-C4": 360}),
        (
            f"{PROPYL}; C4 C3 1.52 C2 112 C1 180; F1 C4 1.35 C3 112 C2 180;"
            "F2 C4 1.35 C3 112 C2 60; F3 C4 1.35 C3 112 C2 -60",
            {"C1-C2-C3-C4": 360},
        ),
        (f"{PROPYL}; C4 C3 1.47 C2 112 C1 180; N1 C4 1.16 C3 179 C2 0", {"C1-C2-C3-C4": 360}),
        (
            f"{BENZENE}; C7 {ON_RING}; O1 C7 1.23 C1 121 C2 30; N1 C7 1.35 C1 116 C2 -150;"
            "C8 N1 1.46 C7 122 C1 180",
            {"C2-C1-C7-N1": 180},
        ),
        (
            f"{BENZENE}; C7 {ON_RING}; C8 C7 1.34 C1 125 C2 30; C9 C8 1.5 C7 124 C1 180;"
            "CL C2 1.74 C1 120 C6 180",
            {"C2-C1-C7-C8": 360},
        ),
    ],
    ids=[
        "phenyl and carboxylate",
        "isopropyl",
        "CF3",
        "nitrile",
        "amide",
        "alkene, ortho chlorine",
    ],
)
def test_a_chemists_bonds(tmp_path, internals, expected):
    rows = ligand(internals)
    points = shaken(rows, 30) * 0.5 + 0.5 * shaken(rows, 30, 1)
    angles = tg.read_angles(*saved(tmp_path / "ligand", rows, points), include="ligands")
    assert torsions(angles) == expected
    for atoms, found in zip(expected, angles.degrees().T, strict=True):
        four = [index_of(rows, 1, name) for name in atoms.split("-")]
        assert degrees_apart(found, plain_dihedral(points[:, four])) < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_atoms_has_no_say(tmp_path, seed):
    rows = list(np.random.default_rng(seed).permutation(ligand()))
    angles = tg.read_angles(*saved(tmp_path / "ligand", rows), include="ligands")
    assert list(torsions(angles).items()) == list(ACID.items())
    assert angles.protein.residues[0].anchor == "C7"


def test_an_acid_that_holds_its_proton_is_not_symmetric(tmp_path):
    rows = ligand(f"{PHENYL_ACID}; H1 O2 0.97 C10 107 C9 180")
    angles = tg.read_angles(*saved(tmp_path / "ligand", rows), include="ligands")
    assert torsions(angles) == ACID | {"C8-C9-C10-O1": 360}


def test_atoms_that_are_named_by_their_element(tmp_path):
    rows = ligand("N1; C1 N1 1.47; C2 C1 1.53 N1 112; N2 C2 1.47 C1 112 N1 60")
    rows = changed(rows, name=lambda row: row["name"][0])
    angles = tg.read_angles(*saved(tmp_path / "diamine", rows), include="ligands")
    assert angles.labels == [("L:1", "tau1")] and abs(angles.degrees().item() - 60) < 0.1


def test_ergotamine(shared):
    files = (shared / "public/receptor-with-ligand" / f"receptor.{end}" for end in ("pdb", "xtc"))
    angles = tg.read_angles(*files, include="ligands", select="A:125-150,LIG")
    # To the amide from either side, and the two of the benzyl group.
    bonds = {atoms.split("-", 1)[1].rsplit("-", 1)[0]: p for atoms, p in torsions(angles).items()}
    assert bonds == {"C6-C16": 360, "C17-N3": 360, "C19-C27": 360, "C27-C28": 180}
    assert tg.paths(tg.network(angles), "LIG", "A:140").routes[0][0] == "G:1"


def test_a_chromophore_keeps_its_chain_whole(shared):
    path = shared / "faults/inputs/gfp-chromophore/1ema.pdb"
    plain, more = (tg.read_angles(path, include=each).protein for each in (None, "ligands"))
    before, after = plain.residues.indices(["A:64", "A:68"]).tolist()
    own = more.residues.find("CRO66")
    assert plain.links == ((before, after),) and {*more.links} == {(before, own), (own, after)}
    assert more.residues.separation(own, before) == 1


FRAMES = 300


@pytest.fixture(scope="module")
def system():
    """BPTI with a ligand whose carboxymethyl group turns with Phe22's χ1, and whose ring flips."""
    rows, points = with_bpti(beside_bpti(ligand()), FRAMES)

    def at(*names):
        return [index_of(rows, 1, name, "L") for name in names]

    chi1 = plain_dihedral(points[:, [index_of(rows, 22, n) for n in ("N", "CA", "CB", "CG")]])
    turn(points, *at("C8", "C9"), at("C10", "O1", "O2"), 2 * (chi1 - chi1.mean()))
    flips = 180 * np.random.default_rng(1).integers(2, size=FRAMES)
    turn(points, *at("C7", "C1"), at("C2", "C3", "C4", "C5", "C6"), flips)
    return rows, points


@pytest.fixture(scope="module")
def files(system, tmp_path_factory):
    return saved(tmp_path_factory.mktemp("holo") / "holo", *system)


@pytest.fixture(scope="module")
def holo(files):
    return tg.network(tg.read_angles(*files, include="ligands", select="A:18-35,LIG"))


def test_a_planted_coupling_is_found_and_starts_the_paths(holo):
    edges = holo.edges(kinds="ligand-all", separation=5).query("selected")
    assert {*zip(edges.residue_a, edges.kind_a, strict=True)} == {("A:22", "chi1")}
    assert edges.kind_b.iloc[0] == "tau3"
    assert [*dict(holo.scene(tg.EdgeFilter(source="LIG")).legend.entries)] == ["ligand or glycan"]
    assert any("a ligand and a chain: A:Phe22 χ1 with L:LIG1 τ3" in each for each in holo.findings)
    assert holo.table("dihedrals").query("kind == 'tau1'").wells.item() == 1
    paths = tg.paths(holo, "LIG", "A:25")
    assert paths.routes[0][:2] == ["L:1", "A:22"] and "contact" not in paths.tables["residue_edges"]
    pairs = tg.information(holo.angles).table("pairs").query("residue_b == 'L:1'")
    assert pairs.sort_values("weight").residue_a.iloc[-1] == "A:22"


def test_a_rigid_ligand_starts_paths_by_its_contacts(tmp_path):
    rows, points = with_bpti(beside_bpti(ligand(BENZENE)), FRAMES)
    network = tg.network(tg.read_angles(*saved(tmp_path / "a", rows, points), include="ligands"))
    paths = tg.paths(network, "LIG", "A:25")
    contacts = paths.table("residue_edges").query("contact")
    gaps = np.linalg.norm(points[:, :-6, None] - points[:, None, -6:], axis=3).min(axis=2)
    numbers = np.array([row["number"] for row in rows[:-6]])
    near = {
        f"A:{n}" for n in set(numbers) if (gaps[:, numbers == n].min(axis=1) < 4.5).mean() > 0.6
    }
    assert near and near <= set(contacts.residue_a) and len(contacts) <= len(near) + 2
    assert [route[1:] for route in paths.routes[:1]] == tg.paths(
        network, "near:LIG", "A:25"
    ).routes[:1]
    assert "a ligand's contact, not a coupling" in dict(paths.scene(tg.EdgeFilter()).legend.entries)
    assert any("may be a contact within 4.5 Å" in each for each in paths.findings)


def test_a_ligand_in_one_state_only(holo, oxidized):
    apo = tg.network(tg.read_angles(oxidized, select="A:18-35", start=400))
    change = tg.compare(apo, holo, names=["apo", "holo"])
    assert "In holo but not in every state, so not compared itself: LIG L:1." in change.notes
    assert change.protein.residues.ids.tolist() == apo.protein.residues.ids.tolist()
    paths = tg.paths(change, "LIG", "A:28")
    assert paths.routes == tg.paths(change, "near:LIG", "A:28").routes


def test_ligands_are_matched_by_name_and_make(holo, system, tmp_path):
    rows, points = system[0], system[1].copy()
    turn(points, len(rows) - 5, len(rows) - 3, [-2, -1], np.full(FRAMES, 50.0))
    rows = rows[:454] + changed(rows[454:], chain="A", number=301)
    options = {"include": "ligands", "select": "A:18-35,LIG"}
    turned = tg.read_angles(*saved(tmp_path / "turned", rows, points), **options)
    row = tg.compare(holo, tg.network(turned)).dihedral_changes.iloc[0]
    assert (row.residue, row.kind) == ("L:1", "tau4")
    kept = [index for index, row in enumerate(rows) if row["name"] != "C11"]
    files = saved(tmp_path / "other", [rows[index] for index in kept], points[:, kept])
    change = tg.compare(holo, tg.network(tg.read_angles(*files, **options)))
    assert "L:1" not in change.protein.residues.ids
    assert any("counts as another molecule" in note for note in change.notes)


def test_another_ligand_of_the_same_name_is_no_replicate(tmp_path):
    first, second = (
        tg.read_angles(
            *saved(tmp_path / end, ligand(f"{PROPYL}; {end} C3 1.5 C2 112 C1 60")),
            include="ligands",
        )
        for end in ("O1", "N1")
    )
    with pytest.raises(tg.TorsiographError, match=r"not a replicate.*C1-C2-C3-N1"):
        tg.read_angles(first, second)


def test_a_free_amino_acid_is_a_ligand_also_in_a_viewer(tmp_path):
    serine = "N; CA N 1.47; C CA 1.53 N 110; O C 1.25 CA 118 N 0; OXT C 1.25 CA 118 N 180;"
    serine += "CB CA 1.53 N 110 C 122; OG CB 1.42 CA 110 N 60"
    (path,) = saved(tmp_path / "a", molecules.atoms() + beside_bpti(ligand(serine, "SER", 70, "A")))
    angles = tg.read_angles(path, include="ligands")
    assert torsions(angles) == {"O-C-CA-CB": 180, "C-CA-CB-OG": 360}
    atoms, points = angles.protein.structure.atoms, angles.protein.structure.coordinates
    seen = ViewerMolecule("pymol", "a", atoms, np.arange(len(atoms)), points).place(angles.protein)
    assert (seen.partners.tolist(), seen.notes) == (list(range(59)), [])


def test_the_report_shows_a_ligands_atoms(holo):
    assert [name for _, name in view_data(holo, tg.EdgeFilter())["ligands"]] == ["LIG"] * 13


def test_a_result_is_stored_whole(holo, tmp_path):
    again = tg.load(holo.save(tmp_path / "holo", figures=False)).protein
    assert again.residues == holo.protein.residues and again.nodes.kinds == holo.protein.nodes.kinds
    np.testing.assert_array_equal(again.nodes.atoms, holo.protein.nodes.atoms)


def test_a_ligand_that_wanders_is_kept_by_the_protein_and_spoils_no_fit(system, files, tmp_path):
    rows, points = system[0], system[1][:40].copy()
    points[20:, 454:] += (0, 0, 14)
    box = 90 * np.eye(3)
    split = (points - points[0, -1]) % 90
    angles = tg.read_angles(*saved(tmp_path / "split", rows, split, box), include="ligands")
    frames = angles.protein.structure.frames
    np.testing.assert_allclose(frames - frames[:, :1], points - points[:, :1], atol=0.001)
    alone = tg.read_angles(*files, stop=40)
    found, expected = rmsf(angles.protein), rmsf(alone.protein)
    np.testing.assert_allclose(found[:58], expected, atol=0.002)
    assert found[58] == pytest.approx(7, abs=0.2)


def test_a_split_ligand_with_no_box_is_refused(system, tmp_path):
    rows, points = system[0], system[1][:8].copy()
    points[:, -3:] += (70, 0, 0)
    files = saved(tmp_path / "split", rows, points)
    with pytest.raises(tg.TorsiographError, match="split across the periodic box"):
        tg.read_angles(*files, include="ligands")
    psf = molecules.written(tmp_path / "split.psf", molecules.psf_text(changed(rows, segment="P")))
    with pytest.raises(tg.TorsiographError, match=r"LIG 1 .* is in pieces"):
        tg.read_angles(psf, files[1], include="ligands")


def test_positions_and_contacts_take_a_ligand_that_comes_and_goes(system, files, tmp_path):
    rows, points = system[0], system[1][:100].copy()
    points[60:, 454:] += 20 * (points[0, -1] - points[0].mean(axis=0)) / 22
    split = saved(tmp_path / "split", rows, (points - points[0, -1]) % 120, 120 * np.eye(3))
    angles = tg.read_angles(*split, include="ligands")
    gaps = np.linalg.norm(points[:, :454, None] - points[:, None, 454:], axis=3).min(axis=2)
    numbers = np.array([row["number"] for row in rows[:454]])
    expected = [(gaps[:, numbers == n].min(axis=1) <= 4.5).mean() for n in range(1, 59)]
    assert 0.3 < max(expected) <= 0.6
    np.testing.assert_allclose(tg.network(angles, features="contacts").matrix[58, :58], expected)
    found, alone = (
        tg.network(each, features="positions", matrix="correlation").matrix
        for each in (angles, tg.read_angles(*files, stop=100))
    )
    np.testing.assert_allclose(found[:58, :58], alone, atol=0.001)


def test_a_network_of_contacts_names_what_the_ligand_touches(system, files):
    rows, points = system[0], system[1][:100]
    gaps = np.linalg.norm(points[:, :454, None] - points[:, None, 454:], axis=3).min(axis=2)
    numbers = np.array([row["number"] for row in rows[:454]])
    shares = {f"A:{n}": (gaps[:, numbers == n].min(axis=1) <= 4.5).mean() for n in range(1, 59)}
    found = tg.network(tg.read_angles(*files, include="ligands", stop=100), features="contacts")
    (sentence,) = (each for each in found.findings if "a chain and a ligand" in each)
    named = set(sentence.residues) - {"L:1"}
    assert max(shares, key=shares.get) in named
    assert min(shares[each] for each in named) > 0.5


def test_ions_that_share_a_number_and_a_ligand_that_is_not_selected(tmp_path):
    ions = molecules.group("CL", 2, {f"CL{n}": (30.0 * n, 90, 0) for n in range(3)}, "L")
    files = saved(tmp_path / "holo", molecules.atoms() + beside_bpti(ligand()) + ions)
    notes = tg.read_angles(*files, include="ligands").notes
    assert notes == ["Included L:LIG1 with 4 rotatable bonds.", "Left out: 1 CL."]
    angles = tg.read_angles(*files, include="ligands", select="A:20-25")
    assert angles.notes[0] == "Found no ligand to include in the selection."
    assert "LIG" in angles.protein.structure.atoms.residue_name
