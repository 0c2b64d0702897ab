"""Words that the figures of a network share."""

from torsiograph.model.results.network import Network
from torsiograph.model.wording import counted

MATRIX_LABELS = {
    "inverse": "|Inverse covariance| (1/rad²)",
    "covariance": "|Covariance| (rad²)",
    "correlation": "|Correlation|",
    "partial": "|Partial correlation|",
    "mi": "Mutual information (nats)",
}


def title(network: Network) -> str:
    """The sampling and the estimator, which a reader needs in order to judge any figure."""
    runs = len(network.summary["replicates"])
    sampling = f"{network.summary['frames']:,} frames in {counted(runs, 'run')}"
    return f"{sampling}; estimator: {network.summary['estimator']}"
