"""Refusals. Each message names the file or residue, the cause and the cure."""


class TorsiographError(Exception):
    """A problem that the user can mend; interfaces show it without a traceback."""


class InputError(TorsiographError, ValueError):
    """A file or array cannot be analysed as it is."""


class ArgumentError(TorsiographError, ValueError):
    """A setting is unknown or out of range."""


class SelectionError(ArgumentError):
    """A residue or selection matches nothing, or is ambiguous."""


class TooFewFramesError(InputError):
    """There are too few frames for the analysis."""


class TooLargeError(TorsiographError):
    """The job would not fit in memory or on disk."""


class StorageError(TorsiographError):
    """A result or file cannot be written or opened."""


class CancelledError(TorsiographError):
    """The user stopped the job."""
