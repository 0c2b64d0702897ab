"""Ranks the pairs of residues where a new disulfide would fit."""

import numpy as np
from numpy.typing import NDArray

from torsiograph.engineering.disulfides import geometry, stability
from torsiograph.engineering.disulfides.sites import Frame, Sites
from torsiograph.engineering.structures.links import side_chain_links
from torsiograph.errors import ArgumentError
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, take_rows
from torsiograph.numerics.arrays import Indices
from torsiograph.runtime import parallel, progress

# A pair fits a frame when strain, bent angles and clashes come to no more than this, in kJ/mol.
FITS = 35.0


def scan(
    protein: Protein,
    *,
    select: str | None = None,
    exclude: str | None = None,
    separation: int = 3,
    mobility: NDArray | None = None,
) -> Table:
    """Every pair that can close in some frame. Those that fit come first, and among them those
    that close more than a turn; then `stability` decides.

    `select` holds one end at least, and `exclude` neither. `mobility` is each residue's.
    """
    if separation < 1:
        raise ArgumentError(f"separation is {separation}. Give 1 or more residues.")
    sites, residues = Sites(protein), protein.residues
    free = np.setdiff1d(np.flatnonzero(sites.complete), list(side_chain_links(protein)))
    if exclude is not None:
        free = np.setdiff1d(free, residues.select(exclude))
    wanted = np.arange(len(residues)) if select is None else residues.select(select)

    def of_frame(index: int) -> tuple[Indices, NDArray]:
        frame = sites.frame(index)
        pairs = frame.close_pairs(free)
        pairs = pairs[(residues.separation(*pairs.T) >= separation) & np.isin(pairs, wanted).any(1)]
        bridges = frame.bridge(pairs)
        energy = bridges.geometry + bridges.clash
        return pairs[np.isfinite(energy)], energy[np.isfinite(energy)]

    count = len(sites.frames)
    found = list(progress.track(parallel.on_threads(of_frame, range(count)), "Scanning", count))
    every_pair, energy = (np.concatenate(parts) for parts in zip(*found, strict=True))
    frames = np.repeat(np.arange(count), [len(pairs) for pairs, _ in found])
    order = np.argsort(energy, kind="stable")
    keys = (every_pair @ [len(residues), 1])[order]
    _, firsts, pair_of_row = np.unique(keys, return_index=True, return_inverse=True)
    pairs, best_frame = every_pair[order[firsts]], frames[order[firsts]]
    share = np.bincount(pair_of_row, energy[order] <= FITS, len(pairs)) / count
    first = sites.frame()
    cavity, loop = first.cavities()[pairs].sum(axis=1), stability.loop_sizes(protein, pairs)
    entropy, burial = stability.loop_entropy(loop), stability.burial(first, pairs).mean(axis=1)
    score = energy[order[firsts]] + cavity
    motion = {} if mobility is None else {"mobility": mobility[pairs].mean(axis=1).round(2)}
    gain = entropy - stability.BURIAL * burial + stability.MOBILITY * motion.get("mobility", 0)
    # The fold pays for being held to the frames that fit.
    gain += stability.RT * np.log(np.maximum(share, 1 / count)) - score
    table = {
        "residue_a": residues.ids[pairs[:, 0]],
        "residue_b": residues.ids[pairs[:, 1]],
        "name_a": residues.names[pairs[:, 0]],
        "name_b": residues.names[pairs[:, 1]],
        **({"share": share.round(3)} if count > 1 else {}),
        "stability": gain.round(1),
        "loop": loop,
        "entropy": entropy.round(1),
        "burial": burial.round(2),
        **motion,
        "score": score.round(1),
        "cavity": cavity.round(1),
        **_in_best_frames(sites, pairs, best_frame),
    }
    if count > 1:
        structure = protein.require_structure()
        table |= {"replicate": structure.replicate[best_frame] + 1}
        table |= {"frame": structure.row[best_frame]}
    is_turn = loop < stability.SHORTEST_LOOP
    return take_rows(table, np.lexsort([-gain, is_turn & (share > 0), share == 0]))


def _in_best_frames(sites: Sites, pairs: Indices, best_frame: Indices) -> Table:
    rows = [np.flatnonzero(best_frame == index) for index in np.unique(best_frame)]
    parts = [_columns(sites.frame(best_frame[some[0]]), pairs[some]) for some in rows]
    if not parts:
        return _columns(sites.frame(), pairs)
    order = np.argsort(np.concatenate(rows))
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


def _columns(frame: Frame, pairs: Indices) -> Table:
    bridges = frame.bridge(pairs)
    sides = np.concatenate([frame.stems[pairs], bridges.sulfurs[:, :, None]], axis=2)
    shape = geometry.bridge_columns(sides[:, 0], sides[:, 1])
    alphas, betas = frame.reaches(pairs)
    return {
        "energy": (bridges.geometry + bridges.clash).round(1),
        "strain": shape["strain"],
        "clash": bridges.clash.round(1),
        "chi3": shape["chi3"],
        "ca_distance": alphas.round(2),
        "cb_distance": betas.round(2),
    }
