"""How far along the backbone its torsions are correlated, in helices, strands and loops."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.requirements import require_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.information import sizing
from torsiograph.analyses.information.backbone import backbone_chain
from torsiograph.analyses.information.survey import BLOCKS
from torsiograph.analyses.segments.result import STRUCTURES, Segments
from torsiograph.errors import ArgumentError, InputError
from torsiograph.features import secondary_structure as dssp
from torsiograph.messages import Message, counted, option
from torsiograph.model.protein import Protein
from torsiograph.model.summary import SeriesSummary
from torsiograph.model.tables import Table, row_count
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.information.bins import cut
from torsiograph.numerics.information.chain_rule import ORDERS, block_divergence, divergences
from torsiograph.numerics.information.variables import JointVariables
from torsiograph.numerics.statistics.false_discovery import FALSE_DISCOVERY_RATE, q_values
from torsiograph.numerics.statistics.student import StudentTest
from torsiograph.runtime import parallel, progress

TORSIONS = 8
_CONVERGENCE_BINS = 60
_COLUMNS = [f"kl{order}{suffix}" for suffix in ("", "_excess") for order in ORDERS]
_TESTS = [f"kl{order}_excess_q" for order in ORDERS]


def segments(
    angles: Angles,
    *,
    bins: int = 3,
    block_kl: float = 0.2,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Segments:
    """Measure how far correlations reach along helices, strands and loops.

    Parameters
    ----------
    angles : Angles
        Replicates are pooled.
    bins : int
        Equal-sample bins for each torsion.
    block_kl : float
        A torsion is left out if its histograms in thirds of the frames differ by a
        Kullback–Leibler divergence above this, in nats.
    seed : int
        Fixes the shifts in time.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.

    Returns
    -------
    Segments

    Notes
    -----
    A segment is 8 adjoining backbone torsions in one class of secondary structure [2]_. At order
    n, from 1 to 4, each depends only on the n − 1 before it [1]_::

        q(x) = Π p(x[i] | x[i − n + 1], ..., x[i − 1])
        kl = Σ p(x) ln[p(x) / q(x)]

    Sampling alone makes `kl` positive, so read its excess over shifts in time. That is tested by
    Student's t against the scatter of the shifts, at a false discovery rate of 5%.

    References
    ----------
    .. [1] "Significance of triple torsional correlations in proteins", RSC Advances (2019),
           doi:10.1039/c9ra02191d.
    .. [2] W. Kabsch and C. Sander, Biopolymers 22, 2577 (1983).

    Examples
    --------
    >>> found = tg.segments(tg.read_angles("oxidized", select="A:48-54"))
    >>> found.segments["structure"].tolist()
    ['helix']
    """
    sizing.require_settings(seed, bins)
    if not 0 < block_kl < np.inf:
        raise ArgumentError(f"block_kl is {block_kl}. Give a positive limit; the paper takes 0.2.")
    angles = require_frames(angles, sizing.FEWEST_FRAMES, "The segment analysis")
    protein, frames = angles.protein, angles.meta.frames
    torsions, adjoins = backbone_chain(protein)
    if len(torsions) < TORSIONS:
        raise InputError(
            f"There are {len(torsions)} backbone torsions, and a segment has {TORSIONS}. "
            "Select more residues."
        )
    owners = protein.nodes.residue[torsions]
    structure = _structures(protein)[owners]
    with parallel.using(jobs=jobs, scheduler=scheduler):
        fine = cut(angles.replicates, angles.folded, _CONVERGENCE_BINS, "equal-width", torsions)
        drift = block_divergence(JointVariables.of(fine.labels, fine.bins, fine.lengths), BLOCKS)
        del fine
        converged = drift <= block_kl
        joined = adjoins & converged[:-1] & converged[1:] & (structure[:-1] == structure[1:])
        starts = _starts(joined)
        members = starts[:, None] + np.arange(TORSIONS)
        values = _divergences(angles, torsions[members], bins, seed)
        angles = angles.judged
    ids, kinds = protein.residues.ids[owners], protein.nodes.kind_names[torsions]
    table = {
        "first_residue": ids[starts],
        "first_kind": kinds[starts],
        "last_residue": ids[members[:, -1]],
        "last_kind": kinds[members[:, -1]],
        "structure": structure[starts],
        **dict(zip(_COLUMNS + _TESTS, values.T, strict=True)),
        "undersampled": sizing.undersampled(frames, bins, np.full(len(starts), TORSIONS)),
    }
    tables = {
        "segments": table,
        "structures": by_structure(table),
        "torsions": {
            "residue": ids,
            "kind": kinds,
            "structure": structure,
            "block_kl": drift,
            "converged": converged,
        },
    }
    summary = angles.meta.extended(
        SeriesSummary,
        settings={"bins": int(bins), "block_kl": float(block_kl), "seed": int(seed)},
        findings=describe(tables["structures"]),
        notes=_notes(protein, table, converged, bins, frames),
    )
    return Segments(protein, summary, tables, parts={"angles": angles})


def by_structure(table: Table) -> Table:
    """The number of segments of each class that has any, their means, and their least q."""
    present = [name for name in STRUCTURES if name in table["structure"]]
    masks = [table["structure"] == name for name in present]
    # Results in format 1 have no test.
    tests = {name: table.get(name, np.full(row_count(table), np.nan)) for name in _TESTS}
    return {
        "structure": np.array(present, str),
        "segments": np.array([mask.sum() for mask in masks], int),
        **{name: np.array([table[name][mask].mean() for mask in masks]) for name in _COLUMNS},
        **{name: np.array([q[mask].min() for mask in masks]) for name, q in tests.items()},
    }


def describe(means: Table) -> list[str]:
    if not row_count(means):
        return [
            Message(
                f"No {TORSIONS} adjoining torsions have converged in one class of structure. "
                "Use longer runs, or raise ",
                option("block_kl"),
                ".",
            )
        ]
    return [
        f"{means['structure'][row].capitalize()}, {counted(means['segments'][row], 'segment')}: "
        "KL beyond sampling at orders 1 to 4, in nats, is "
        f"{', '.join(_excess_in_words(means, row, order) for order in ORDERS)}."
        for row in range(row_count(means))
    ]


def _excess_in_words(means: Table, row: int, order: int) -> str:
    """A class's mean is given if any of its segments passes."""
    excess, q = (means[f"kl{order}_excess{ending}"][row] for ending in ("", "_q"))
    if np.isnan(q):
        return f"{excess:.3f} (untested)"
    return f"{excess:.3f}" if q <= FALSE_DISCOVERY_RATE else "not significant"


def _structures(protein: Protein) -> NDArray[np.str_]:
    """Each residue's commonest class."""
    if protein.structure is None:
        return np.full(len(protein.residues), STRUCTURES[-1])
    classes = dssp.secondary_structure(protein)
    letters = dssp.HELIX, dssp.STRAND, dssp.COIL, dssp.UNKNOWN
    counts = [(classes == letter).sum(axis=0) for letter in letters]
    return np.array(STRUCTURES)[np.argmax(counts, axis=0)]


def _starts(joined: NDArray[np.bool_]) -> Indices:
    """Where the segments begin: as many as fit, from the start of each unbroken stretch."""
    stretches = np.split(np.arange(len(joined) + 1), np.flatnonzero(~joined) + 1)
    return np.concatenate([run[: len(run) // TORSIONS * TORSIONS : TORSIONS] for run in stretches])


def _divergences(angles: Angles, members: Indices, bins: int, seed: int) -> NDArray[np.float64]:
    """Segments × the divergences, then their excess over shifts in time, then its q."""
    binned = cut(angles.replicates, angles.folded, bins, columns=members.ravel())
    sizes = np.full(len(members), TORSIONS)
    inflation = angles.series.inflation
    variables = JointVariables.of(binned.labels, bins, binned.lengths, sizes, inflation)
    answers = parallel.anywhere(_of_segment, range(len(members)), variables, seed)
    values = np.reshape(
        list(progress.track(answers, "Segments", len(members))), (-1, 3, len(ORDERS))
    )
    values[:, 2] = q_values(values[:, 2])
    return values.reshape(len(members), 3 * len(ORDERS))


def _of_segment(variables: JointVariables, seed: int, segment: int) -> NDArray[np.float64]:
    found = divergences(variables.take([segment]), seed)
    observed, null = found[0], found[1:]
    # The real alignment is one more draw, so its own scatter adds to that of the mean.
    error = null.std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(null))
    test = StudentTest(observed - null.mean(axis=0), error, len(null) - 1)
    return np.array([observed, test.estimate, np.where(test.estimate > 0, test.p_values, 1)])


def _notes(
    protein: Protein, table: Table, converged: NDArray[np.bool_], bins: int, frames: int
) -> list[str]:
    notes = []
    if protein.structure is None:
        notes.append("These angles have no coordinates, so their secondary structure is unknown.")
    if not converged.all():
        notes.append(
            Message(
                f"Left out {(~converged).sum():,} of {len(converged):,} backbone torsions, whose "
                "histograms differ between thirds of the frames by more than ",
                option("block_kl"),
                ".",
            )
        )
    if sizing.undersampled(frames, bins, max(ORDERS)):
        notes.append(f"{frames:,} frames are too few for these values to be more than noise.")
    elif table["undersampled"].any():
        notes.append(
            f"A segment's {bins**TORSIONS:,} cells are undersampled, so kl1 to kl4 are largely "
            "bias. Read their excess instead."
        )
    return notes
