"""The network of a set of angles: a matrix for each replicate, their mean, and a test of edges."""

from typing import Any, Literal, get_args

import numpy as np

from torsiograph.analyses.angles.requirements import moving_dihedrals, require_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations.glance import mixture_findings
from torsiograph.analyses.network.agreement import Agreement
from torsiograph.analyses.network.averaging import Pool, RunningMeans, pooling_note
from torsiograph.analyses.network.edge_tests import tests_of_correlations
from torsiograph.analyses.network.estimators import (
    ESTIMATORS,
    Estimator,
    Fit,
    Inversion,
    MatrixKind,
    Precision,
)
from torsiograph.analyses.network.kinds import chosen_settings
from torsiograph.analyses.network.result import Network, NetworkSummary
from torsiograph.analyses.network.selection import EdgeTests
from torsiograph.analyses.network.sizing import replicate_lengths, require_room, stored_matrices
from torsiograph.analyses.network.tables import assemble_network
from torsiograph.errors import require_choice
from torsiograph.features.sampling import FEWEST_FRAMES, Assessment, Verdict
from torsiograph.model.series import Series
from torsiograph.model.tracks import Features
from torsiograph.numerics.linalg import matrices
from torsiograph.numerics.statistics.correlations import Correlations
from torsiograph.numerics.statistics.moments import Moments
from torsiograph.runtime import parallel


def network(
    angles: Angles,
    *,
    features: Features = "dihedrals",
    matrix: MatrixKind | Literal["lmi"] = "inverse",
    estimator: Inversion = "auto",
    fit: str | None = None,
    details: bool = False,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Network:
    """Find which dihedrals or residues are coupled, by default directly.

    Parameters
    ----------
    angles : Angles
        Dihedrals that never move are left out.
    features : {"dihedrals", "rotamers", "positions", "contacts"}
        What is coupled. The last three join whole residues: by the moves of their side chains, by
        their Cα atoms, or by the share of frames in which heavy atoms lie within 4.5 Å. Positions
        and contacts are read from the angles' files again, unless `read_angles` kept them.
    matrix : {"inverse", "covariance", "correlation", "partial", "mi", "lmi"}
        What an edge measures. Of dihedrals: the precision matrix in 1/rad², the covariance in rad²,
        the plain or the partial correlation, or mutual information in nats, in three equal-sample
        bins. Of positions: the precision matrix in 1/Å², the dynamic cross-``correlation``, or the
        generalized correlation [4]_ from linear (``lmi``) or nearest-neighbour (``mi``)
        information.
    estimator : {"auto", "pinv", "regularized"}
        How to invert. ``pinv`` is the pseudo-inverse, as in [1]_. ``regularized`` weakens the
        couplings of distant residues, or with no coordinates shrinks all correlations [2]_.
        ``auto`` blends the second into the first as independent frames run short.
    fit : str, optional
        For positions: the residues by which frames are fitted to their mean; by default all
        but ligands and sugars.
    details : bool
        For dihedrals: whether to add the tables behind the figures. They are of kinds, hydrogen
        bonds, contacts, reproducibility and convergence.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.

    Returns
    -------
    Network

    Notes
    -----
    With δ an angle's deviation from its circular mean, wrapped to half a period either way, each
    replicate has the covariance C[i, j] = ⟨δi δj⟩ and the precision matrix P = C⁻¹. The partial
    correlation is −P[i, j] / √(P[i, i] P[j, j]). An edge's weight is the magnitude of its entry,
    averaged over replicates.

    Edges are tested on all runs together, allowing for autocorrelation, and are `selected` at a
    false discovery rate of 5% [3]_.

    References
    ----------
    .. [1] J. Liu, S. Keten and L. A. N. Amaral, "A new approach for extracting information from
           protein dynamics", preprint (2022).
    .. [2] Y. Chen, A. Wiesel, Y. C. Eldar and A. O. Hero, IEEE Trans. Signal Process. 58, 5016
           (2010).
    .. [3] Y. Benjamini and Y. Hochberg, J. R. Stat. Soc. B 57, 289 (1995).
    .. [4] O. F. Lange and H. Grubmüller, Proteins 62, 1053 (2006).

    Examples
    --------
    >>> network = tg.network(tg.read_angles("oxidized.pdb", "oxidized-*.xtc"))
    >>> strongest = network.edges(top=1, kinds="chi1-chi1", separation=5)
    >>> strongest[["residue_a", "residue_b"]].values.tolist()  # a disulfide
    [['A:30', 'A:51']]
    """
    require_choice("features", features, get_args(Features))
    require_choice("matrix", matrix, (*get_args(MatrixKind), "lmi"))
    require_choice("estimator", estimator, get_args(Inversion))
    settings = chosen_settings(features, matrix, estimator, fit)
    if features != "dihedrals":
        from torsiograph.analyses.network.residues.compute import residue_network

        with parallel.using(jobs=jobs, scheduler=scheduler):
            return residue_network(angles, settings)
    angles = moving_dihedrals(
        require_frames(angles, FEWEST_FRAMES, "A network", pooling=estimator != "pinv")
    )
    lengths = replicate_lengths(angles.meta.replicates, estimator)
    require_room(len(angles.protein.nodes), min(lengths), matrices=stored_matrices(len(lengths)))
    with parallel.using(jobs=jobs, scheduler=scheduler):
        result = assemble_network(_estimate(angles, ESTIMATORS[matrix](angles.protein, estimator)))
        if details:
            from torsiograph.analyses.network.details import Details

            result = Details(result).kept()
    return result


def _estimate(angles: Angles, estimator: Estimator) -> Network:
    """The arrays and the summary, with no tables yet."""
    series, protein = angles.series, angles.protein
    pooled = series.pooled()
    replicates = series if estimator.inversion == "pinv" else pooled
    several, size = len(replicates.runs) > 1, series.size
    assessment, agreement = Assessment(protein, series, angles.names), Agreement(protein.nodes)
    means, pool = RunningMeans(size, len(replicates.runs)), Pool(size)
    found: list[EdgeTests] = []
    shares = []

    def inspect(correlations: Correlations) -> None:
        found.append(tests_of_correlations(protein, correlations))

    # The paper's recipe keeps each of many runs apart, but the tests pool them all the same.
    if apart := len(replicates.runs) > len(pooled.runs):
        for group in pooled.runs:
            pool.add(assessment.add(group))
    for run in replicates.runs:
        moments = Moments.of(run, series.folded) if apart else assessment.add(run)
        if several and not apart:
            pool.add(moments)
        if several:
            fit = _fit_with_agreement(estimator, series.over(run), moments, agreement)
        else:
            fit = estimator.fit(series, moments, inspect)
            # Only a matrix that rests on no covariance is still untested.
            if not found:
                found.append(estimator.test(series, moments))
        means.add(fit.matrix)
        shares.append(fit.plain_share)
        del fit, moments  # or two would be in memory while the next is made
    tests = found[0] if found else estimator.test(series, pool.moments())
    verdict, share = assessment.verdict(inverted=estimator.inverts), float(np.mean(shares))
    notes = estimator.notes(share, min(replicates.lengths))
    if len(replicates.runs) < len(series.runs):
        notes.append(pooling_note(len(series.runs)))
    summary = angles.meta.extended(
        NetworkSummary,
        settings={"matrix": estimator.kind, "estimator": estimator.inversion},
        findings=mixture_findings(angles, verdict.odd_replicate),
        notes=notes,
        estimator=estimator.name(share),
        plain_share=round(share, 3),
        jaccard=agreement.jaccard() if several else None,
        detectable=round(tests.detectable, 3) if np.isfinite(tests.detectable) else None,
        **verdict.entries,
    )
    if estimator.inverts:
        angles = angles.with_verdict(verdict)
    return Network(
        protein,
        summary,
        arrays={**means.arrays, "tests": tests.to_array()},
        parts={"angles": angles},
    )


def _fit_with_agreement(
    estimator: Estimator, run: Series, moments: Moments, agreement: Agreement
) -> Fit:
    """Also shows `agreement` the covariance and its inverse, whatever the estimator."""
    agreement.add("covariance", moments.covariance)
    if isinstance(estimator, Precision):
        # The inverse itself, also where the estimator would go on to partial correlations.
        fit = Precision.fit(estimator, run, moments)
        agreement.add("inverse", fit.matrix)
        if estimator.is_normalized:
            matrices.to_partial_correlation(fit.matrix)
    else:
        fit = estimator.fit(run, moments.copy())
        inverse = Precision(estimator.protein, estimator.inversion).fit(run, moments)
        agreement.add("inverse", inverse.matrix)
    if estimator.kind not in agreement.ALWAYS:
        agreement.add(estimator.kind, fit.matrix)
    return fit


def tests_and_verdict(angles: Angles, estimator: Estimator) -> tuple[EdgeTests, Verdict]:
    """What `network` finds of these angles, less its matrices."""
    series = angles.series
    assessment, pool = Assessment(angles.protein, series, angles.names), Pool(series.size)
    for group in series.pooled().runs:
        pool.add(assessment.add(group))
    return estimator.test(series, pool.moments()), assessment.verdict(inverted=estimator.inverts)
