"""Writes an edited structure, and beside it what each simulation program needs."""

import shlex
from contextlib import ExitStack
from pathlib import Path

from torsiograph.engineering.structures.converting import as_cif, as_pdb
from torsiograph.engineering.structures.pdb_records import PdbRecords
from torsiograph.engineering.structures.recipes import pdb2gmx, psfgen, tleap
from torsiograph.engineering.structures.recipes.chains import Chains
from torsiograph.engineering.structures.snapshot import RECORDS, Snapshot
from torsiograph.errors import ArgumentError
from torsiograph.io.atomic import replacing
from torsiograph.io.output_files import check_file, refuse_inputs
from torsiograph.messages import as_notes

_BESIDE = (".plain.pdb", ".pdb2gmx.txt", ".psfgen.tcl", ".tleap.pdb", ".tleap.in")


def destinations(path: Path) -> list[Path]:
    """The files that saving writes, the structure first."""
    if path.suffix.lower() not in RECORDS:
        raise ArgumentError(f"Cannot write a structure as {path}. End its name in .pdb or .cif.")
    return [path, *map(path.with_suffix, _BESIDE)]


def check_destination(path: Path, sources: tuple[Path, ...], overwrite: bool) -> None:
    # Every input first, so that overwriting is never advised in vain.
    for each in destinations(path):
        refuse_inputs(each, sources)
    for each in destinations(path):
        check_file(each, overwrite)


def save(molecule: Snapshot, path: Path, overwrite: bool) -> list[Path]:
    check_destination(path, molecule.sources, overwrite)
    contents = file_contents(molecule, path)
    with ExitStack() as drafts:
        for each, data in contents.items():
            drafts.enter_context(replacing(each)).write_bytes(data)
    return list(contents)


def file_contents(molecule: Snapshot, path: Path) -> dict[Path, bytes]:
    paths, chains = destinations(path), Chains(molecule)
    texts = (
        structure_text(molecule, pdb=RECORDS[path.suffix.lower()] is PdbRecords),
        chains.plain_copy(),
        pdb2gmx.answers(chains),
        psfgen.script(chains),
        tleap.copy(chains),
        tleap.script(chains, paths[4].name),
    )
    return {
        each: text.encode(errors="surrogateescape") for each, text in zip(paths, texts, strict=True)
    }


def structure_text(molecule: Snapshot, *, pdb: bool) -> str:
    records = as_pdb(molecule) if pdb else as_cif(molecule)
    return records.text(molecule.atoms, molecule.points, molecule.bonded_sulfurs)


def advice(molecule: Snapshot, path: Path) -> list[str]:
    """Lines on what was written and how to go on."""
    _, plain, answers, patches, _, script = (shlex.quote(str(each)) for each in destinations(path))
    chains = Chains(molecule)
    notes = chains.notes() + pdb2gmx.notes(chains)
    if molecule.records and not isinstance(molecule.records, RECORDS[path.suffix.lower()]):
        notes.append("The new format has the atoms, cell and disulfides, but no other records.")
    return [
        *as_notes(notes),
        f"Saved in {path}. To simulate it:",
        f"  GROMACS  gmx pdb2gmx -f {plain} -ff amber99sb-ildn -water tip3p "
        f"{pdb2gmx.options(chains)} < {answers}",
        f"  psfgen   source {patches} after building the segments of {plain}",
        f"  tleap    source {script} after loading a force field",
    ]
