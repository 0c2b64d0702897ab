"""What is written, as gemmi reads it."""

import gemmi
import numpy as np
import pytest

import torsiograph as tg
from tests.support import builders, molecules


def bonds_in(path):
    links = gemmi.read_structure(str(path)).connections
    return {
        tuple(f"{end.chain_name}:{end.res_id.seqid}" for end in (link.partner1, link.partner2))
        for link in links
        if link.type == gemmi.ConnectionType.Disulf
    }


def atoms_in(path, edited=()):
    return sorted(
        (
            *(f"{site.chain.name}:{site.residue.seqid}", site.residue.name, site.atom.name),
            *(site.atom.altloc, site.atom.element.name, site.atom.charge),
            *np.round([*site.atom.pos.tolist(), site.atom.occ, site.atom.b_iso], 3).tolist(),
        )
        for site in gemmi.read_structure(str(path))[0].all()
        if f"{site.chain.name}:{site.residue.seqid}" not in edited
    )


@pytest.fixture(params=[".pdb", ".cif"])
def deposited(request, bpti, tmp_path):
    """BPTI with a sequence, B-factors, ellipsoids, disulfide records and a linked ion."""
    structure = gemmi.read_structure(str(bpti))
    ion = molecules.pdb_text(molecules.group("ZN", 99, {"ZN": (0, 0, 0)}))
    structure[0][0].add_residue(gemmi.read_pdb_string(ion.replace("ATOM  ", "HETATM"))[0][0][0])
    structure.setup_entities()
    chain = structure[0][0]
    structure.entities[0].full_sequence = [residue.name for residue in chain][:58]
    structure.assign_label_seq_id()
    for number, site in enumerate(structure[0].all()):
        site.atom.b_iso = 10 + number / 100
        site.atom.aniso = gemmi.SMat33f(0.1, 0.2, 0.3, 0, 0, 0)
    for a, b, name, kind in [
        (4, 54, "SG", "Disulf"), (13, 37, "SG", "Disulf"), (29, 50, "SG", "Disulf"),
        (34, 58, "OH", "MetalC"), (9, 58, "OH", "MetalC"),
    ]:  # fmt: skip
        link = gemmi.Connection()
        link.name, link.type = f"link{a}", getattr(gemmi.ConnectionType, kind)
        link.asu = gemmi.Asu.Same
        link.partner1 = gemmi.make_address(chain, chain[a], chain[a][name][0])
        link.partner2 = gemmi.make_address(chain, chain[b], chain[b][-1])
        if kind == "Disulf":
            link.partner2.atom_name = "SG"
        structure.connections.append(link)
    path = tmp_path / f"deposited{request.param}"
    if request.param == ".pdb":
        structure.write_pdb(str(path))
    else:
        structure.make_mmcif_document().write_file(str(path))
    return path


@pytest.mark.parametrize("suffix", [".pdb", ".cif"])
def test_only_the_edited_residues_change(deposited, suffix, tmp_path):
    edited = tg.form_disulfide(tg.reduce_disulfide(deposited, "14", "38"), "20", "35")
    path = edited.save(tmp_path / f"out{suffix}")[0]
    changed = "A:14", "A:38", "A:20", "A:35"
    assert atoms_in(path, changed) == atoms_in(deposited, changed)
    assert bonds_in(path) == {("A:5", "A:55"), ("A:20", "A:35"), ("A:30", "A:51")}
    assert builders.read_by_openmm(path) == builders.intended(edited)


def test_records_follow_a_mutation(deposited, tmp_path):
    path = tg.form_disulfide(deposited, "20", "35").save(tmp_path / f"out{deposited.suffix}")[0]
    structure = gemmi.read_structure(str(path))
    assert structure.entities[0].full_sequence == [r.name for r in structure[0][0]][:58]
    metal = [link for link in structure.connections if link.type != gemmi.ConnectionType.Disulf]
    assert [link.partner1.res_id.seqid.num for link in metal] == [10]
    plain = {site.atom.name for site in structure[0].all() if not site.atom.aniso.nonzero()}
    assert plain == {"SG"}
    serials = [site.atom.serial for site in structure[0].all()]
    assert len(set(serials)) == len(serials)


@pytest.mark.parametrize("deposited", [".cif"], indirect=True)
def test_the_sequence_in_letters_follows_a_mutation(deposited, tmp_path):
    path = tg.mutate(deposited, "Y23A", "A25W").save(tmp_path / "out.cif")[0]
    letters = gemmi.cif.read(str(path))[0].find_value("_entity_poly.pdbx_seq_one_letter_code")
    names = gemmi.read_structure(str(path)).entities[0].full_sequence
    assert names[22:25] == ["ALA", "ASN", "TRP"]
    assert gemmi.cif.as_string(letters) == gemmi.one_letter_code(names)


@pytest.mark.parametrize("deposited", [".pdb"], indirect=True)
def test_a_name_of_four_letters_stands_in_the_sequence_as_its_parent(deposited, tmp_path):
    text = deposited.read_text()
    deposited.write_text(text.replace("LYS A  15", "LYSHA  15"))
    path = tg.mutate(deposited, "Y23K").save(tmp_path / "out.pdb")[0]
    assert "LYSHA  23" in path.read_text()
    assert gemmi.read_structure(str(path)).entities[0].full_sequence[22] == "LYS"


def test_other_lines_of_a_pdb_file_stay(protonated, tmp_path):
    text = b"REMARK   1 caf\xe9\n" + protonated.read_bytes()
    (tmp_path / "in.pdb").write_bytes(text)
    path = tg.reduce_disulfide(tmp_path / "in.pdb", "14", "38").save(tmp_path / "out.pdb")[0]
    gone = set(text.splitlines()) - set(path.read_bytes().splitlines())
    assert {line[12:26] for line in gone if not line.startswith(b"CONECT")} == {
        f" {name:3} CYS A  {number}".encode()
        for name in ("SG", "HB2", "HB3")
        for number in (14, 38)
    }
    lines = path.read_text(errors="replace").splitlines()
    residue_of = {line[6:11]: int(line[22:26]) for line in lines if line[12:16] == " SG "}
    links = {(residue_of[s[6:11]], residue_of[s[11:16]]) for s in lines if s.startswith("CONECT")}
    assert links == {(5, 55), (55, 5), (30, 51), (51, 30)}


@pytest.mark.parametrize("suffix", [".pdb", ".cif"])
@pytest.mark.parametrize(
    ("name", "text", "changes", "bond"),
    [
        ("in.gro", molecules.gro_text, {}, ("A:14", "A:38")),
        ("in.pdb", molecules.pdb_text, {"chain": "", "segment": "PROA"}, ("PROA:14", "PROA:38")),
        ("in.pdb", molecules.pdb_text, {"number": lambda r: r["number"] - 20}, ("A:-6", "A:18")),
        ("in.pdb", molecules.pdb_text, {"icode": "B"}, ("A:14B", "A:38B")),
    ],
)
def test_ids_survive(name, text, changes, bond, suffix, tmp_path):
    source = molecules.written(tmp_path / name, text(molecules.atoms(**changes)))
    path = tg.reduce_disulfide(source, *bond).save(tmp_path / f"out{suffix}")[0]
    assert tg.list_disulfides(path).attrs["free_cysteines"] == list(bond)
    assert tg.read_angles(path).labels == tg.read_angles(source).labels


def test_a_second_location_of_an_edited_residue_goes(tmp_path):
    rows = []
    for row in molecules.atoms():
        doubled = row["name"] == "SG" and row["number"] in (5, 14)
        rows += [row | {"altloc": location} for location in "AB"] if doubled else [row]
    source = molecules.written(tmp_path / "in.pdb", molecules.pdb_text(rows))
    path = tg.reduce_disulfide(source, "14", "38").save(tmp_path / "out.pdb")[0]
    sulfurs = [(atom[0], atom[3]) for atom in atoms_in(path) if atom[2] == "SG"]
    assert [each for each in sulfurs if each[0] in ("A:5", "A:14")] == [
        ("A:14", "\0"), ("A:5", "A"), ("A:5", "B"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "suffix"),
    [
        ("gzipped-mmcif", ".cif"),
        ("mmcif-author-numbering", ".cif"),
        ("mmcif-author-numbering", ".pdb"),
        ("altlocs-and-microheterogeneity", ".pdb"),
        ("antibody-insertion-codes", ".cif"),
        ("selenomethionine-ent", ".pdb"),
    ],
)
def test_deposited_files(case, name, suffix, tmp_path):
    molecule = case(name)
    bond, pair = molecule.disulfides[0], tuple(tg.scan_disulfides(molecule).iloc[0, :2])
    edited = tg.form_disulfide(tg.reduce_disulfide(molecule, *bond), *pair)
    path = edited.save(tmp_path / f"out{suffix}")[0]
    assert bonds_in(path) == {*molecule.disulfides[1:], pair}
    assert atoms_in(path, bond + pair) == atoms_in(molecule.name, bond + pair)
