"""What a network says of nucleotides, sugars and ligands."""

from collections import Counter

import numpy as np

from torsiograph.analyses.network.result import Network
from torsiograph.features.templates import CHI, NUCLEIC_BACKBONE
from torsiograph.messages import Message, counted, joined, listed, residue
from torsiograph.model.edges import DISTANT, EdgeFilter
from torsiograph.model.molecules import in_polymers
from torsiograph.model.nodes import OF_GLYCAN, OF_LIGAND, Nodes
from torsiograph.model.tables import Table, row_count, take_rows

_NAMED, _PARTNERS_NAMED, _COUNTED = 3, 8, 100
_NO_EDGE = "No edge between {} and a chain passes the test."


def off_backbone_kinds(nodes: Nodes) -> str | None:
    """As a filter takes them: every edge of a ligand, a sugar or a base."""
    names = {kind.part for kind in nodes.kinds} | set(nodes.symbols)
    return ",".join(f"{x}-all" for x in (OF_LIGAND, OF_GLYCAN, CHI.name) if x in names) or None


def complex_findings(network: Network) -> list[str]:
    nodes, residues = network.protein.nodes, network.protein.residues
    in_chain, sentences = in_polymers(residues), []
    if own := [kind.name for kind in (*NUCLEIC_BACKBONE, CHI) if kind in nodes.kinds]:
        sentences += _of_nucleotides(network, ",".join(f"{name}-all" for name in own))
    for part, noun in (OF_LIGAND, "a ligand"), (OF_GLYCAN, "a glycan"):
        if part in nodes.parts:
            edges = network.selected_edges(EdgeFilter(kinds=f"{part}-all", separation=1))
            first, second = residues.ends(edges)
            if row_count(edges := take_rows(edges, in_chain[first] | in_chain[second])):
                sentences.append(_strongest(network, edges, f"between {noun} and a chain"))
            elif in_chain.any():
                sentences.append(_NO_EDGE.format(noun))
    return sentences


def partners_of_ligands(network: Network, subject: str) -> list[str]:
    """Of a network of whole residues, in which a sugar counts as a ligand."""
    residues = network.protein.residues
    in_chain = in_polymers(residues)
    if in_chain.all() or not in_chain.any():
        return []
    edges = network.selected_edges(EdgeFilter(separation=1))
    first, second = residues.ends(edges)
    edges = take_rows(edges, in_chain[first] != in_chain[second])
    if not row_count(edges):
        return [_NO_EDGE.format("a ligand")]
    columns = (edges[name] for name in ("residue_a", "residue_b", "weight"))
    named = (
        Message(residue(a), "-", residue(b), f" ({weight:.2g})")
        for a, b, weight in zip(*columns, strict=True)
    )
    opening = f"Strongest {subject} between a chain and a ligand: "
    return [Message(opening, listed(named, _PARTNERS_NAMED), ".")]


def _of_nucleotides(network: Network, kinds: str) -> list[str]:
    edges = network.selected_edges(EdgeFilter(_COUNTED, kinds=kinds))
    if not row_count(edges):
        return []
    nodes = network.protein.nodes
    ends = np.sort([nodes.kind_indices(edges[end]) for end in ("kind_a", "kind_b")], axis=0)
    pairs = Counter(f"{nodes.kinds[a].symbol}–{nodes.kinds[b].symbol}" for a, b in ends.T)
    leading = ", ".join(f"{pair} ({count})" for pair, count in pairs.most_common(4))
    sentences: list[str] = [
        f"Of the nucleotides' strongest {counted(row_count(edges), 'edge')}, by kind: {leading}."
    ]
    if row_count(far := network.selected_edges(EdgeFilter(kinds=kinds, separation=DISTANT))):
        sentences.append(_strongest(network, far, "of nucleotides beyond neighbours"))
    return sentences


def _strongest(network: Network, edges: Table, which: str) -> Message:
    symbols = network.protein.nodes.symbols
    columns = (
        edges[name][:_NAMED] for name in ("residue_a", "kind_a", "residue_b", "kind_b", "weight")
    )
    named = (
        Message(residue(a), f" {symbols[x]} with ", residue(b), f" {symbols[y]} ({weight:.3g})")
        for a, x, b, y, weight in zip(*columns, strict=True)
    )
    return Message(f"Strongest edges {which}: ", joined(named), ".")
