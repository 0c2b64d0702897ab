"""List, scan for, reduce and form disulfides.

A structure is a file, a result, an `mdtraj.Trajectory`, an `MDAnalysis.Universe`, or what an
earlier edit returned.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.reading import read_angles
from torsiograph.analyses.angles.result import angles_of
from torsiograph.analyses.network.result import Network
from torsiograph.analyses.result import Result, load
from torsiograph.engineering.disulfides import edits, listing, scanning, stability
from torsiograph.engineering.structures.choosing import loaded, to_edit
from torsiograph.engineering.structures.molecule import Molecule, open_molecule
from torsiograph.errors import ArgumentError
from torsiograph.io.opening import is_path, open_system
from torsiograph.model.protein import Protein
from torsiograph.model.tables import Table, take_rows, to_frame

if TYPE_CHECKING:
    import pandas as pd


def list_disulfides(structure: Any, *, network: Any = None) -> "pd.DataFrame":
    """List a structure's disulfides, with their geometry in the first frame.

    Parameters
    ----------
    structure : path, Result, Molecule, mdtraj.Trajectory or MDAnalysis.Universe
    network : Network or path, optional
        Adds each bond's χ1–χ1 `weight` and its `rank` among all such. By default it is
        `structure`, if that is a network.

    Returns
    -------
    pandas.DataFrame
        `residue_a` and `residue_b`, the `length` in Å, five dihedrals in degrees, and the `strain`
        in kJ/mol. ``attrs["free_cysteines"]`` has the ids of the free cysteines.

    Notes
    -----
    The strain is that of the dihedrals alone [1]_, with the sums over both cysteines::

        Σ 8.37 (1 + cos 3χ1) + Σ 4.18 (1 + cos 3χ2) + 14.64 (1 + cos 2χ3) + 2.51 (1 + cos 3χ3)

    References
    ----------
    .. [1] B. Schmidt, L. Ho and P. J. Hogg, Biochemistry 45, 7429 (2006).

    Examples
    --------
    >>> tg.list_disulfides("reduced.pdb").attrs["free_cysteines"]
    ['A:14', 'A:38']
    """
    table, free = bonds_of(structure, network)
    frame = to_frame(table)
    frame.attrs["free_cysteines"] = free
    return frame


def scan_disulfides(
    structure: Any,
    trajectories: Any = (),
    *,
    network: Any = None,
    select: str | None = None,
    exclude: str | None = None,
    separation: int = 3,
    top: int | None = None,
) -> "pd.DataFrame":
    """Find the pairs of residues where a new disulfide would fit.

    Parameters
    ----------
    structure : path, Result, Molecule, mdtraj.Trajectory or MDAnalysis.Universe
    trajectories : path or sequence of paths, optional
        Of many frames, those that a result would keep are scanned.
    network : Network or path, optional
        Adds each pair's backbone `flexibility` in degrees, and its `coupling`. By default it is
        `structure`, if that is a network.
    select : str, optional
        Residues that hold one end at least.
    exclude : str, optional
        Residues that must stay as they are, such as catalytic ones.
    separation : int
        The least distance along the sequence.
    top : int, optional
        How many pairs to list; by default all that can close.

    Returns
    -------
    pandas.DataFrame
        Best first, with energies in kJ/mol and distances in Å. Of several frames, it has each
        pair's best `replicate` and `frame`, and the `share` of frames that fit.

    Notes
    -----
    The best bond is built on the fixed backbone. Its `energy` is the strain of `list_disulfides`,
    plus that of bent angles and clashes; it fits a frame at 35 kJ/mol or less. The `score` adds the
    `cavity`, for the contacts that the two side chains lose. With the `entropy` of the `loop`::

        stability = entropy − 4 burial + 4 mobility + RT ln share − score

    Pairs that fit come first, and among them those with a loop of 8 or more; then the more stable.

    Examples
    --------
    >>> opened = tg.reduce_disulfide("oxidized.pdb", "A:14", "A:38")
    >>> tg.scan_disulfides(opened, select="A:14", top=1).iloc[0, :2].tolist()
    ['A:14', 'A:38']
    """
    return to_frame(
        candidates_of(structure, trajectories, network, select, exclude, separation, top)[0]
    )


def reduce_disulfide(
    structure: Any,
    first: str,
    second: str,
    *,
    trajectory: Any = None,
    frame: int | None = None,
    replicate: int | None = None,
) -> Molecule:
    """Break a disulfide, and turn its cysteines apart.

    Parameters
    ----------
    structure : path, Result, Molecule, mdtraj.Trajectory or MDAnalysis.Universe
    first, second : str
        The cysteines, such as ``A:14``.
    trajectory : path, optional
        The file to take the frame from.
    frame : int, optional
        Counting from 0 in `trajectory` or `structure`. In a result, one of its kept frames.
    replicate : int, optional
        In a result, the replicate of that frame, counting from 1.

    Returns
    -------
    Molecule
        Write it with its `save`.

    Examples
    --------
    >>> tg.reduce_disulfide("oxidized.pdb", "A:14", "A:38").disulfides
    [('A:5', 'A:55'), ('A:30', 'A:51')]
    """
    return edits.reduce(to_edit(structure, trajectory, frame, replicate)[0], first, second)


def form_disulfide(
    structure: Any,
    first: str,
    second: str,
    *,
    trajectory: Any = None,
    frame: int | None = None,
    replicate: int | None = None,
) -> Molecule:
    """Bond two residues by a disulfide, mutating them to cysteine if need be.

    The backbone stays as it is. A bond that fits poorly gets a note, and one out of reach is
    refused.

    Parameters
    ----------
    structure : path, Result, Molecule, mdtraj.Trajectory or MDAnalysis.Universe
    first, second : str
        The residues, such as ``A:14``.
    trajectory, frame, replicate : optional
        As in `reduce_disulfide`, and as `scan_disulfides` gives them for a result. With no
        `replicate`, it is the one in which that frame suits the bond best.

    Returns
    -------
    Molecule
        Write it with its `save`.

    Examples
    --------
    >>> opened = tg.reduce_disulfide("oxidized.pdb", "A:14", "A:38")
    >>> tg.form_disulfide(opened, "A:14", "A:38").disulfides
    [('A:5', 'A:55'), ('A:14', 'A:38'), ('A:30', 'A:51')]
    """
    best, *others = to_edit(structure, trajectory, frame, replicate)
    if others:
        best = min(best, *others, key=lambda each: edits.bond_energy(each, first, second))
    return edits.form(best, first, second)


def bonds_of(structure: Any, network: Any) -> tuple[Table, list[str]]:
    structure = loaded(structure)
    protein = (structure if isinstance(structure, Result) else open_molecule(structure)).protein
    table = listing.bond_table(protein)
    if found := _network(structure, network):
        table = {**table, **listing.chi1_columns(table, protein, found)}
    return table, listing.free_cysteines(protein)


def candidates_of(
    structure: Any,
    trajectories: Any,
    network: Any,
    select: str | None,
    exclude: str | None,
    separation: int,
    top: int | None,
) -> tuple[Table, Protein]:
    if top is not None and top < 1:
        raise ArgumentError(f"top is {top}. Ask for 1 pair or more.")
    structure = loaded(structure)
    found = _network(structure, network)
    source = _frames_of(structure, trajectories)
    protein = source.protein
    mobility = _mobility(source, found)
    table = scanning.scan(
        protein, select=select, exclude=exclude, separation=separation, mobility=mobility
    )
    table = take_rows(table, slice(top))
    if "frame" in table and isinstance(source, Result):
        numbers = angles_of(source).frame_numbers
        places = zip(table["replicate"], table["frame"], strict=True)
        table = {**table, "frame": np.array([numbers[run - 1][row] for run, row in places], int)}
    if found:
        table = {**table, **listing.motion_columns(table, protein, found)}
    return table, protein


def _mobility(source: Molecule | Result, network: Network | None) -> NDArray | None:
    """By its own frames, or else the network's, or else its B-factors."""
    if isinstance(source, Result):
        return stability.mobility_in_frames(source.protein)
    if network and (theirs := stability.mobility_in_frames(network.protein)) is not None:
        return np.append(theirs, 0.5)[listing.in_network(source.protein, network)]
    return stability.mobility_in_crystal(source)


def _frames_of(structure: Any, trajectories: Any) -> Molecule | Result:
    """A lone frame is taken with all its ligands; of many, those that a result would keep."""
    if isinstance(trajectories, list | tuple) and not trajectories:
        if isinstance(structure, Result | Molecule):
            return structure
        if open_system(structure, [])[1][0].frame_count == 1:
            return open_molecule(structure)
    return read_angles(structure, trajectories)


def _network(structure: Any, network: Any) -> Network | None:
    if network is None:
        return structure if _is_of_dihedrals(structure) else None
    result = load(network) if is_path(network) else network
    if not isinstance(result, Network):
        name = network if is_path(network) else f"A {type(network).__name__}"
        raise ArgumentError(f"{name} is not a network result. Make one with torsiograph network.")
    if not _is_of_dihedrals(result):
        raise ArgumentError(
            f"This network is of {result.features}, and disulfides need one of dihedrals. Make it "
            "with torsiograph network and its defaults."
        )
    return result


def _is_of_dihedrals(result: Any) -> bool:
    return isinstance(result, Network) and result.features == "dihedrals"
