"""Labels such as 3.50, after a spreadsheet has taken them for numbers or for dates."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import permutations

from torsiograph.model.residues import Residues

_NUMBERED = re.compile(r"(\d{1,2})[.,](\d{1,3})")
# 2024-03-01, 01.03.1950, 3/1/50, Mar-50 and Mrz 50.
_MONTHS = "Jan|Feb|M[aä]r|Mrz|Apr|Ma[yi]|Jun|Jul|Aug|Sep|O[ck]t|Nov|De[cz]"
_DATE = re.compile(rf"\d+([-./])\d+\1\d\d+( [\d:]+)?|({_MONTHS})[- ]\d\d|\d\d?(-|\. )({_MONTHS})")
# A bulge or a constriction shifts the numbers along a helix by one or two.
_SLACK = 2


def looks_like_date(label: str) -> bool:
    return bool(_DATE.fullmatch(label))


def restored(labels: Mapping[int, str], residues: Residues) -> dict[int, str]:
    """Those to change, by residue index: 3,32 to 3.32, and 3.5 to 3.50 where a zero was lost.

    Numbers such as 3.49 and 3.50 count residues along helix 3, so a label's neighbours tell
    whether it is 3.50 or, as in 3.4, 3.5, 3.6, really 3.5. One with no neighbours follows the rest.
    """
    matches = {index: _NUMBERED.fullmatch(label) for index, label in labels.items()}
    numbers = {index: (match[1], match[2]) for index, match in matches.items() if match}
    short = {index for index, (_, place) in numbers.items() if len(place) == 1}

    def agreeing(width: int) -> set[int]:
        """The short ones that fit another label of their helix, if all had so many digits."""
        origins = defaultdict(list)
        for index, (helix, place) in numbers.items():
            origin = residues[index].position - int(place[:2].ljust(width, "0"))
            origins[residues[index].chain, helix].append((index, origin))
        return short & {
            index
            for helix in origins.values()
            for (index, own), (_, other) in permutations(helix, 2)
            if abs(own - other) <= _SLACK
        }

    as_written, padded = agreeing(1), agreeing(2)
    is_usual = len(short) < len(numbers) or all(numbers[index][1] == "5" for index in short)
    lost = short if not as_written - padded and (padded or is_usual) else set()
    mended = {i: f"{helix}.{place}{'0' * (i in lost)}" for i, (helix, place) in numbers.items()}
    return {index: label for index, label in mended.items() if label != labels[index]}
