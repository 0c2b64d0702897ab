"""What both ends agree on: the line that announces a backend, headers, and refusals."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from torsiograph.errors import TorsiographError

PROTOCOL = "torsiograph/1"
LARGEST_FRAME = 64 << 20
DEFAULT_CONNECTION_FILE = Path("~/.torsiograph/connection")

_ANNOUNCEMENT = re.compile(r"(torsiograph/\d+) tcp://127\.0\.0\.1:(\d{1,5}) (\w+)\s*", re.ASCII)
_ID = r"[\w-]{1,40}"
_HEADER = re.compile(rf"{PROTOCOL} (\S+) ({_ID}) (json|tcl) (\w{{1,40}})".encode())
_ANY_VERSION = re.compile(rf"(torsiograph/\d{{1,9}}) (?:\S+ ({_ID}) (json|tcl) )?".encode())


class ProtocolError(TorsiographError):
    """A message does not follow the protocol."""


class VersionError(ProtocolError):
    """The two ends speak different versions."""


class WrongKeyError(ProtocolError):
    """The request does not carry the backend's key."""


class ExpiredError(TorsiographError):
    """The backend does not know a handle, or no longer."""


class BackendError(TorsiographError):
    """The backend cannot be started or reached, or has stopped."""


class InternalError(TorsiographError):
    """A fault in the backend itself."""


@dataclass(frozen=True)
class Connection:
    """Where a backend listens, and the key that it demands."""

    port: int
    key: str = field(repr=False)

    @property
    def address(self) -> str:
        return f"tcp://127.0.0.1:{self.port}"

    @property
    def line(self) -> str:
        return f"{PROTOCOL} {self.address} {self.key}"

    @classmethod
    def read(cls, file: Path) -> "Connection":
        try:
            with file.open(encoding="ascii", errors="replace") as lines:
                match = _ANNOUNCEMENT.fullmatch(lines.readline(1000))
        except OSError as error:
            raise BackendError(
                f"Cannot read {file}: {error.strerror}. Start a backend with: torsiograph serve"
            ) from None
        if not match or not 0 < int(match[2]) < 1 << 16:
            raise BackendError(
                f"{file} is not a connection file. Give the one that torsiograph serve wrote."
            )
        if match[1] != PROTOCOL:
            raise version_error(match[1])
        return cls(int(match[2]), match[3])


@dataclass(frozen=True)
class Header:
    """A request's first frame. What cannot be read keeps its default, to address the refusal."""

    protocol: str = ""
    key: bytes = field(default=b"", repr=False)
    id: str = "-"
    encoding: str = "json"
    method: str = ""

    @classmethod
    def parse(cls, frame: bytes) -> "Header":
        if match := _HEADER.fullmatch(frame):
            return cls(PROTOCOL, match[1], *(word.decode() for word in match.groups()[1:]))
        if match := _ANY_VERSION.match(frame):
            request_id, encoding = (match[2] or b"-").decode(), (match[3] or b"json").decode()
            return cls(match[1].decode(), id=request_id, encoding=encoding)
        return cls()


def version_error(other: str) -> VersionError:
    return VersionError(
        f"One end speaks {PROTOCOL} and the other {other}. Use the same release of torsiograph "
        "at both, and run torsiograph install again for a viewer."
    )
