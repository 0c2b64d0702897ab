"""What goes into a simulation, judged by the force field's own templates and bonds."""

import json
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from openmm import app

import torsiograph as tg
from tests.support import data, molecules, shell
from torsiograph.engineering.simulation import api, building, devices
from torsiograph.engineering.simulation.folder import SimulationFolder
from torsiograph.engineering.simulation.intake import Intake
from torsiograph.engineering.structures.molecule import open_molecule
from torsiograph.numerics.geometry.vectors import dihedral

NATIVE = {("A:5", "A:55"), ("A:14", "A:38"), ("A:30", "A:51")}
CASES = sorted(each.parent.name for each in (data.SHARED / "cases").glob("*/expect.json"))
REFUSED = {
    "c-alpha-only": "only C-alpha",
    "martini-beads": "coarse-grained",
    "d-amino-acids": "no parameters for ZAE A:1, DAR A:4",
    "ligand-water-ions": "no parameters for LIG.*--drop LIG",
    "missing-loops": "Loops are missing.*10 between A:69 and A:80",
    "phosphorylated-kinase": "no parameters for TPO E:197, SEP E:338.*--drop ATP,MN",
    "split-across-triclinic-box": "D-amino acids: ASP A:33",
    "split-with-no-box": "is torn",
}


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("OPENMM_CPU_THREADS", "1")


@cache
def force_field():
    return app.ForceField("amber19/protein.ff19SB.xml", "amber19/opc.xml")


def as_amber_sees(solute):
    """The template of each residue by its id, and the bonds between sulfurs."""
    topology, ids = building.with_hydrogens(solute.dry).topology, [u.id for u in solute.units]
    templates = [each.name for each in force_field().getMatchingTemplates(topology)]
    bonds = (bond for bond in topology.bonds() if {atom.name for atom in bond} == {"SG"})
    pairs = {tuple(ids[n] for n in sorted(atom.residue.index for atom in bond)) for bond in bonds}
    return dict(zip(ids, templates, strict=False)), pairs


@pytest.fixture
def prepare(tmp_path):
    """Takes rows of atoms or a structure, and gives the solute of each state, then the notes."""

    def prepared(structure, head="", **options):
        if isinstance(structure, list):
            structure = molecules.written(tmp_path / "in.pdb", head + molecules.pdb_text(structure))
        folder = tg.simulate(structure, tmp_path / "study", start=False, **options).folder
        study = SimulationFolder(folder)
        return *(state.read_solute() for state in study.states), " ".join(study.plan.notes)

    return prepared


def seqres():
    names = [row["residue"] for row in molecules.atoms() if row["name"] == "CA"]
    lines = (" ".join(names[start : start + 13]) for start in range(0, 58, 13))
    return "".join(f"SEQRES {n:3} A   58  {line}\n" for n, line in enumerate(lines, 1))


def without(*numbers):
    return [row for row in molecules.atoms() if row["number"] not in numbers]


@pytest.mark.parametrize("name", CASES)
def test_every_case_is_prepared_with_its_bonds_or_refused_by_cause(name, shared, case, prepare):
    folder = shared / "cases" / name
    expected = json.loads((folder / "expect.json").read_text())
    structure = folder / expected["topology"]
    is_bare = structure.suffix in (".psf", ".tpr", ".prmtop", ".parm7")
    trajectory = folder / expected["trajectories"][0] if is_bare else None
    if name in REFUSED:
        with pytest.raises(tg.TorsiographError, match=REFUSED[name]):
            prepare(structure, trajectory=trajectory)
        return
    if name == "gzipped-mmcif":  # PDBFixer takes twenty seconds over its two loops
        solute = Intake(case(name), 7, []).solute
        assert sum(unit.is_built for unit in solute.units) == 7
        bonds = set(solute.disulfides)
    else:
        solute, _ = prepare(structure, trajectory=trajectory)
        bonds = as_amber_sees(solute)[1]
    # Of the others, only the trajectories are at fault: two are BPTI, and one has no bond.
    otherwise = NATIVE if name.startswith("atom-") else ()
    assert bonds == set(map(tuple, expected.get("disulfides", otherwise)))
    ids = [unit.id for unit in solute.of_kind("amino acid").units if not unit.is_built]
    assert ids == open_molecule(structure, trajectory).protein.residues.ids.tolist()


def test_the_states_differ_in_their_edits_alone(prepare):
    edits = {"reduce": "A:14,A:38", "form": ["A:20", "A:35"], "mutate": "C5A,Y23H"}
    partial = [row for row in molecules.atoms() if (row["number"], row["name"]) != (46, "NZ")]
    original, edited, notes = prepare(partial, **edits)
    (before, old), (after, new) = as_amber_sees(original), as_amber_sees(edited)
    assert (old, new) == (NATIVE, {("A:20", "A:35"), ("A:30", "A:51")})
    changed = {
        site: name[:2] if site == "A:23" else name
        for site, name in after.items()
        if name != before[site]
    }
    assert changed == {
        "A:5": "ALA", "A:14": "CYS", "A:20": "CYX", "A:23": "HI", "A:35": "CYX", "A:38": "CYS",
        "A:55": "CYS",
    }  # fmt: skip
    assert all(
        a == b for a, b in zip(original.units, edited.units, strict=True) if a.id not in changed
    )
    assert "Added 1 missing heavy atom to A:46." in notes


@pytest.mark.parametrize(
    ("ph", "names"),
    [(2.5, "ASH GLH CYS LYS HIP"), (7, "ASP GLU CYS LYS HI"), (11, "ASP GLU CYM LYN HI")],
)
def test_the_ph_decides_the_charges_unless_a_name_does(prepare, tmp_path, ph, names):
    start = tg.mutate(data.example("oxidized")[0], "A16H", "A25H", "A27C")
    text = start.save(tmp_path / "mutant.pdb")[0].read_text().replace("HIS A  25", "HSD A  25")
    solute, notes = prepare(molecules.written(tmp_path / "named.pdb", text), ph=ph)
    found = as_amber_sees(solute)[0]
    for number, name in zip((3, 7, 27, 15, 16, 25), [*names.split(), "HID"], strict=True):
        assert found[f"A:{number}"].startswith(name)
    assert ("neutral Glu at A:7, A:49" in notes) == (ph < 3)


def test_a_short_loop_is_built_as_it_should_be(prepare):
    rows = [row for row in without(26, 27) if 20 <= row["number"] <= 33]
    solute, notes = prepare(rows, seqres())
    assert "Built the missing residues LYS A:26, ALA A:27." in notes
    assert "19 residues before A:20, 25 residues after A:33" in notes
    names = list(as_amber_sees(solute)[0].values())
    assert (names[0], names[6:8], names[-1]) == ("NARG", ["LYS", "ALA"], "CPHE")
    for unit in solute.units[6:8]:
        assert unit.is_built
        assert dihedral(*np.array([unit.atoms[name] for name in ("C", "N", "CA", "CB")])) < -90


def test_missing_atoms_follow_those_that_are_there(prepare):
    rows = molecules.atoms()
    lost = {(18, "CG2"), (23, "OH"), (33, "CZ"), (32, "CG2"), (6, "CD2"), (43, "ND2"), (20, "O")}
    solute, _ = prepare([row for row in rows if (row["number"], row["name"]) not in lost])
    for row in rows:
        error = np.linalg.norm(solute.units[row["number"] - 1].atoms[row["name"]] - row["point"])
        assert error < (0.7 if (row["number"], row["name"]) in lost else 0.002)


def chromophore():
    renamed = {"residue": "CRO"}
    return [
        row | renamed | {"name": f"{row['name']}1"} if row["number"] == 28 else row
        for row in molecules.atoms()
    ]


def lipids():
    tail = {f"C{n}": (1.3 * n, 60, 0) for n in range(1, 17)}
    return [
        row
        for n in range(12)
        for row in molecules.group(
            "OL", 100 + n, {k: np.add(at, (0, 0, 5 * n)) for k, at in tail.items()}
        )
    ]


@pytest.mark.parametrize(
    ("rows", "has_sequence", "options", "words"),
    [
        (lambda: without(24, 25, 26, 27, 28), True, {}, "5 between A:23 and A:29. Model them"),
        (lambda: without(37, 38), True, {}, "A:14 and A:38 are near each other"),
        (lambda: without(26), False, {}, "broken between A:25 and A:27.*SEQRES"),
        (lambda: molecules.atoms() + lipids(), False, {"drop": "OL"}, r"its membrane \(OL\)"),
        (
            lambda: molecules.atoms() + molecules.group("ZN", 70, {"ZN": (0, 0, 0)}),
            False,
            {},
            "no parameters for ZN: a metal site.*--drop ZN",
        ),
        (chromophore, False, {"drop": "CRO"}, "chain runs through CRO"),
        (molecules.atoms, False, {"drop": "HEM"}, "has no HEM to --drop"),
        (molecules.atoms, False, {"reduce": "A:14,A:30"}, "not bonded by a disulfide"),
        (molecules.atoms, False, {"reduce": "A:14"}, "takes pairs"),
        (molecules.atoms, False, {"ns": 0.001}, "gives no frame"),
        (molecules.atoms, False, {"ns": 1e12}, "disk space"),
        (molecules.atoms, False, {"temperature": 25}, "273 to 400 K"),
        (molecules.atoms, False, {"ph": float("nan")}, "out of range"),
        (molecules.atoms, False, {"replicates": 0}, "too few"),
        (molecules.atoms, False, {"force_field": "ff99"}, "Choose from ff19SB"),
    ],
)
def test_what_would_go_wrong_is_refused_with_nothing_written(
    prepare, tmp_path, rows, has_sequence, options, words
):
    with pytest.raises(tg.TorsiographError, match=words):
        prepare(rows(), seqres() * has_sequence, **options)
    assert [each.name for each in tmp_path.iterdir()] == ["in.pdb"]


def test_ligands_go_on_request_and_near_water_and_calcium_stay(prepare):
    rows = molecules.atoms()
    top = max((row["point"] for row in rows), key=lambda point: point[2])
    for number, (name, atom, offset) in enumerate(
        [
            ("HOH", "O", (0, 0, 2.9)), ("CA", "CA", (2.4, 0, 1)), ("HOH", "O", (0, 0, 20)),
            ("NA", "NA", (0, 0, 30)), ("MOH", "C", (0, 0, 40)),
        ],
        101,
    ):  # fmt: skip
        rows += molecules.group(name, number, {atom: top + offset})
    solute, notes = prepare(rows, drop="moh")
    assert [unit.name for unit in solute.units[58:]] == ["CA", "HOH"]
    assert as_amber_sees(solute)[0]["A:102"] == "CA"
    for words in "Left out MOH", "Kept 1 water", "place of 1 water, 1 Na ion", "ions CA 102":
        assert words in notes


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    done = shell.run("simulate", data.example("oxidized")[0], "-o", tmp_path)
    assert "holds no simulation" in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]


def test_a_repeated_option_adds_to_the_first(tmp_path):
    edits = "--reduce", "A:14,A:38", "--reduce", "A:5,A:55"
    done = shell.run(
        "simulate", data.example("oxidized")[0], *edits, "-o", tmp_path, "--prepare-only"
    )
    assert "Disulfides of the edited state: A:30–A:51." in done.stdout


def test_without_the_extra_it_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setattr(api, "find_spec", lambda name: name != "pdbfixer")
    with pytest.raises(tg.TorsiographError, match="pip install openmm pdbfixer"):
        tg.simulate(data.example("oxidized")[0], tmp_path / "study")


def test_every_device_of_the_fastest_platform_that_works_is_found(monkeypatch):
    platforms = [
        SimpleNamespace(getName=lambda name=name: name, getSpeed=lambda speed=speed: speed)
        for name, speed in (("Reference", 1), ("CPU", 10), ("OpenCL", 50), ("CUDA", 100))
    ]
    listing = SimpleNamespace(getNumPlatforms=platforms.__len__, getPlatform=platforms.__getitem__)
    monkeypatch.setattr(devices.openmm, "Platform", listing)
    monkeypatch.setattr(devices, "_works", lambda d: d.platform == "OpenCL" and d.index < 3)
    find = devices.find.__wrapped__
    assert find("auto") == [devices.Device("OpenCL", index) for index in range(3)]
    assert find("CPU") == [devices.Device("CPU")]
    with pytest.raises(tg.TorsiographError, match="finds no CUDA device"):
        find("CUDA")
