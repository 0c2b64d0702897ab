"""What a search for conformations says, in plain words."""

from collections.abc import Iterator

import numpy as np

from torsiograph.analyses.conformations.result import Conformations
from torsiograph.messages import Message, counted, in_prose
from torsiograph.presenting.plain_words import some_residues, the_runs


def answer(found: Conformations) -> Iterator[str]:
    meta, residues = found.meta, found.tables["residues"]
    yield (
        f"This report asks whether {len(found.protein.residues):,} residues keep to one shape "
        f"through {the_runs(meta)}, or switch between several."
    )
    if meta.conformations == 1:
        yield "No second shape stands out from drift and from the flips of single residues."
        return
    table = found.tables["conformations"]
    shares = in_prose([f"{share:.0%}" for share in table["population"]])
    if meta.supported < meta.conformations:
        yield (
            f"As asked, the frames were cut into {meta.conformations} groups ({shares}), but the "
            f"test supports only {counted(meta.supported, 'shape')}."
        )
    else:
        yield f"They take {meta.conformations} shapes, in {shares} of the frames."
    if meta.supported > 2 and "side" in table:
        first = table["population"][table["side"] == 1].sum()
        yield f"The main divide parts them into two families, of {first:.0%} and {1 - first:.0%}."
    leading = np.argsort(-residues["separation"], kind="stable")
    if len(leading := leading[residues["separation"][leading] > 0]):
        yield Message("They differ at ", some_residues(residues["residue"][leading]), ".")
    if meta.equilibrated is False:
        yield "The runs switch too seldom to tell which is the more stable."
