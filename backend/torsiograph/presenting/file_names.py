"""Names in place of paths, in whatever is made to be sent to others."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import PureWindowsPath
from typing import Any

from torsiograph.model.summary import Origin, Summary


def without_folders(meta: Summary) -> Callable[[str], str]:
    """Cuts each path of this result's files, wherever it stands in a text, to the file's name.

    Files of one name keep as many folders as tell them apart, as in run1/md.xtc.
    """
    holders = (Origin.of("", meta), *meta.origins)
    given = [each for holder in holders for each in _texts(holder.inputs)]
    given += [each for holder in holders for each in _texts(holder.settings.get("weights"))]
    others = [*meta.sources, *(each for holder in holders for each in _texts(holder.settings))]
    # Either kind of slash may part the names of a result that came from another machine.
    names = {each: path.name for each in others if (path := PureWindowsPath(each)).root}
    names |= _shortest_ends(part for each in given for part in each.split(" + "))
    paths = sorted((path for path, name in names.items() if name and name != path), key=len)
    if not paths:
        return str
    pattern = re.compile("|".join(map(re.escape, reversed(paths))))
    return lambda text: pattern.sub(lambda found: names[found[0]], text)


def _shortest_ends(paths: Iterable[str]) -> dict[str, str]:
    parts = {path: re.split(r"[\\/]+", path.strip("\\/")) for path in paths}
    ends = Counter(tuple(own[-n:]) for own in parts.values() for n in range(1, len(own) + 1))

    def shortest(own: list[str]) -> list[str]:
        return next((own[-n:] for n in range(1, len(own)) if ends[tuple(own[-n:])] == 1), own)

    return {path: "/".join(shortest(own)) for path, own in parts.items()}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
