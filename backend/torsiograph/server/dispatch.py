"""The loop that owns the socket: it admits requests, gives each a thread, and sends the replies."""

import os
import secrets
import socket
import threading
import time
import traceback
from collections.abc import Callable
from queue import SimpleQueue

import zmq

from torsiograph.errors import StorageError, TooLargeError, TorsiographError
from torsiograph.runtime.system_errors import cause_and_cure
from torsiograph.server import plates, receiving, results, running, scenes, structures
from torsiograph.server.encodings import encode
from torsiograph.server.protocol import (
    PROTOCOL,
    Header,
    InternalError,
    ProtocolError,
    WrongKeyError,
    version_error,
)
from torsiograph.server.requests import Answer, Method, Request
from torsiograph.server.sentences import with_parts
from torsiograph.server.workspace import Workspace
from torsiograph.version import __version__

MOST_OPEN_REQUESTS = 64
_SECONDS_BETWEEN_REPORTS = 0.2
_SECONDS_TO_TIDY = 2.0
# These never wait, so that they work however many requests are open.
_ANSWERED_AT_ONCE = ("ping", "cancel")
_METHODS: dict[str, Callable[..., Answer]] = {
    "catalogue": running.offered,
    "run": running.run,
    "open": results.open_,
    "structure": results.structure,
    "figure": results.figure,
    "atoms": receiving.atoms,
    "upload": receiving.upload,
    "match": receiving.match,
    "residues": receiving.residues,
    "terms": receiving.terms,
    "draw": scenes.draw,
    "color": scenes.color,
    "table": scenes.table,
    "highlight": scenes.highlight,
    "plate_size": plates.size,
    "plate": plates.plate,
    "disulfide_list": running.disulfide_list,
    "disulfide_scan": running.disulfide_scan,
    "disulfide_edit": running.disulfide_edit,
    "disulfide_files": structures.files,
}


class Dispatcher:
    def __init__(self, router: zmq.Socket, key: str) -> None:
        self._router, self._key = router, key.encode()
        self._methods = {"ping": Method(self._ping), "cancel": Method(self._cancel)}
        self._methods |= {name: Method(function) for name, function in _METHODS.items()}
        self._open: dict[tuple[bytes, str], Request] = {}
        self._workspace = Workspace()
        self._finished: SimpleQueue[tuple[Request, list[bytes]]] = SimpleQueue()
        self._alarm, self._bell = socket.socketpair()

    def run(self, stop: threading.Event) -> None:
        """Serve until `stop` is set or the process is interrupted."""
        poller = zmq.Poller()
        poller.register(self._router, zmq.POLLIN)
        poller.register(self._alarm.fileno(), zmq.POLLIN)
        next_report = 0.0
        try:
            while not stop.is_set():
                ready = dict(poller.poll(round(1000 * _SECONDS_BETWEEN_REPORTS)))
                if self._router in ready:
                    self._receive(*self._router.recv_multipart())
                if self._alarm.fileno() in ready:
                    self._alarm.recv(1)
                    request, reply = self._finished.get()
                    del self._open[request.client, request.header.id]
                    self._send(request, reply)
                if time.monotonic() >= next_report:
                    next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
                    self._report()
                    self._workspace.drop_idle_uploads()
        finally:
            self._cancel_all()

    def _ping(self, request: Request) -> Answer:
        return {"version": __version__, "pid": os.getpid()}

    def _cancel(self, request: Request, id: str) -> Answer:
        if other := self._open.get((request.client, id)):
            other.cancelled = True
        return {"cancelled": other is not None}

    def _receive(self, client: bytes, header: bytes, *rest: bytes) -> None:
        request = Request(self._workspace, client, Header.parse(header), list(rest[1:]))
        try:
            self._admit(request, has_body=bool(rest))
        except TorsiographError as error:
            self._send(request, _refusal(request, error))
            return
        if request.header.method in _ANSWERED_AT_ONCE:
            self._send(request, self._answer(request, rest[0]))
        else:
            self._open[client, request.header.id] = request
            threading.Thread(target=self._work, args=(request, rest[0]), daemon=True).start()

    def _admit(self, request: Request, has_body: bool) -> None:
        header = request.header
        if header.protocol not in ("", PROTOCOL):
            raise version_error(header.protocol)
        if not header.method or not has_body:
            raise ProtocolError(
                f"A request is the header '{PROTOCOL} KEY ID json|tcl METHOD', then a JSON object."
            )
        if not secrets.compare_digest(header.key, self._key):
            raise WrongKeyError(
                "The key is wrong. It changes whenever the backend starts: "
                "use its current connection file."
            )
        if header.method not in self._methods:
            raise ProtocolError(
                f"There is no method {header.method}. Call one of {', '.join(self._methods)}."
            )
        if (request.client, header.id) in self._open:
            raise ProtocolError(f"The id {header.id} is still in use. Give each request its own.")
        if len(self._open) >= MOST_OPEN_REQUESTS and header.method not in _ANSWERED_AT_ONCE:
            raise TooLargeError(f"{MOST_OPEN_REQUESTS} requests are open. Wait for some to end.")

    def _work(self, request: Request, body: bytes) -> None:
        self._finished.put((request, self._answer(request, body)))
        self._bell.send(b".")

    def _answer(self, request: Request, body: bytes) -> list[bytes]:
        try:
            answer = self._methods[request.header.method].call(request, body)
            return [*_reply(request, "ok", answer), *request.attached]
        except TorsiographError as error:
            return _refusal(request, error)
        except OSError as error:
            subject = error.filename or request.header.method
            return _refusal(request, StorageError(f"{subject}: {cause_and_cure(error)}"))
        except Exception as error:
            traceback.print_exc()
            return _refusal(request, InternalError(f"A fault in torsiograph: {error!r}"))

    def _report(self) -> None:
        for request in self._open.values():
            body = dict(zip(("stage", "done", "total"), request.progress, strict=True))
            self._send(request, _reply(request, "progress", body))

    def _send(self, request: Request, frames: list[bytes]) -> None:
        try:
            self._router.send_multipart([request.client, *frames], zmq.DONTWAIT)
        except zmq.ZMQError:  # the client is gone, or has long stopped reading
            request.cancelled = True

    def _cancel_all(self) -> None:
        """Give jobs a moment to remove their drafts."""
        for request in self._open.values():
            request.cancelled = True
        self._workspace.job_lock.acquire(timeout=_SECONDS_TO_TIDY)


def _reply(request: Request, status: str, body: Answer) -> list[bytes]:
    header = request.header
    return [f"{PROTOCOL} {header.id} {status}".encode(), encode(with_parts(body), header.encoding)]


def _refusal(request: Request, error: TorsiographError) -> list[bytes]:
    return _reply(request, "error", {"kind": type(error).__name__, "message": error.message})
