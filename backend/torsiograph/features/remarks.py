"""Notes on what was left out of a system, or decided about it."""

from collections import Counter

import numpy as np

from torsiograph.features.atom_groups import AtomGroups
from torsiograph.features.layout import Layout
from torsiograph.messages import Message, counted, listed, option, residue
from torsiograph.model import amino_acids
from torsiograph.model.molecules import CODES, GLYCANS, LIGANDS, NUCLEIC
from torsiograph.model.protein import Protein

_NOUNS = {NUCLEIC: "nucleotide", GLYCANS: "linked sugar", LIGANDS: "ligand"}


def left_out_notes(layout: Layout, offers: list[str]) -> list[str]:
    """`offers` are the choices of `include` that would take in more."""
    if not (counts := Counter(layout.groups.names[layout.others].tolist())):
        return []
    molecules = listed([f"{count:,} {name}" for name, count in counts.most_common()], 10)
    note = f"Left out{' what is not protein' * (not layout.include)}: {molecules}."
    if not offers:
        return [note]
    asked = option("include", ",".join([*layout.include, *offers]))
    return [Message(note, " To analyse more of the complex, add ", asked, ".")]


def include_notes(layout: Layout) -> list[str]:
    """What each choice of `include` gave, among the residues that were selected."""
    residues, notes = layout.protein.residues, list[str]()
    nodes = np.bincount(layout.protein.nodes.residue, minlength=len(residues))
    for choice in filter(CODES.get, layout.include):
        noun, codes = _NOUNS[choice], CODES[choice]
        members = [index for index, each in enumerate(residues) if each.code in codes]
        if not members:
            notes.append(
                f"Found no {noun} to include{' in the selection' * (not layout.is_whole)}."
            )
        elif choice == LIGANDS:
            bonds = (f" with {counted(nodes[index], 'rotatable bond')}" for index in members)
            told = map(Message, map(residue, residues.ids[members]), bonds)
            notes.append(Message("Included ", listed(told, 6), "."))
        else:
            dihedrals = counted(nodes[members].sum(), "dihedral")
            notes.append(f"Included {counted(len(members), noun)} with {dihedrals}.")
    return notes


def layout_notes(layout: Layout, *, with_linkers: bool) -> list[str]:
    """On the layout of a protein alone."""
    protein, groups, members = layout.protein, layout.groups, layout.residue_groups
    ids = dict(zip(members.tolist(), protein.residues.ids.tolist(), strict=True))
    linkers = layout.linkers
    notes: list[str] = []
    if linkers and with_linkers:
        inside = [
            f"{_named(groups, between)} (between {ids[before]} and {ids[after]})"
            for (before, after), between in sorted(linkers.items())
        ]
        notes.append(
            Message(
                "Part of the chain, but no amino acid, so with dihedrals only under ",
                option("include", "ligands"),
                f": {listed(inside, 4)}.",
            )
        )
    if gaps := _gaps(protein, {f"{ids[before]} and {ids[after]}" for before, after in linkers}):
        notes.append(f"No dihedral spans the missing peptide bond between {listed(gaps, 4)}.")
    if short := _short_side_chains(protein):
        notes.append(
            f"Atoms, and so dihedrals, are missing from {counted(len(short), 'side chain')}: "
            f"{listed(short, 5)}."
        )
    if len(members) > 2 and (groups.atom_named("O")[members] < 0).mean() > 0.5:
        notes.append(
            "The backbone has no oxygens, so its secondary structure and hydrogen bonds are "
            "unknown. Save the atom O too (in GROMACS, the group MainChain)."
        )
    spare = np.flatnonzero(groups.of_atom < 0)
    is_particle = groups.atoms.is_particle[spare]
    if count := np.isin(groups.home[spare[is_particle]], members).sum():
        notes.append(
            f"Left out {counted(count, 'particle')} of the protein that are no atoms: Drude "
            "particles, lone pairs or dummy masses."
        )
    if not is_particle.all():
        notes.append("Used the first alternate location of each residue.")
    return notes


def _named(groups: AtomGroups, some: list[int]) -> str:
    numbers = groups.atoms.number[groups.first_atom[some]]
    return ", ".join(f"{name} {n}" for name, n in zip(groups.names[some], numbers, strict=True))


def _gaps(protein: Protein, linked: set[str]) -> list[str]:
    """A file may list bonded residues out of order, so a gap needs a loose end."""
    ids, chains = protein.residues.ids, protein.residues.chains
    leading = {before for before, _ in protein.peptide_bonds}
    following = {after for _, after in protein.peptide_bonds}
    gaps = [
        f"{ids[index]} and {ids[index + 1]}"
        for index in np.flatnonzero(chains[1:] == chains[:-1]).tolist()
        if index not in leading or index + 1 not in following
    ]
    return [gap for gap in gaps if gap not in linked]


def _short_side_chains(protein: Protein) -> list[str]:
    residues, dihedrals = protein.residues, protein.nodes
    chis = np.bincount(dihedrals.residue[~dihedrals.is_backbone], minlength=len(residues))
    return residues.ids[chis < [amino_acids.chi_count(each.code) for each in residues]].tolist()
