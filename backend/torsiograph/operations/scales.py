"""Options that fix a picture's scales, so that several figures can be compared."""

from dataclasses import dataclass
from typing import Annotated

from torsiograph.operations.declaring import Option


@dataclass(frozen=True)
class Scales:
    width_range: Annotated[
        str | None,
        Option("the values of the thinnest and thickest cylinder, such as 10-30", metavar="A-B"),
    ] = None
    color_limit: Annotated[
        float | None, Option("the value at the end of the colour bar", metavar="X")
    ] = None
