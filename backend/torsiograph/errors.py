"""Refusals. Each message names the file or residue, the cause and the cure."""

from collections.abc import Sequence

from torsiograph.messages import Mention, Message


class TorsiographError(Exception):
    """A problem that the user can mend. Interfaces show it without a traceback.

    Parameters
    ----------
    *parts : str or Mention
        The text of the refusal, with the options and residues that it names.

    Attributes
    ----------
    message : Message
        Those parts, joined as the shell prints them.

    Examples
    --------
    >>> try:
    ...     tg.read_angles("oxidized.pdb", "oxidized-1.xtc", stride=0)
    ... except tg.TorsiographError as error:
    ...     print(error)
    stride is 0. Give 1 or more.
    """

    def __init__(self, *parts: str | Mention) -> None:
        self.message = Message(*parts)
        super().__init__(str(self.message))


class InputError(TorsiographError, ValueError):
    """A file or array cannot be analysed as it is."""


class ArgumentError(TorsiographError, ValueError):
    """A setting is unknown or out of range."""


class SelectionError(ArgumentError):
    """A residue or selection matches nothing, or is ambiguous."""

    is_ambiguous = False


class TooFewFramesError(InputError):
    """There are too few frames for the analysis."""


class TooLargeError(TorsiographError):
    """The job would not fit in memory or on disk."""


class StorageError(TorsiographError):
    """A result or file cannot be written or opened."""


class CancelledError(TorsiographError):
    """The user stopped the job."""


def require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ArgumentError(f"{name} is {value!r}. Choose from {', '.join(choices)}.")
