"""Lists of residues or names, as a shell, a viewer or Python gives them."""

import re
from collections.abc import Iterable

Words = str | Iterable["Words"] | None


def words(given: Words) -> list[str]:
    """Of text with commas, plus signs or spaces between, or of lists of such."""
    if given is None or isinstance(given, str | int):
        return re.findall(r"[^,+\s]+", str(given or ""))
    return [word for each in given for word in words(each)]
