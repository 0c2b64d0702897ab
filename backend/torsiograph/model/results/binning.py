"""What the choice of bins does to mutual information."""

from typing import TYPE_CHECKING

from torsiograph.model.results.base import Result

if TYPE_CHECKING:
    import pandas as pd


class Binning(Result):
    kind = "binning"

    @property
    def curves(self) -> "pd.DataFrame":
        """One row for each strategy and number of bins, with the columns of binning.csv."""
        return self.table("binning")
