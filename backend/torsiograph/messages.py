"""Findings, notes and refusals: text that knows the options and residues that it names."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, Self

_HYPHEN = re.compile(r"(?<=[ (])-(?=\d)")


class Mention(NamedTuple):
    """An option or a residue that a `Message` names.

    Attributes
    ----------
    kind : {"option", "residue"}
    name : str
        The option's name in Python, or the residue's id.
    value : str
        The option's value, if the message gives one; or other words for the residue, as Trp48.

    Examples
    --------
    >>> print(tg.Mention("option", "block_kl", "0.5"))
    --block-kl 0.5
    """

    kind: Literal["option", "residue"]
    name: str
    value: str = ""

    def __str__(self) -> str:
        if self.kind == "residue":
            return self.value or self.name
        return f"--{self.name.replace('_', '-')} {self.value}".rstrip()


class Message(str):
    """A sentence as the shell words it. Another interface words its `parts` in its own way.

    Parameters
    ----------
    *parts : str or Mention
        Text, other messages, options and residues, in order.

    Examples
    --------
    >>> finding = tg.load("change").findings[2]
    >>> "A:38" in finding.residues
    True
    """

    parts: tuple[str | Mention, ...]

    def __new__(cls, *parts: str | Mention) -> Self:
        message = super().__new__(cls, "".join(map(str, parts)))
        nested = (part.parts if isinstance(part, Message) else (part,) for part in parts)
        message.parts = tuple(each for part in nested for each in part if each)
        return message

    @property
    def mentions(self) -> list[Mention]:
        """The options and residues that it names."""
        return [part for part in self.parts if isinstance(part, Mention)]

    @property
    def residues(self) -> list[str]:
        """The ids of the residues that it names."""
        return [each.name for each in self.mentions if each.kind == "residue"]


def worded(sentence: str, words: Callable[[str], str]) -> str:
    """The sentence, with these `words` for the id of each residue that it names."""
    if not isinstance(sentence, Message) or not sentence.residues:
        return sentence
    return Message(
        *(
            residue(part.name, words(part.name))
            if isinstance(part, Mention) and part.kind == "residue"
            else part
            for part in sentence.parts
        )
    )


def with_minus_signs(sentence: str) -> str:
    """The sentence with − in place of the hyphen that Python gives a negative number."""
    parts = Message(sentence).parts
    return Message(*(_HYPHEN.sub("−", each) if isinstance(each, str) else each for each in parts))


def option(name: str, value: object = "") -> Mention:
    return Mention("option", name, str(value))


def residue(id: str, words: str = "") -> Mention:
    return Mention("residue", str(id), str(words))


def joined(items: Iterable[str | Mention], separator: str = ", ") -> Message:
    return Message(*[part for item in items for part in (separator, item)][1:])


def as_notes(notes: Iterable[str]) -> list[str]:
    """As they follow the findings."""
    return [Message("Note: ", note) for note in notes]


def counted(count: float, noun: str) -> str:
    """Such as `1 frame` and `2,001 frames`."""
    return f"{int(count):,} {noun}{'s' * int(count != 1)}"


def listed(items: Iterable[object], most: int) -> Message:
    """Such as `A:1, A:2 and 5 more`."""
    words = [item if isinstance(item, Message | Mention) else str(item) for item in items]
    return Message(joined(words[:most]), f" and {len(words) - most:,} more" * (len(words) > most))


def in_prose(items: Sequence[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def would_have_been_seen(change: float, measure: str, most: float = math.inf) -> str:
    """To follow a sentence that says that nothing changes; empty where nothing could be tested.

    No change in this `measure` can exceed `most`.
    """
    if not math.isfinite(change):
        return ""
    if change > most:
        return " These runs are too few to show a change of any size."
    return f" A change of {change:.2g} {measure} would typically have been seen."
