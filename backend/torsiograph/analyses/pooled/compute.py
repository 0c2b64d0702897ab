"""Several results as one sample, as the paper pools its proteins."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from torsiograph.analyses.information import regression, sizing
from torsiograph.analyses.information.result import Information
from torsiograph.analyses.pooled.result import Pooled, PooledSummary
from torsiograph.analyses.result import Result
from torsiograph.analyses.segments.compute import by_structure, describe
from torsiograph.analyses.segments.result import Segments
from torsiograph.errors import ArgumentError, InputError
from torsiograph.messages import option
from torsiograph.model.record import made_from
from torsiograph.model.summary import Origin
from torsiograph.model.tables import Table, row_count, take_rows


def pool(*results: Result, names: Sequence[str] | None = None, seed: int = 0) -> Pooled:
    """Analyse several results together. They may be of different proteins.

    Parameters
    ----------
    *results : Information or Segments
        Two or more of one kind, with the same bins.
    names : sequence of str, optional
        One for each, for the column `result`.
    seed : int
        Fixes the regression's folds.

    Returns
    -------
    Pooled

    Notes
    -----
    Of information results, mi ≈ a1 mi2 + a2 mi3 + b is fitted by least squares with five-fold
    cross-validation, as in [1]_, if 15 pairs or more can be used. Of segments results, the
    divergences are averaged in each class of secondary structure.

    References
    ----------
    .. [1] "Significance of triple torsional correlations in proteins", RSC Advances (2019),
           doi:10.1039/c9ra02191d.

    Examples
    --------
    >>> names = ["oxidized", "reduced"]
    >>> each = [tg.segments(tg.read_angles(name, select="A:48-54")) for name in names]
    >>> tg.pool(*each, names=names).table("segments")["result"].tolist()
    ['oxidized', 'reduced']
    """
    sizing.require_settings(seed)
    names = list(names or (f"Result {number}" for number in range(1, len(results) + 1)))
    _require_alike(results, names)
    first = results[0]
    fit = None
    if isinstance(first, Information):
        every = (result.tables["pairs"] for result in results)
        pairs = _stack([take_rows(p, p["selected"] | p["paper_selected"]) for p in every], names)
        fits = regression.cross_validate(pairs, seed)
        fit = regression.outline(pairs, fits)
        pairs["mi_lr_refit"] = regression.refitted(pairs, fit)
        funnel = _stack([result.tables["funnel"] for result in results], names)
        tables = {**fits, "funnel": funnel, "pairs": pairs}
        findings, notes = regression.describe(fit), regression.caveats(pairs)
    else:
        stacked = _stack([result.tables["segments"] for result in results], names)
        tables = {"structures": by_structure(stacked), "segments": stacked}
        findings, notes = describe(tables["structures"]), []
    summary = PooledSummary(
        inputs={"results": names},
        settings={"pooled": first.kind, **_binning(first), "seed": int(seed)},
        findings=[f"Pooled {len(results)} {first.kind} results.", *findings],
        notes=notes,
        regression=fit,
        origins=tuple(map(Origin.of, names, (result.meta for result in results))),
    )
    return made_from(Pooled(replace(first.protein, structure=None), summary, tables), *results)


def _require_alike(results: Sequence[Result], names: Sequence[str]) -> None:
    if len(results) < 2 or not all(isinstance(result, Result) for result in results):
        raise ArgumentError("Pooling needs two results or more, each as an argument of its own.")
    if len(names) != len(results):
        raise ArgumentError(f"There are {len(results)} results. Give a name for each.")
    if len(set(names)) < len(names) or len(set(results)) < len(results):
        raise ArgumentError("A result is given twice, and would count double. Give each once.")
    for result, name in zip(results, names, strict=True):
        if not isinstance(result, Information | Segments) or result.kind != results[0].kind:
            raise InputError(
                f"{name} is a result of the kind {result.kind}. "
                "Give only information results, or only segments results."
            )
        if _binning(result) != _binning(results[0]):
            raise InputError(
                f"{name} and {names[0]} were binned differently, so their values cannot be pooled. "
                "Compute them with the same ",
                option("bins"),
                " and ",
                option("binning"),
                ".",
            )


def _binning(result: Result) -> dict[str, object]:
    return {name: value for name, value in result.settings.items() if name in ("bins", "binning")}


def _stack(tables: Sequence[Table], names: Sequence[str]) -> dict[str, np.ndarray]:
    shared = [name for name in tables[0] if all(name in table for table in tables)]
    columns = {name: np.concatenate([table[name] for table in tables]) for name in shared}
    return {"result": np.repeat(names, [row_count(table) for table in tables]), **columns}
