"""The nodes of a network: what each column of a series measures, and where."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from torsiograph.errors import ArgumentError
from torsiograph.numerics.arrays import Indices, Mask

# A nucleotide's χ counts as its side chain.
BACKBONE, SIDE_CHAIN, OF_LIGAND, OF_GLYCAN = "backbone", "sidechain", "ligand", "glycan"


# The part of a node that stands for its whole residue.
WHOLE = "residue"


class NodeKind(NamedTuple):
    """Such as φ or χ1. One that `survives_mutation` is the same quantity in every amino acid."""

    name: str
    symbol: str
    part: str
    survives_mutation: bool


@dataclass(frozen=True, eq=False)
class Nodes:
    """A table with a row for each node.

    Attributes
    ----------
    kinds : tuple of NodeKind
        The kinds that such nodes can have, in the order in which tables and figures show them.
    residue : (n,) int array
        The index of the residue that owns the node.
    kind : (n,) int array
        An index in `kinds`.
    period : (n,) int array
        In degrees: 360, or 180 where a flip only swaps two like atoms.
    anchor : (n,) str array
        The name of the atom on which the node's edges end.
    atoms : (n,) str array or None
        The names of its four atoms, such as ``N-CA-CB-CG``, if more than φ, ψ and χ were read.

    Examples
    --------
    >>> nodes = tg.load("oxidized").protein.nodes
    >>> len(nodes), nodes.counts()["phi"]
    (225, 57)
    """

    kinds: tuple[NodeKind, ...]
    residue: Indices
    kind: Indices
    period: NDArray[np.int64]
    anchor: NDArray[np.str_]
    atoms: NDArray[np.str_] | None = None

    def __len__(self) -> int:
        return len(self.residue)

    @property
    def symbols(self) -> dict[str, str]:
        """For the name of each kind, its symbol."""
        return {kind.name: kind.symbol for kind in self.kinds}

    @property
    def kind_names(self) -> NDArray[np.str_]:
        """The name of each node's kind, such as ``chi1``."""
        return np.array(list(self.symbols))[self.kind]

    @property
    def is_backbone(self) -> Mask:
        """Which nodes belong to the backbone."""
        return self.parts == BACKBONE

    @property
    def parts(self) -> NDArray[np.str_]:
        """For each node: ``backbone``, ``sidechain``, ``ligand`` or ``glycan``."""
        return np.array([kind.part for kind in self.kinds])[self.kind]

    @property
    def symmetric(self) -> Mask:
        """Which nodes have a period of 180°."""
        return self.period == 180

    @property
    def are_residues(self) -> bool:
        """Whether each is a whole residue, and no dihedral."""
        return self.kinds[0].part == WHOLE

    def of_kind(self, name: str) -> Indices:
        """The nodes of one kind.

        Parameters
        ----------
        name : str
            Such as ``chi1``.

        Returns
        -------
        int array
            Their indices.
        """
        return np.flatnonzero(self.kind_names == name)

    def counts(self) -> dict[str, int]:
        """For the name of each kind, how many nodes have it."""
        return {name: len(self.of_kind(name)) for name in self.symbols}

    def kind_indices(self, names: NDArray[np.str_]) -> Indices:
        """The places of some names in `kinds`.

        Parameters
        ----------
        names : (n,) str array

        Returns
        -------
        (n,) int array
            With -1 for a name that is no kind.
        """
        return np.select([names == name for name in self.symbols], range(len(self.kinds)), -1)

    def kind_pairs(self, text: str | None) -> Mask:
        """The pairs of kinds that some text means.

        Parameters
        ----------
        text : str or None
            Such as ``chi1-chi1``, ``backbone`` or ``psi-psi,phi-chi1``. None means all.

        Returns
        -------
        (kinds, kinds) bool array
        """
        names, parts = np.array(list(self.symbols)), np.array([kind.part for kind in self.kinds])
        sets = {part: parts == part for part in parts.tolist()} | {"all": names == names}
        sets |= {name: names == name for name in self.symbols}
        wanted = np.zeros((len(names),) * 2, bool)
        for term in re.split(r"[,+\s]+", (text or "all").strip().lower()):
            sides = term.split("-")
            if len(sides) > 2 or not all(side in sets for side in sides):
                raise ArgumentError(
                    f"{term!r} is not a kind of edge. Give one or two of {', '.join(sets)}, "
                    "such as chi1-chi1 or backbone."
                )
            wanted |= np.outer(sets[sides[0]], sets[sides[-1]])
        return wanted | wanted.T

    def pair_count(self, wanted: Mask) -> int:
        """How many pairs of nodes are of some kinds.

        Parameters
        ----------
        wanted : (kinds, kinds) bool array
            From `kind_pairs`.

        Returns
        -------
        int
        """
        counts = np.bincount(self.kind, minlength=len(self.kinds))
        return int(counts @ wanted @ counts - counts @ wanted.diagonal()) // 2

    def take(self, indices: Indices) -> "Nodes":
        """Some of the nodes, in the order given.

        Parameters
        ----------
        indices : int array

        Returns
        -------
        Nodes
        """
        columns: tuple[NDArray, ...] = self.residue, self.kind, self.period, self.anchor
        atoms = None if self.atoms is None else self.atoms[indices]
        residue, kind, period, anchor = (column[indices] for column in columns)
        return Nodes(self.kinds, residue, kind, period, anchor, atoms)
