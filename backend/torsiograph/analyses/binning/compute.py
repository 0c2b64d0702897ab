"""What the choice of bins does to the mutual information of adjoining backbone torsions."""

from collections.abc import Iterator
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from torsiograph.analyses.angles.requirements import moving_dihedrals, require_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.binning.result import Binning
from torsiograph.analyses.information import sizing
from torsiograph.analyses.information.backbone import backbone_chain
from torsiograph.errors import InputError
from torsiograph.messages import counted
from torsiograph.model.edges import edge_ends
from torsiograph.model.summary import SeriesSummary
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices
from torsiograph.numerics.information.bin_trials import trials
from torsiograph.numerics.information.bins import Positions, Strategy, positions
from torsiograph.numerics.turns import STEPS
from torsiograph.runtime import parallel, progress

NUMBERS = np.arange(3, 37)
STARTS = 20
REFERENCE_BINS = 180
# The curves are means over pairs, which more of them would hardly move.
MOST_PAIRS = 200

_POSITIONS_AT_ONCE = 1 << 21


def binning(
    angles: Angles, *, seed: int = 0, jobs: int | None = None, scheduler: Any = None
) -> Binning:
    """Test how the choice of bins bears on mutual information.

    Parameters
    ----------
    angles : Angles
        Up to 200 pairs of adjoining backbone torsions are used, with replicates pooled.
    seed : int
        Fixes the starts and the permutation.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.

    Returns
    -------
    Binning

    Notes
    -----
    After [1]_, each pair's information I is measured in 3 to 36 bins, equal-sample and
    equal-width, from 20 random starts on the circle. Over those, `variation` is sd(I) / mean(I)
    and `relative_error` is |mean(I) − I₁₈₀| / I₁₈₀, where I₁₈₀ is that in 180 equal-width bins.
    Both are averaged over pairs.

    References
    ----------
    .. [1] "Significance of triple torsional correlations in proteins", RSC Advances (2019),
           doi:10.1039/c9ra02191d.

    Examples
    --------
    >>> curves = tg.binning(tg.read_angles("oxidized", select="A:10-12")).curves
    >>> curves.query("bins == 3")["binning"].tolist()
    ['equal-sample', 'equal-width']
    """
    sizing.require_settings(seed)
    angles = moving_dihedrals(require_frames(angles, sizing.FEWEST_FRAMES, "The binning analysis"))
    torsions, adjoins = backbone_chain(angles.protein)
    every = np.column_stack([torsions[:-1], torsions[1:]])[adjoins]
    if not len(every):
        raise InputError("No two backbone torsions adjoin. Select residues that have phi and psi.")
    pairs = every[np.linspace(0, len(every) - 1, min(len(every), MOST_PAIRS)).round().astype(int)]
    with parallel.using(jobs=jobs, scheduler=scheduler):
        answers = parallel.anywhere(_of_pair, enumerate(_series(angles, pairs)), seed)
        tracked = progress.track(answers, "Trying bins", len(pairs))
        values, reference, permuted = map(np.array, zip(*tracked, strict=True))
        angles = angles.judged
    table = _curves(values, reference, angles.meta.frames)
    notes = []
    if len(pairs) < len(every):
        notes.append(f"Used {len(pairs)} of {len(every):,} pairs, spread evenly along the chain.")
    if (bias := permuted.sum() / max(reference.sum(), 1e-12)) > 0.1:
        notes.append(
            f"The reference of {REFERENCE_BINS} bins is undersampled: {bias:.0%} of it remains "
            "when the frames are permuted. Read the relative error and correlation with care."
        )
    summary = angles.meta.extended(
        SeriesSummary,
        settings={"seed": int(seed)},
        findings=_findings(table, len(pairs)),
        notes=notes,
    )
    ends = edge_ends(angles.protein, *pairs.T)
    tables = {
        "binning": table,
        "reference": {**ends, "mi": reference, "mi_permuted": permuted},
    }
    return Binning(angles.protein, summary, tables, parts={"angles": angles})


def _series(angles: Angles, pairs: Indices) -> Iterator[Positions]:
    step = max(1, _POSITIONS_AT_ONCE // (2 * angles.meta.frames))
    for start in range(0, len(pairs), step):
        columns = pairs[start : start + step].ravel()
        yield from np.split(positions(angles.replicates, angles.folded, columns), len(columns) // 2)


def _of_pair(seed: int, task: tuple[int, Positions]) -> tuple[NDArray[np.float64], float, float]:
    """The trials, and the equal-width reference as it is and with the frames permuted."""
    number, pair = task
    random = np.random.default_rng([seed, number])
    values = trials(pair, random.integers(STEPS, size=(STARTS, 2), dtype=np.uint16), NUMBERS)
    reference, permuted = (
        trials(series, np.zeros((1, 2), np.uint16), np.array([REFERENCE_BINS]))[1].item()
        for series in (pair, random.permuted(pair, axis=1))
    )
    return values, reference, permuted


def _curves(values: NDArray[np.float64], reference: NDArray[np.float64], frames: int) -> Table:
    """`values` is pairs × strategies × numbers of bins × starts."""
    means = values.mean(axis=3).reshape(len(values), -1)
    spreads = values.std(axis=3, ddof=1).reshape(means.shape)
    truth = reference[:, None]
    centred, centred_truth = means - means.mean(axis=0), truth - truth.mean()
    norms = np.linalg.norm(centred, axis=0) * np.linalg.norm(centred_truth)
    bins = np.tile(NUMBERS, 2)
    return {
        "binning": np.repeat(get_args(Strategy), len(NUMBERS)),
        "bins": bins,
        "mi": means.mean(axis=0),
        "variation": _ratio(spreads, means).mean(axis=0).filled(np.nan),
        "relative_error": _ratio(np.abs(truth - means), truth).mean(axis=0).filled(np.nan),
        "correlation": _ratio((centred * centred_truth).sum(axis=0), norms).filled(np.nan),
        "undersampled": sizing.undersampled(frames, bins, 2),
    }


def _ratio(part: NDArray, whole: NDArray) -> np.ma.MaskedArray:
    """Masked where there is nothing to divide by, as for a pair that never leaves one bin."""
    return part / np.ma.masked_less(whole, 1e-12)


def _findings(table: Table, pairs: int) -> list[str]:
    variation, error = (table[name].reshape(2, -1) for name in ("variation", "relative_error"))
    steadier = int((variation[0] < variation[1]).sum())
    return [
        f"With 3 bins, over {counted(pairs, 'pair')} of torsions, MI varies with the "
        f"start by {variation[0, 0]:.0%} in equal-sample bins and {variation[1, 0]:.0%} in "
        f"equal-width bins; it misses the reference by {error[0, 0]:.0%} and {error[1, 0]:.0%}.",
        f"Equal-sample bins are the steadier for {steadier} of the {len(NUMBERS)} numbers of bins.",
    ]
