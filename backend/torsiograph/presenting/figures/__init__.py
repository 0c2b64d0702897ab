"""Figures. The module named after a kind of result has `figures(result) -> Gallery`."""
