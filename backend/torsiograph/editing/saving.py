"""Writes an edited structure, and beside it what each simulation program needs."""

import re
import shlex
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from torsiograph.editing.converting import Parts, as_cif, as_pdb, atom_lines
from torsiograph.editing.geometry import distance
from torsiograph.editing.molecule import RECORDS, Molecule
from torsiograph.editing.pdb_records import PdbRecords
from torsiograph.editing.revision import Extras
from torsiograph.errors import ArgumentError, StorageError
from torsiograph.storage.atomic import replacing

_COMPANIONS = (".psfgen.tcl", ".tleap.in", ".tleap.pdb", ".pdb2gmx.txt")
# pdb2gmx asks about sulfurs within a tenth of 2 Å, and about no others.
_PDB2GMX_REACH = 1.8, 2.2
_AMBER_ATOMS = {"OC1": "O", "OT1": "O", "OC2": "OXT", "OT2": "OXT"}
_AMBER_RESIDUES = {"HSD": "HID", "HSE": "HIE", "HSP": "HIP"}


def check_destination(path: Path, sources: tuple[Path, ...], overwrite: bool) -> list[Path]:
    """The files that saving would write, the structure first."""
    if path.suffix.lower() not in RECORDS:
        raise ArgumentError(f"Cannot write a structure as {path}. End its name in .pdb or .cif.")
    paths = [path, *(path.with_suffix(suffix) for suffix in _COMPANIONS)]
    for each in filter(Path.exists, paths):
        if any(source.exists() and each.samefile(source) for source in sources):
            raise StorageError(f"{each} is the input, which is never changed. Choose another name.")
        if each.is_dir():
            raise StorageError(f"{each} is a folder. Choose another name.")
        if not overwrite:
            raise StorageError(
                f"{each} already exists. Choose another name, or replace it with --overwrite."
            )
    return paths


def save(molecule: Molecule, path: Path, overwrite: bool) -> list[Path]:
    paths = check_destination(path, molecule.sources, overwrite)
    texts = file_texts(molecule, path)
    with ExitStack() as drafts:
        for each in paths:
            draft = drafts.enter_context(replacing(each))
            draft.write_text(texts[each.name], "utf-8", "surrogateescape", "\n")
    return paths


def file_texts(molecule: Molecule, path: Path) -> dict[str, str]:
    """The name and text of the structure and of each file beside it."""
    names = [each.name for each in (path, *map(path.with_suffix, _COMPANIONS))]
    structure = structure_text(molecule, pdb=RECORDS[path.suffix.lower()] is PdbRecords)
    answers = "y\n" * int(_asked_by_pdb2gmx(molecule).sum())
    texts = structure, _psfgen(molecule), *_tleap(molecule, names[3]), answers
    return dict(zip(names, texts, strict=True))


def structure_text(molecule: Molecule, *, pdb: bool) -> str:
    records = as_pdb(molecule) if pdb else as_cif(molecule)
    return records.text(molecule.atoms, molecule.points, molecule.bonded_sulfurs)


def advice(molecule: Molecule, path: Path) -> list[str]:
    """Lines on what was written and how to go on."""
    psfgen, tleap, _, answers = (shlex.quote(str(path.with_suffix(s))) for s in _COMPANIONS)
    chains = molecule.protein.residues.chains
    merge = " -merge all" * any(chains[a] != chains[b] for a, b in molecule.protein.disulfides)
    kind = RECORDS[path.suffix.lower()]
    lines = [
        f"Note: pdb2gmx bonds only sulfurs 1.8 to 2.2 Å apart, so it will miss {a}–{b}."
        for (a, b), asked in zip(molecule.disulfides, _asked_by_pdb2gmx(molecule), strict=True)
        if not asked
    ]
    if molecule.records and not isinstance(molecule.records, kind):
        lines.append(
            "Note: The new format has the atoms, cell and disulfides, but no other records."
        )
    gromacs = "write a .pdb file, since pdb2gmx reads no mmCIF"
    if kind is PdbRecords:
        gromacs = (
            f"gmx pdb2gmx -f {shlex.quote(str(path))} -ff amber99sb-ildn -water tip3p -ignh "
            f"-ss{merge} < {answers}"
        )
    return [
        *lines,
        f"Saved in {path}",
        f"  GROMACS: {gromacs}",
        f"  psfgen:  source {psfgen} after building the segments",
        f"  tleap:   source {tleap} after loading a force field",
    ]


def _asked_by_pdb2gmx(molecule: Molecule) -> np.ndarray:
    lengths = distance(*molecule.points[molecule.bonded_sulfurs.T])
    return (_PDB2GMX_REACH[0] < lengths) & (lengths < _PDB2GMX_REACH[1])


def _psfgen(molecule: Molecule) -> str:
    def target(sulfur: int) -> str:
        residue = molecule.protein.residues[molecule.residue_of_atom[sulfur]]
        segment = molecule.atoms.segment[sulfur] or residue.chain
        word = f"{segment}:{residue.number}{molecule.atoms.icode[sulfur]}"
        return re.sub(r"[^\w:-]", r"\\\g<0>", word)

    lines = [
        "# For psfgen: source this after the segments are built, and before coordpdb.",
        "# A segment is named by the file's segment id, or else by its chain.",
        "pdbalias atom CYS HG HG1",
        *(f"patch DISU {target(a)} {target(b)}" for a, b in molecule.bonded_sulfurs.tolist()),
        "regenerate angles dihedrals",
    ]
    return "\n".join(lines) + "\n"


def _tleap(molecule: Molecule, copy_name: str) -> tuple[str, str]:
    """A script, and the copy of the structure that it loads.

    tleap numbers residues by their order, needs bonded cysteines named CYX, and fails on a bond
    that a CONECT record has made already.
    """
    parts, protein = Parts(molecule), molecule.protein
    atoms, group = parts.atoms, parts.group
    bonded = group[molecule.bonded_sulfurs]
    names = np.array([_AMBER_RESIDUES.get(name, name) for name in atoms.residue_name.tolist()])
    is_cysteine = np.isin(group, molecule.layout.residue_groups[_plain_cysteines(molecule)])
    names = np.where(np.isin(group, bonded), "CYX", np.where(is_cysteine, "CYS", names))
    renamed = np.array([_AMBER_ATOMS.get(name, name) for name in atoms.name.tolist()])
    renamed = np.where((names == "ILE") & (renamed == "CD"), "CD1", renamed)
    blank = np.zeros(len(atoms), "U1")
    copy = replace(
        atoms,
        name=np.where(parts.polymer, renamed, atoms.name),
        residue_name=names,
        number=(group + 1) % 10_000,
        icode=blank,
        altloc=blank,
    )
    kept = np.flatnonzero(
        (molecule.layout.groups.of_atom >= 0) & ~(parts.polymer & atoms.is_hydrogen)
    )
    kept = kept[np.argsort(group[kept], kind="stable")]
    lines = atom_lines(copy.take(kept), molecule.points[kept], Extras.plain(len(kept)), kept >= 0)
    owner, group = parts.owner[kept].tolist(), group[kept].tolist()
    peptide_bonds = set(protein.peptide_bonds)
    for row in range(len(kept) - 1):
        step = owner[row], owner[row + 1]
        joined = step in peptide_bonds or step[0] == step[1] >= 0
        if group[row] != group[row + 1] and not joined:
            lines[row] += "\nTER"
    script = [
        "# For tleap: source this after the force field, in the folder that holds it.",
        "# The copy has residues numbered from 1, CYX in disulfides, and no protein hydrogens.",
        f'mol = loadpdb "{copy_name}"',
        *(f"bond mol.{a}.SG mol.{b}.SG" for a, b in (bonded + 1).tolist()),
    ]
    return "\n".join(script) + "\n", "\n".join([*lines, "TER", "END", ""])


def _plain_cysteines(molecule: Molecule) -> np.ndarray:
    """Those that some force field names CYSH or CYS2; a thiolate keeps its name."""
    return np.flatnonzero(np.strings.startswith(molecule.protein.residues.names, "CYS"))
