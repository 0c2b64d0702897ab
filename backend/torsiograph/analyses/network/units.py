"""What the weights of a network are, and their unit, for whatever shows them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from torsiograph.analyses.network.kinds import kind_of
from torsiograph.model.schema import Column

# Of dihedrals, by the matrix.
MAGNITUDES = {
    "inverse": "|Inverse covariance| (1/rad²)",
    "covariance": "|Covariance| (rad²)",
    "correlation": "|Correlation|",
    "partial": "|Partial correlation|",
    "mi": "Mutual information (nats)",
}


def weight_label(settings: Mapping[str, Any]) -> str:
    """Such as ``Covariance (rad²)``, from the settings of a network or of a comparison."""
    if "features" in settings:
        return kind_of(settings).label
    return MAGNITUDES[settings["matrix"]].replace("|", "")


def in_unit(text: str, settings: Mapping[str, Any]) -> str:
    """A label for weights, with their unit if they have one."""
    return f"{text} ({unit})" if (unit := _unit(settings)) else text


def as_weight(column: Column, settings: Mapping[str, Any]) -> Column:
    return replace(column, unit=_unit(settings))


def _unit(settings: Mapping[str, Any]) -> str:
    return weight_label(settings).partition(" (")[2].removesuffix(")")
