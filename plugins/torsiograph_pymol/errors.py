"""Refusals, which PyMOL prints as one line without a traceback."""

from pymol import CmdException


class PluginError(CmdException):
    """A problem that the user can mend. `message` names its cause and cure."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "torsiograph")


class CancelledError(PluginError):
    """The user stopped the job."""


class ProgramMissingError(PluginError):
    """Nothing says where the backend's program is."""


class BackendLostError(PluginError):
    """The backend ended, or fell silent."""


class ExpiredError(PluginError):
    """The backend no longer knows a handle, as after a restart."""
