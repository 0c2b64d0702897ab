"""The networks of residues, by their features and matrix."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from torsiograph.errors import ArgumentError
from torsiograph.messages import option


class Kind(NamedTuple):
    """The `estimator` lies in residues/, and is imported when first needed.

    `label` names an entry, for a figure.
    """

    estimator: str
    name: str
    label: str


KINDS = {
    ("rotamers", "inverse"): Kind("rotamers:Rotamers", "Rotamer network", "Direct coupling"),
    ("contacts", "occupancy"): Kind("contacts:Occupancy", "Contact network", "Occupancy"),
    ("positions", "correlation"): Kind(
        "positions:CrossCorrelation", "Dynamic cross-correlation", "Correlation"
    ),
    ("positions", "inverse"): Kind(
        "positions:Inverse", "Direct couplings of positions", "Inverse covariance (1/Å²)"
    ),
    ("positions", "lmi"): Kind(
        "positions:LinearInformation", "Linear generalized correlation", "Generalized correlation"
    ),
    ("positions", "mi"): Kind(
        "positions:NeighbourInformation", "Generalized correlation", "Generalized correlation"
    ),
}


def kind_of(settings: Mapping[str, Any]) -> Kind:
    return KINDS[settings["features"], settings["matrix"]]


def chosen_settings(features: str, matrix: str, estimator: str, fit: str | None) -> dict[str, Any]:
    """The options of `network` as a result keeps them, if they go together."""
    with_features = option("features", features)
    if fit is not None and features != "positions":
        raise ArgumentError(option("fit"), " is for ", option("features", "positions"), " alone.")
    if features == "dihedrals":
        if matrix == "lmi":
            wanted = option("features", "positions")
            raise ArgumentError(
                option("matrix", matrix), " needs ", wanted, ". For dihedrals, use mi."
            )
        return {"matrix": matrix, "estimator": estimator}
    if estimator != "auto":
        raise ArgumentError(
            option("estimator"), " is for dihedrals. Leave it out with ", with_features, "."
        )
    offered = [own for each, own in KINDS if each == features]
    if len(offered) == 1 and matrix != "inverse":
        raise ArgumentError(
            with_features, " has one matrix only. Leave out ", option("matrix"), "."
        )
    if len(offered) == 1:
        return {"features": features, "matrix": offered[0]}
    if matrix not in offered:
        raise ArgumentError(
            "With ", with_features, ", give ", option("matrix"), f" one of {', '.join(offered)}."
        )
    return {"features": features, "matrix": matrix, "fit": fit}
