"""Residues that a structure lacks: a short loop is built, and a long one refused."""

import re
from collections.abc import Iterator

import gemmi
from msgspec.structs import replace

from torsiograph.engineering.simulation.solute import Solute, Unit
from torsiograph.engineering.structures.cif_records import CifRecords
from torsiograph.engineering.structures.molecule import Molecule
from torsiograph.engineering.structures.pdb_records import PdbRecords
from torsiograph.messages import counted, listed
from torsiograph.model.amino_acids import THREE_LETTERS, code_by_name

# With more, a loop's shape would be a guess that a simulation has no time to correct.
LONGEST_BUILT = 4
_FLANK = 8


def bridged(molecule: Molecule, pieces: list[list[Unit]], obstacles: list[str]) -> list[list[Unit]]:
    """The strands, with a residue with no atoms for each that is to be built."""
    sequences, strands = _sequences(molecule), [pieces[0]]
    long, unknown = [], []
    for piece in pieces[1:]:
        last, first = strands[-1][-1], piece[0]
        if last.chain != first.chain or "OXT" in last.atoms or last.kind == "cap":
            strands.append(piece)
            continue
        missing = _between(strands[-1], piece, sequences.get(last.chain, ""))
        room, place = first.number - last.number - 1, f"{last.id} and {first.id}"
        if (count := len(missing) or room) > LONGEST_BUILT:
            long.append(f"{count} between {place}")
        elif not 0 < len(missing) <= room or "X" in missing:
            unknown.append(place)
        loop = [
            Unit("amino acid", last.chain, number, "", name, {}, last.strand, is_built=True)
            for number, code in enumerate(missing, last.number + 1)
            if (name := THREE_LETTERS.get(code))
        ]
        strands[-1] += [*loop, *(replace(unit, strand=last.strand) for unit in piece)]
    if long:
        obstacles.append(
            f"Loops are missing, of more than the {LONGEST_BUILT} residues that can be built "
            f"here: {listed(long, 4)}. Model them first, with MODELLER or AlphaFold for example."
        )
    if unknown:
        obstacles.append(
            f"The chain is broken between {listed(unknown, 4)}, and the structure does not say "
            "what is missing. Give a file with its sequence (SEQRES or mmCIF), model the gap, or "
            "give the pieces their own chain ids if they are separate molecules."
        )
    return strands


def on_ends(molecule: Molecule, solute: Solute) -> Iterator[str]:
    residues, absent = solute.of_kind("amino acid").units, []
    for chain, sequence in _sequences(molecule).items():
        if own := [each for each in residues if each.chain == chain]:
            seen = "".join(code_by_name(each.name) or "X" for each in own)
            if (before := sequence.find(seen[:_FLANK])) > 0:
                absent.append(f"{counted(before, 'residue')} before {own[0].id}")
            if (after := sequence[::-1].find(seen[::-1][:_FLANK])) > 0:
                absent.append(f"{counted(after, 'residue')} after {own[-1].id}")
    if absent:
        yield (
            f"The sequence has {listed(absent, 8)}, which the structure lacks. They are not "
            "built, so the chains end where the atoms do."
        )


def _between(before: list[Unit], after: list[Unit], sequence: str) -> str:
    """The letters that the sequence has between two pieces."""
    left, right = (
        "".join(code_by_name(unit.name) or "." for unit in flank if unit.kind == "amino acid")
        for flank in (before[-_FLANK:], after[:_FLANK])
    )
    room = max(1, after[0].number - before[-1].number - 1)
    for middle in f".{{{room}}}", ".+?":
        if found := re.search(f"{left}({middle}){right}", sequence):
            return found[1]
    return ""


def _sequences(molecule: Molecule) -> dict[str, str]:
    """Each chain's whole sequence, where the file has it."""
    names: dict[str, list[str]] = {}
    if isinstance(records := molecule.records, PdbRecords):
        for line in (line for line in records.head if line.startswith("SEQRES")):
            names.setdefault(line[10:12].strip(), []).extend(line[19:70].split())
    elif isinstance(records, CifRecords):
        scheme = records.categories.get("_pdbx_poly_seq_scheme.", {})
        columns = (scheme.get(tag, []) for tag in ("pdb_strand_id", "seq_id", "mon_id"))
        # Two amino acids may share a place.
        places = {(chain, place): name for chain, place, name in zip(*columns, strict=False)}
        for (chain, _), name in places.items():
            names.setdefault(gemmi.cif.as_string(chain), []).append(name)
    return {chain: "".join(code_by_name(x) or "X" for x in own) for chain, own in names.items()}
