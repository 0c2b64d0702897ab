"""A ZeroMQ DEALER socket (ZMTP 3.1, mechanism NULL) on the standard library."""

from __future__ import annotations

import select
import socket
import struct
import threading
from contextlib import suppress
from typing import Sequence

_MORE, _LONG, _COMMAND = 1, 2, 4
_GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"NULL".ljust(52, b"\0")
_READY = b"\x05READY\x0bSocket-Type\0\0\0\x06DEALER"
_PIECE = 1 << 18


class Dealer:
    """Raises OSError when the peer closes, is no ZeroMQ socket, or stalls for `patience` seconds.

    Any thread may send, and one may receive.
    """

    def __init__(self, host: str, port: int, patience: float) -> None:
        self._socket = socket.create_connection((host, port), patience)
        self._sending = threading.Lock()
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._shake_hands()
        except OSError:
            self.close()
            raise

    def send(self, frames: Sequence[bytes]) -> None:
        with self._sending:
            for number, frame in enumerate(frames, 1):
                self._write(_MORE if number < len(frames) else 0, frame)

    def ping(self) -> bool:
        """Ask for a sign of life. False if a message is on its way out, which has its own limit."""
        if not self._sending.acquire(blocking=False):
            return False
        try:
            self._write(_COMMAND, b"\x04PING\0\0")
        finally:
            self._sending.release()
        return True

    def receive(self, timeout: float) -> list[bytes] | None:
        """A message's frames; none for a heartbeat; None if nothing came in time."""
        if not select.select([self._socket], [], [], timeout)[0]:
            return None
        frames: list[bytes] = []
        while True:
            flags, frame = self._read_frame()
            if not flags & _COMMAND:
                frames.append(frame)
                if not flags & _MORE:
                    return frames
            elif not frames:
                return frames

    def close(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # wakes the receiving thread
        self._socket.close()

    def _shake_hands(self) -> None:
        self._socket.sendall(_GREETING)
        signature = self._read(11)
        if signature[0] != 0xFF or signature[9] != 0x7F or signature[10] < 3:
            raise ConnectionError("what answers there does not speak ZeroMQ")
        self._read(len(_GREETING) - len(signature))
        self._write(_COMMAND, _READY)
        if not self._read_frame()[1].startswith(b"\x05READY"):
            raise ConnectionError("it refused the ZeroMQ handshake")

    def _write(self, flags: int, frame: bytes) -> None:
        if len(frame) < 256:
            self._socket.sendall(bytes([flags, len(frame)]) + frame)
            return
        self._socket.sendall(struct.pack(">BQ", flags | _LONG, len(frame)))
        # The time limit holds for each call, so a slow tunnel gets it afresh for each piece.
        for start in range(0, len(frame), _PIECE):
            self._socket.sendall(memoryview(frame)[start : start + _PIECE])

    def _read_frame(self) -> tuple[int, bytes]:
        flags = self._read(1)[0]
        size = int.from_bytes(self._read(8 if flags & _LONG else 1), "big")
        return flags, self._read(size)

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            piece = self._socket.recv(min(size - len(data), _PIECE))
            if not piece:
                raise ConnectionError("the connection was closed")
            data += piece
        return bytes(data)
