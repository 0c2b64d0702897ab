"""Words that the figures of a network share."""

from torsiograph.analyses.network.estimators import ESTIMATORS
from torsiograph.analyses.network.result import Network
from torsiograph.messages import counted


def title(network: Network) -> str:
    """The sampling and the estimator, which a reader needs in order to judge any figure."""
    runs = len(network.meta.replicates)
    sampling = f"{network.meta.frames:,} frames in {counted(runs, 'run')}"
    return f"{sampling}; estimator: {network.meta.estimator}"


def in_unit(text: str, matrix: str) -> str:
    """A label for weights of this kind of matrix, with their unit if they have one."""
    _, bracket, unit = ESTIMATORS[matrix].label.partition(" (")
    return text + bracket + unit
