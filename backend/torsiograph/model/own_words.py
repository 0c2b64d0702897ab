"""The user's labels and groups, as the terms of a selection."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

LABEL, GROUP = "label", "group"
_PLAIN_TERM = re.compile(r"[^,\s]+")


class OwnWords:
    """Takes each residue's chain, label, groups, and name as it is printed with its label."""

    def __init__(self, residues: Iterable[tuple[str, str, Sequence[str], str]]) -> None:
        self._members: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._words: set[str] = set()
        for index, (chain, label, groups, printed) in enumerate(residues):
            self._words.update(filter(None, (label, printed, *groups)))
            for kind, word in [(LABEL, label)] * bool(label) + [(GROUP, each) for each in groups]:
                for spelling in word, f"{chain}:{word}":
                    self._members[kind, spelling].append(index)
        self._any_case: dict[tuple[str, str], list[int]] = defaultdict(list)
        for (kind, spelling), members in self._members.items():
            self._any_case[kind, spelling.casefold()] += members
        spaced = (word for word in self._words if not _PLAIN_TERM.fullmatch(word))
        words = "|".join(map(re.escape, sorted(spaced, key=len, reverse=True)))
        whole = rf"(?:[^,\s]*:)?(?i:{words})(?![^,\s])|" if words else ""
        self._term = re.compile(whole + _PLAIN_TERM.pattern)

    def terms(self, text: str) -> list[str]:
        """Commas and spaces part the terms, but not those within a word, as in `binding site`."""
        return self._term.findall(text)

    def others(self, text: str) -> list[str]:
        """The terms that are none of these words."""
        known = {word.casefold() for word in self._words}
        return [term for term in self.terms(text) if not known & _spellings(term)]

    def members(self, kind: str, word: str) -> list[int]:
        """The residues with this label, or of this group. `B:TM3` keeps to one chain."""
        found = self._members.get((kind, word)) or self._any_case.get((kind, word.casefold()))
        return sorted(set(found or ()))


def _spellings(term: str) -> set[str]:
    """As it is, and without a prefix such as `B:` or `group:`."""
    return {term.casefold(), term.partition(":")[2].casefold()}
