"""Several networks of one protein as one set of couplings, so that a path can use them all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace

from torsiograph.analyses.compare.windows import Windowing
from torsiograph.analyses.graphs.couplings import Coupled, couplings_of, couplings_of_samples
from torsiograph.analyses.network.result import Network
from torsiograph.errors import InputError
from torsiograph.model.edges import distant_pairs
from torsiograph.model.summary import MatrixSummary, Summary, least_sampled
from torsiograph.model.tables import Table
from torsiograph.numerics.arrays import Indices, Matrix


@dataclass(frozen=True, eq=False)
class Layers:
    """The `sources` of one state. Its residues, and the scale of its couplings, are the first's."""

    sources: Sequence[Coupled]
    windowing: Windowing | None = None

    def __post_init__(self) -> None:
        first = self.sources[0]
        for number, source in enumerate(self.sources[1:], 2):
            ours, theirs = first.protein.residues, source.protein.residues
            if not (np.array_equal(ours.ids, theirs.ids) and ours.sequence == theirs.sequence):
                raise InputError(
                    f"Networks 1 and {number} have different residues ({len(ours):,} and "
                    f"{len(theirs):,}). Make both from one protein with one selection, or compare "
                    "them as states."
                )
            if source.meta.replicates != first.meta.replicates:
                raise InputError(
                    f"Networks 1 and {number} have different runs, so no replicate could bear "
                    "out a graph of both. Make both from the same frames, or compare them."
                )
        if len(set(self.names)) < len(self.names):
            raise InputError(
                "Two of these networks are of one kind. To set two states against each other, "
                "compare them first, and give the comparison."
            )

    @property
    def names(self) -> list[str]:
        return list(map(_name, self.sources))

    @property
    def entries(self) -> dict[str, Any]:
        """For a summary: each further network's own settings, and the worst of the verdicts."""
        if len(self.sources) == 1:
            return {}
        summaries = [source.meta for source in self.sources]
        place = least_sampled(summaries)
        worst, name = summaries[place], self.names[place]
        return {
            "more": tuple(map(_for_methods, summaries[1:])),
            "verdict": worst.verdict,
            "sampling": worst.sampling
            and f"The least sampled network is of {name}. {worst.sampling}",
        }

    @cached_property
    def couplings(self) -> Matrix:
        return self._joined(self._own)

    def of_samples(self) -> Iterator[Matrix]:
        each = (
            couplings_of_samples(source, own, self.windowing)
            for source, own in zip(self.sources, self._own, strict=True)
        )
        return map(self._joined, zip(*each, strict=True))

    def columns(self, first: Indices, second: Indices) -> Table:
        """For some edges, which network gives each, if there are several."""
        if len(self.sources) == 1:
            return {}
        scaled = [
            scale * own[first, second] for scale, own in zip(self._scales, self._own, strict=True)
        ]
        return {"network": np.array(self.names)[np.argmax(scaled, axis=0)]}

    @cached_property
    def _own(self) -> list[Matrix]:
        return list(map(couplings_of, self.sources))

    @cached_property
    def _scales(self) -> list[float]:
        """A residue's typical best coupling beyond its neighbours counts the same in each."""
        distant, typical = distant_pairs(self.sources[0].protein.residues), []
        for own in self._own:
            best = (own * distant if own[distant].any() else own).max(axis=1)
            typical.append(np.median(best[best > 0]) if best.any() else np.nan)
        unit = next(filter(np.isfinite, typical), 1)
        return np.nan_to_num(unit / np.array(typical)).tolist()

    def _joined(self, each: Sequence[Matrix]) -> Matrix:
        """The strongest counts: two networks of the same frames are not independent evidence."""
        if len(each) == 1:
            return each[0]
        return np.max([scale * own for scale, own in zip(self._scales, each, strict=True)], axis=0)


def _for_methods(meta: Summary) -> MatrixSummary:
    whole = meta.extended(MatrixSummary, settings={})
    return replace(whole, inputs={}, notes=[], findings=[], sources=(), sampling=None)


def _name(source: Coupled) -> str:
    """Such as ``rotamers``, or ``positions (lmi)``."""
    if not isinstance(source, Network):
        return source.kind
    is_usual = source.matrix_kind in ("inverse", "occupancy")
    return source.features + f" ({source.matrix_kind})" * (not is_usual)
