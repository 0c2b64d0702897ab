"""The conformations of a set of runs, and their number."""

from numbers import Integral
from typing import Any

from torsiograph.analyses.angles.requirements import require_frames
from torsiograph.analyses.angles.result import Angles
from torsiograph.analyses.conformations.description import Description
from torsiograph.analyses.conformations.result import Conformations
from torsiograph.analyses.conformations.thinning import FEWEST_IN_EACH, Thinned
from torsiograph.errors import ArgumentError, TooFewFramesError
from torsiograph.messages import counted, option
from torsiograph.numerics.clustering.splitting import Effort
from torsiograph.numerics.clustering.tree import SplitTree
from torsiograph.presenting.palette import CATEGORIES
from torsiograph.runtime import parallel, progress

# More than this are hard to read, and more than there are colours cannot be drawn.
MOST_UNASKED = 8
MOST_ASKED = len(CATEGORIES)
_EFFORT = Effort(proposals=48, tests=12)


def conformations(
    angles: Angles, *, count: int | None = None, jobs: int | None = None, scheduler: Any = None
) -> Conformations:
    """Find the conformations that a set of runs visits, and how many there are.

    Parameters
    ----------
    angles : Angles
        Runs of any length, or frames in no order.
    count : int, optional
        So many, from 1 to 12, whatever the test says. By default the test decides, up to 8.
    jobs, scheduler : optional
        The threads or the Dask cluster to compute on, as in `using`.

    Returns
    -------
    Conformations

    Notes
    -----
    An even sample of the frames is split in two, again and again, for as long as a split passes.
    Its sides must differ in the dihedrals of three residues, by more than drift or the hopping
    of single rotamers explains. And along the sum of those dihedrals a gap must part them::

        gain = Σ p[k] ln(p[k] σ / σ[k])
        gain × independent frames ≥ ln(dihedrals / 0.05)

    Side k has the share p[k] of the frames and the width σ[k]; σ is the width of both together.
    The gain is below zero for any cut of a Gaussian. Independent frames, and the errors of the
    populations, come from block averaging [1]_.

    References
    ----------
    .. [1] H. Flyvbjerg and H. G. Petersen, J. Chem. Phys. 91, 461 (1989).

    Examples
    --------
    >>> found = tg.conformations(tg.read_angles("oxidized"))
    >>> found.conformations["population"].tolist()
    [1.0]
    """
    require_count(count)
    angles = require_frames(angles, 1, "The search for conformations")
    if angles.meta.frames < 2 * FEWEST_IN_EACH:
        raise TooFewFramesError(
            f"With {counted(angles.meta.frames, 'frame')}, two conformations cannot be told from "
            f"one. Give at least {2 * FEWEST_IN_EACH}."
        )
    with parallel.using(jobs=jobs, scheduler=scheduler):
        progress.report("Seeking conformations")
        thinned = Thinned.of(angles, frames=2048, backbone=768, side_chain=256)
        forced = count is not None
        tree = SplitTree.grown(thinned.sample, _EFFORT, count or MOST_UNASKED, forced=forced)
        if count is not None and len(tree) < count:
            raise TooFewFramesError(
                f"These {angles.meta.frames:,} frames part into only {counted(len(tree), 'group')}"
                f" of {FEWEST_IN_EACH} frames or more. Lower ",
                option("count"),
                ", or give more frames.",
            )
        return Description(angles.judged, thinned, tree).result(count)


def require_count(count: int | None) -> None:
    if count is not None and not (isinstance(count, Integral) and 1 <= count <= MOST_ASKED):
        raise ArgumentError(
            f"count is {count}. Give 1 to {MOST_ASKED}, or leave it out to let the test decide."
        )
