"""Adds the heavy atoms that a structure lacks."""

import io
import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import openmm
from msgspec.structs import replace
from pdbfixer import PDBFixer
from scipy.spatial import KDTree

from torsiograph.engineering.disulfides.edits import APART
from torsiograph.engineering.disulfides.geometry import ALPHA_REACH, ideal_beta
from torsiograph.engineering.mutations.packing import packed
from torsiograph.engineering.simulation import topologies
from torsiograph.engineering.simulation.solute import Solute, Unit, as_atoms
from torsiograph.engineering.structures.rebuilding import opposite
from torsiograph.errors import InputError
from torsiograph.messages import counted, listed
from torsiograph.model.amino_acids import (
    ALPHA,
    BACKBONE_ATOMS,
    BETA,
    code_by_name,
    side_chain_atoms,
)

# PDBFixer opens files only, and those cannot hold every id. So it is given the solute afterwards.
_ANY_FILE = "ATOM      1  CA  GLY A   1       0.000   0.000   0.000  1.00  0.00           C\n"
_BACKBONE = (*BACKBONE_ATOMS, "O", "OXT")
_C_O = 1.23
# In Å: too near for a water, and how far a built residue may lie from its true place.
_OVERLAP, _LOOP_ERROR = 2.2, 5.0


def completed(solute: Solute, name: str) -> tuple[Solute, list[str]]:
    """Also returns notes on what was added."""
    whole = _with_side_chains(_with_backbone(solute), name)
    require_own_bonds(whole, name)
    return whole, [*_notes(solute, whole), *_on_free_cysteines(solute, whole, name)]


def _with_backbone(solute: Solute) -> Solute:
    """PDBFixer is shown glycines where side chains are missing, as it may invert what it builds."""
    polymer = solute.of_kind("amino acid", "cap")
    shown = [
        replace(unit, name="GLY", atoms={n: at for n, at in unit.atoms.items() if n in _BACKBONE})
        if unit.is_built or _missing(unit)
        else unit
        for unit in polymer.units
    ]
    present = topologies.modeller_of(Solute([u for u in shown if u.atoms], [], []))
    fixer = PDBFixer(pdbfile=io.StringIO(_ANY_FILE), platform=openmm.Platform.getPlatform("CPU"))
    fixer.topology, fixer.positions = present.topology, present.positions
    fixer.missingResidues = {}
    for chain, strand in enumerate(polymer.strands().values()):
        for place, unit in enumerate(strand):
            if unit.is_built:
                before = sum(not each.is_built for each in strand[:place])
                fixer.missingResidues.setdefault((chain, before), []).append("GLY")
    fixer.findMissingAtoms()
    is_ring = [key in solute.rings for key in polymer.strands()]
    fixer.missingTerminals = {
        residue: atoms
        for residue, atoms in fixer.missingTerminals.items()
        if not is_ring[residue.chain.index]
    }
    if not (fixer.missingAtoms or fixer.missingTerminals or fixer.missingResidues):
        return solute
    fixer.addMissingAtoms(seed=1)
    fixed = topologies.filled(shown, fixer.topology, topologies.as_points(fixer.positions))
    units = (
        replace(old, atoms=new.atoms | old.atoms)
        for old, new in zip(polymer.units, fixed, strict=True)
    )
    whole = list(units)
    # PDBFixer may put a carbonyl oxygen where the next nitrogen is.
    for old, own, following in zip(polymer.units, whole, whole[1:], strict=False):
        if "O" in own.atoms.keys() - old.atoms.keys() and own.strand == following.strand:
            around = np.array([own.atoms.get(ALPHA) or own.atoms["CH3"], following.atoms["N"]])
            own.atoms.update(as_atoms("O", opposite(np.array(own.atoms["C"]), around, _C_O)[None]))
    return solute.having([*whole, *solute.of_kind("ion", "water").units])


def _with_side_chains(solute: Solute, name: str) -> Solute:
    """Each on its least clashing rotamer. Until its turn, a missing atom waits at Cβ."""
    if not any(map(_missing, solute.units)):
        return solute
    molecule = solute.having(map(_with_stand_ins, solute.units)).molecule(name)
    for index, group in enumerate(molecule.layout.residue_groups.tolist()):
        if missing := _missing(solute.units[group]):
            code, named = molecule.protein.residues[index].code, molecule.named_atoms(index)
            best = packed(molecule, index, code, fixed={*side_chain_atoms(code)} - {*missing})
            molecule.points[[named[atom] for atom in missing]] = [
                best.side_chain[atom] for atom in missing
            ]
    return replace(solute.following(molecule), disulfides=solute.disulfides)


def _missing(unit: Unit) -> list[str]:
    names = side_chain_atoms(code_by_name(unit.name) or "") if unit.kind == "amino acid" else []
    return [name for name in names if name not in unit.atoms]


def _with_stand_ins(unit: Unit) -> Unit:
    if not (missing := _missing(unit)):
        return unit
    beta = unit.atoms.get(BETA) or ideal_beta(*np.array([unit.atoms[n] for n in BACKBONE_ATOMS]))
    return replace(unit, atoms=unit.atoms | as_atoms(missing, np.tile(beta, (len(missing), 1))))


def require_own_bonds(solute: Solute, name: str) -> None:
    """Analyses and edits find bonds by distance, so the atoms must show the ones intended."""
    molecule = solute.dry.molecule(name)
    ids = molecule.protein.residues.ids.tolist()
    found = {(ids[a], ids[b]) for a, b in molecule.protein.peptide_bonds}
    wanted = set()
    for key, strand in solute.of_kind("amino acid").strands().items():
        own = [unit.id for unit in strand]
        wanted |= set(zip(own, own[1:] + own[:1] * (key in solute.rings), strict=False))
    if stray := (found ^ wanted) | ({*molecule.disulfides} ^ {*solute.disulfides}):
        raise InputError(
            f"{name}: the missing atoms could not be placed without making or breaking a bond "
            f"between {' and '.join(min(stray))}. Model that part first."
        )


def without_trapped_water(solute: Solute) -> Solute:
    """Less the waters that lie where atoms were added or moved."""
    tree, waters = KDTree(solute.dry.points), solute.of_kind("water").units
    gaps = tree.query(np.reshape([water.atoms["O"] for water in waters], (-1, 3)))[0]
    free = (water for water, gap in zip(waters, gaps, strict=True) if gap > _OVERLAP)
    return solute.having([*solute.dry.units, *free])


def _on_free_cysteines(before: Solute, after: Solute, name: str) -> Iterator[str]:
    """Two that are near each other may be meant as a disulfide."""
    bonded = {each for pair in after.disulfides for each in pair}
    free = [unit for unit in after.units if unit.name == "CYS" and unit.id not in bonded]
    guessed = {unit.id for unit in before.units if "SG" not in unit.atoms}
    for a, b in combinations(free, 2):
        alphas, sulfurs = (math.dist(a.atoms[atom], b.atoms[atom]) for atom in (ALPHA, "SG"))
        reach = ALPHA_REACH[1] + _LOOP_ERROR * (a.is_built or b.is_built)
        if guessed & {a.id, b.id} and alphas < reach:
            raise InputError(
                f"{name}: the cysteines {a.id} and {b.id} are near each other, and one has no "
                "sulfur to tell whether they are bonded. Model it first, or complete it with "
                "mutate and, if they are, disulfide form."
            )
        if sulfurs < APART:
            yield (
                f"The sulfurs of {a.id} and {b.id} are {sulfurs:.1f} Å apart, and were left "
                "unbonded. If they are a disulfide, mend it first with disulfide form."
            )


def _notes(before: Solute, after: Solute) -> list[str]:
    added = {
        old.id: new.atoms.keys() - old.atoms.keys()
        for old, new in zip(before.units, after.units, strict=False)
        if not old.is_built
    }
    notes = []
    if loops := [f"{unit.name} {unit.id}" for unit in before.units if unit.is_built]:
        notes.append(f"Built the missing residues {listed(loops, 16)}.")
    if partial := {id: len(atoms - {"OXT"}) for id, atoms in added.items() if atoms - {"OXT"}}:
        atoms = counted(sum(partial.values()), "missing heavy atom")
        notes.append(f"Added {atoms} to {listed(partial, 12)}.")
    if ends := [id for id, atoms in added.items() if "OXT" in atoms]:
        notes.append(f"Added the terminal oxygen of {listed(ends, 8)}.")
    return notes
