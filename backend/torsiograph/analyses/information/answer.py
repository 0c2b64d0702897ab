"""What an information result says, in plain words."""

from collections.abc import Iterator

from torsiograph.analyses.information.result import Information
from torsiograph.presenting.plain_words import coupled_pairs, the_runs


def answer(result: Information) -> Iterator[str]:
    yield (
        f"This report follows {len(result.protein.residues):,} residues through "
        f"{the_runs(result.meta)}, and asks which of them change shape together, so that the shape "
        "of one tells something of the other's."
    )
    yield from coupled_pairs(result, result.choose)
