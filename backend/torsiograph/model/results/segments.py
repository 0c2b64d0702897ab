"""How well short-range approximations describe runs of backbone torsions."""

from typing import TYPE_CHECKING

from torsiograph.model.results.base import Result

if TYPE_CHECKING:
    import pandas as pd

STRUCTURES = ("helix", "strand", "loop", "unknown")


class Segments(Result):
    kind = "segments"

    @property
    def segments(self) -> "pd.DataFrame":
        """One row for each segment, with the columns of segments.csv."""
        return self.table("segments")
