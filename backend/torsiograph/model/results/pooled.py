"""The pairs or the segments of several results, side by side."""

from torsiograph.model.results.base import Result


class Pooled(Result):
    """The column `result` says where a row came from. `protein` is only the first result's."""

    kind = "pooled"
