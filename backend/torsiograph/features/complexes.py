"""Lays out a protein with those of its nucleic acids, glycans and ligands that are wanted."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from torsiograph.errors import InputError, require_choice
from torsiograph.features import nucleotides
from torsiograph.features.bond_graph import Geometry
from torsiograph.features.glycans import anomeric_carbon, glycosidic_torsions
from torsiograph.features.inventory import Inventory, links_among
from torsiograph.features.layout import Layout, lay_out_any_protein
from torsiograph.features.ligands import rotatable_bonds
from torsiograph.features.naming import name_others
from torsiograph.features.remarks import layout_notes, left_out_notes
from torsiograph.features.templates import OMEGA, Dihedral, with_dihedrals
from torsiograph.io.sources import Chunk, Topology
from torsiograph.messages import Message, option
from torsiograph.model.amino_acids import ALPHA
from torsiograph.model.molecules import GLYCANS, LIGAND, LIGANDS, NUCLEIC, SUGAR
from torsiograph.model.residues import Residue, Residues
from torsiograph.model.words import Words, words

CHOICES = (NUCLEIC, LIGANDS, GLYCANS, OMEGA.name)


def included(given: Words) -> tuple[str, ...]:
    """What the option `include` names, in one order."""
    named = [word.lower() for word in words(given)]
    for word in named:
        require_choice("include", word, CHOICES)
    return tuple(choice for choice in CHOICES if choice in named)


def lay_out_complex(topology: Topology, preview: Chunk, include: tuple[str, ...] = ()) -> Layout:
    """`preview` is a few frames of every atom. The amino acids come first, and keep their ids."""
    layout, preview = lay_out_any_protein(topology, preview)
    linkers = [group for between in layout.linkers.values() for group in between]
    geometry = Geometry(topology, layout.groups, preview)
    stock = Inventory(geometry, np.append(layout.others, np.array(linkers, np.intp)))
    on_protein = layout_notes(layout, with_linkers=LIGANDS not in include)
    if not len(layout.residue_groups) and stock.strands.atoms:
        include = included([*include, NUCLEIC])
    if include:
        layout = replace(_with_included(layout, stock, include), include=include)
    offers = _offers(stock, layout, include)
    if not len(layout.quadruples):
        raise _nothing_to_measure(layout, offers)
    notes = *layout.notes, *left_out_notes(layout, offers), *on_protein
    return replace(layout, notes=notes)


def _with_included(layout: Layout, stock: Inventory, include: tuple[str, ...]) -> Layout:
    sorts = {NUCLEIC: list(stock.strands.atoms), GLYCANS: [], LIGANDS: []}
    if GLYCANS in include or LIGANDS in include:
        sorts |= {GLYCANS: list(stock.rings), LIGANDS: stock.ligands}
    # All are named, so that an id does not depend on what else was asked for.
    named, notes = _named(layout, stock, sorts)
    added = [group for sort, groups in sorts.items() if sort in include for group in groups]
    for group in set(added) - stock.strands.atoms.keys():
        stock.require_whole(group)
    members = [*layout.residue_groups.tolist(), *added]
    index_of = {group: index for index, group in enumerate(members)}
    residues = Residues([*layout.protein.residues, *map(named.__getitem__, added)])
    nodes, quadruples = with_dihedrals(
        layout.protein.nodes,
        layout.quadruples,
        list(_dihedrals(layout, stock, include)),
        index_of,
        layout.topology.atoms.name,
    )
    joined = [*stock.strands.links, *(stock.links if sorts[GLYCANS] or sorts[LIGANDS] else ())]
    # A chromophore that is a residue takes the place of the link across it.
    links = *(() if LIGANDS in include else layout.protein.links), *links_among(joined, members)
    protein = replace(layout.protein, residues=residues, nodes=nodes, links=links)
    caps = layout.caps | (stock.substituents if GLYCANS in include else {})
    caps = {cap: held for cap, held in caps.items() if cap not in index_of}
    return replace(
        layout,
        protein=protein,
        residue_groups=np.array(members, np.intp),
        quadruples=quadruples,
        caps=caps,
        others=layout.others[~np.isin(layout.others, [*added, *caps])],
        notes=(*layout.notes, *notes),
    )


def _named(
    layout: Layout, stock: Inventory, sorts: dict[str, list[int]]
) -> tuple[dict[int, Residue], list[str]]:
    strands, atoms = stock.strands, layout.topology.atoms
    rows = [(strands.code(g), strands.atoms[g][nucleotides.ANCHOR]) for g in sorts[NUCLEIC]]
    rows += [(SUGAR, anomeric_carbon(stock.skeleton, stock.rings[g])) for g in sorts[GLYCANS]]
    rows += [(LIGAND, stock.skeleton.centre(group)) for group in sorts[LIGANDS]]
    if not rows:
        return {}, []
    groups = [group for some in sorts.values() for group in some]
    joined = [*strands.links, *(stock.links if len(groups) > len(strands.atoms) else ())]
    # What lies within a chain is part of it, and the neighbour of the amino acid before it.
    hosts = {
        group: layout.protein.residues[np.searchsorted(layout.residue_groups, before)]
        for (before, _), between in layout.linkers.items()
        for group in set(between).intersection(groups)
    }
    codes, anchors = zip(*rows, strict=True)
    own = atoms.take(np.array(anchors))
    chains = [hosts[g].chain if g in hosts else own.chain[row] for row, g in enumerate(groups)]
    own = replace(own, chain=np.array(chains, str))
    residues, notes = name_others(own, codes, links_among(joined, groups), layout.protein.residues)
    named = dict(zip(groups, residues, strict=True))
    return named | {g: replace(named[g], position=hosts[g].position + 1) for g in hosts}, notes


def _dihedrals(layout: Layout, stock: Inventory, include: tuple[str, ...]) -> Iterator[Dihedral]:
    if OMEGA.name in include:
        yield from _omegas(layout)
    if NUCLEIC in include:
        yield from stock.strands.dihedrals()
    linkages = set()
    if GLYCANS in include and stock.rings:
        for torsion in glycosidic_torsions(stock.skeleton, stock.rings):
            linkages.add(frozenset(torsion.atoms[1:3]))
            yield torsion
    if LIGANDS in include and stock.ligands:
        yield from rotatable_bonds(stock.skeleton, stock.ligands, linkages)


def _omegas(layout: Layout) -> Iterator[Dihedral]:
    """Each is about the bond that follows its residue, as IUPAC has it."""
    groups = layout.groups
    nitrogen, alpha, carbon = (groups.atom_named(name).tolist() for name in ("N", ALPHA, "C"))
    for bond in layout.protein.peptide_bonds:
        a, b = layout.residue_groups[list(bond)].tolist()
        if min(atoms := [alpha[a], carbon[a], nitrogen[b], alpha[b]]) >= 0:
            yield Dihedral(a, OMEGA, atoms, alpha[a])


def _offers(stock: Inventory, layout: Layout, include: tuple[str, ...]) -> list[str]:
    """The choices that would take in more."""
    left = set(layout.others.tolist()) if stock.ligand_like or stock.sugar_like else set()
    sugars = left.intersection(stock.sugar_like)
    ligands = left.intersection(stock.ligand_like)
    found = {
        NUCLEIC: stock.strands.atoms,
        LIGANDS: ligands if GLYCANS in include else ligands - sugars,
        GLYCANS: sugars,
    }
    return [choice for choice, groups in found.items() if groups and choice not in include]


def _nothing_to_measure(layout: Layout, offers: list[str]) -> InputError:
    cure = Message("Give a system that has one.")
    if offers:
        cure = Message(
            "To analyse what it does hold, add ", option("include", ",".join(offers)), "."
        )
    if len(layout.residue_groups):
        return InputError(
            f"{layout.topology.name} holds no protein, and nothing else in it has a dihedral. ",
            cure,
        )
    return InputError(
        f"{layout.topology.name} holds no protein: there is no chain of amino acids with the atoms "
        "N, CA and C, nor one of nucleotides. ",
        cure,
    )
