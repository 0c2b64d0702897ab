"""Pooled results have the figures of their kind that need no single protein."""

from torsiograph.model.results.pooled import Pooled
from torsiograph.presenting.figures import segments
from torsiograph.presenting.figures.gallery import Gallery
from torsiograph.presenting.figures.orders import order_figures


def figures(result: Pooled) -> Gallery:
    return segments.figures(result) if "segments" in result.tables else order_figures(result)
