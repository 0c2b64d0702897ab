"""Bonds that a side chain makes beyond its amino acid, in the first frame."""

import numpy as np
from scipy.spatial import KDTree

from torsiograph.features.bonding import LONGEST_DISULFIDE
from torsiograph.model.amino_acids import BETA, MAIN_CHAIN, code_by_name
from torsiograph.model.protein import Protein

# In Å. Bonds to sulfur are the long ones.
_COVALENT, _TO_METAL, _SULFUR_TO_METAL = 1.9, 2.4, 2.8
# Those that hold their ligands. Sodium, magnesium and calcium come and go.
METALS = ("ZN", "FE", "CU", "CO", "NI", "MN", "CD", "HG", "MO", "PT", "AU", "AG")
_MOST_NEIGHBOURS = 8


def side_chain_links(protein: Protein) -> dict[int, int]:
    """For each residue that has such a bond, the atom of the structure at its other end.

    That atom may be the residue's own, where a lipid or label goes under a name such as CYSP.
    """
    structure = protein.require_structure()
    names, elements = structure.atoms.name, structure.atoms.elements
    residue, points = structure.residue, structure.coordinates
    heavy = np.flatnonzero(~structure.atoms.is_hydrogen & ~structure.atoms.is_particle)
    own = heavy[(residue[heavy] >= 0) & ~np.isin(names[heavy], MAIN_CHAIN)]
    tree = KDTree(points[heavy])
    gaps, found = tree.query(points[own], _MOST_NEIGHBOURS, distance_upper_bound=_SULFUR_TO_METAL)
    these, others = own[:, None], heavy[found % len(heavy)]
    is_thiol, to_metal = names[these] == "SG", np.isin(elements[others], METALS)
    is_cysteine = np.array([code_by_name(name) == "C" for name in protein.residues.names.tolist()])
    is_attached = is_thiol & is_cysteine[residue[these]] & ~np.isin(names[others], ("SG", BETA))
    is_foreign = residue[others] != residue[these]
    reach = np.select(
        [
            to_metal & (elements[these] == "S"),
            to_metal & (elements[these] != "C"),
            is_thiol & is_foreign & ((names[others] == "SG") | (residue[others] < 0)),
            is_thiol & ~is_foreign,
        ],
        [_SULFUR_TO_METAL, _TO_METAL, LONGEST_DISULFIDE, _COVALENT + 0.2],
        _COVALENT,
    )
    rows, places = np.nonzero((gaps <= reach) & (is_foreign | is_attached))
    return dict(zip(residue[own[rows]].tolist(), others[rows, places].tolist(), strict=True))
