"""Words that the figures of a network share."""

from torsiograph.analyses.network.result import Network
from torsiograph.messages import counted


def title(network: Network) -> str:
    """The sampling and the estimator, which a reader needs in order to judge any figure."""
    runs = len(network.meta.replicates)
    sampling = f"{network.meta.frames:,} frames in {counted(runs, 'run')}"
    return f"{sampling}; estimator: {network.meta.estimator}"
