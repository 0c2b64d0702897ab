"""The kinds of dihedral, and those of an amino acid, after the IUPAC-IUB conventions of 1970."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from torsiograph.model import amino_acids
from torsiograph.model.atoms import with_primes
from torsiograph.model.nodes import BACKBONE, OF_GLYCAN, OF_LIGAND, SIDE_CHAIN, NodeKind, Nodes
from torsiograph.model.protein import Protein
from torsiograph.numerics.arrays import Indices, Mask

PHI, PSI = NodeKind("phi", "φ", BACKBONE, True), NodeKind("psi", "ψ", BACKBONE, True)
# Of a mutated residue, χ1 alone still turns about the same bond.
CHIS = tuple(NodeKind(f"chi{n}", f"χ{n}", SIDE_CHAIN, n == 1) for n in range(1, 6))
PROTEIN_KINDS = (PHI, PSI, *CHIS)
_ANCHORS = {BACKBONE: amino_acids.ALPHA, SIDE_CHAIN: amino_acids.BETA}

OMEGA = NodeKind("omega", "ω", BACKBONE, True)
NUCLEIC_BACKBONE = tuple(
    NodeKind(name, symbol, BACKBONE, True)
    for name, symbol in zip(
        ("alpha", "beta", "gamma", "delta", "epsilon", "zeta"), "αβγδεζ", strict=True
    )
)
CHI = NodeKind("chi", "χ", SIDE_CHAIN, True)
# The last two are for linkages to the tail of a sialic acid.
GLYCOSIDIC = tuple(
    NodeKind(f"glyco_{name}", symbol, OF_GLYCAN, True)
    for name, symbol in {
        "phi": "Φ",
        "psi": "Ψ",
        "omega": "Ω",
        "omega2": "Ω2",
        "omega3": "Ω3",
    }.items()
)
NAMED_KINDS = (*PROTEIN_KINDS, OMEGA, *NUCLEIC_BACKBONE, CHI, *GLYCOSIDIC)


class Dihedral(NamedTuple):
    """The group that owns it, its four atoms, and the one on which its edges end."""

    group: int
    kind: NodeKind
    atoms: list[int]
    anchor: int
    is_symmetric: bool = False


def ligand_kind(number: int) -> NodeKind:
    return NodeKind(f"tau{number}", f"τ{number}", OF_LIGAND, False)


def kinds_with(more: Sequence[NodeKind]) -> tuple[NodeKind, ...]:
    """The protein's kinds, and then any others in their usual order."""
    numbered = sum(kind.part == OF_LIGAND for kind in set(more))
    known = (*NAMED_KINDS, *map(ligand_kind, range(1, numbered + 1)))
    wanted = {*PROTEIN_KINDS, *more}
    return tuple(kind for kind in known if kind in wanted)


def with_dihedrals(
    nodes: Nodes,
    quadruples: Indices,
    more: Sequence[Dihedral],
    index_of: Mapping[int, int],
    names: NDArray[np.str_],
) -> tuple[Nodes, Indices]:
    """A protein's nodes and their atoms with `more`, residue by residue. `names` are the atoms'."""
    kinds = kinds_with([each.kind for each in more])
    quadruples = np.array([*quadruples, *(each.atoms for each in more)], np.intp).reshape(-1, 4)
    joined = Nodes(
        kinds,
        np.array([*nodes.residue, *(index_of[each.group] for each in more)], np.intp),
        np.array([*nodes.kind, *(kinds.index(each.kind) for each in more)], np.intp),
        np.array([*nodes.period, *(180 if each.is_symmetric else 360 for each in more)], np.int64),
        np.array([*nodes.anchor, *(names[each.anchor] for each in more)], str),
        np.array([with_primes("-".join(four)) for four in names[quadruples].tolist()], str),
    )
    order = np.argsort(joined.residue, kind="stable")
    return joined.take(order), quadruples[order]


def protein_dihedrals(rows: Sequence[tuple[int, NodeKind, bool]]) -> Nodes:
    """From each dihedral's residue, its kind, and whether its group is symmetric."""
    kinds = kinds_with([kind for _, kind, _ in rows])
    return Nodes(
        kinds,
        np.array([owner for owner, _, _ in rows], np.intp),
        np.array([kinds.index(kind) for _, kind, _ in rows], np.intp),
        np.array([180 if symmetric else 360 for _, _, symmetric in rows], np.int64),
        np.array([_ANCHORS.get(kind.part, "") for _, kind, _ in rows], str),
    )


def quadruples_of(
    atoms: Mapping[str, int],
    code: str,
    carbon_of: Mapping[int, int],
    nitrogen_of: Mapping[int, int],
) -> Iterator[tuple[NodeKind, list]]:
    """The dihedrals for which a residue has all four atoms. The maps cross its peptide bonds."""
    own = [atoms.get(name) for name in amino_acids.BACKBONE_ATOMS]
    backbone = [carbon_of.get(atoms.get("N", -1)), *own, nitrogen_of.get(atoms.get("C", -1))]
    for kinds, path in ((PHI, PSI), backbone), (CHIS, amino_acids.chi_path(code, atoms)):
        for start, kind in enumerate(kinds[: max(0, len(path) - 3)]):
            if None not in (quadruple := path[start : start + 4]):
                yield kind, quadruple


def has_rotamers(protein: Protein) -> Mask:
    """Which dihedrals have the three staggered wells g+, t and g−."""
    staggered = [CHIS[: amino_acids.STAGGERED_CHIS.get(each.code, 1)] for each in protein.residues]
    nodes = protein.nodes
    pairs = zip(nodes.residue.tolist(), nodes.kind.tolist(), strict=True)
    return np.array([nodes.kinds[kind] in staggered[owner] for owner, kind in pairs])
