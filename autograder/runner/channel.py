"""Length-prefixed messages on a socket."""

import select
import socket
import struct
from collections.abc import Callable
from contextlib import suppress

from autograder.runner.wire import MAX_BYTES, WireError

HEADER = struct.Struct("!I")


class Channel:
    """Sends and receives messages. On a time-out, `waiting` runs and may raise to give up."""

    def __init__(self, peer: socket.socket, waiting: Callable[[], None] = lambda: None) -> None:
        self.peer = peer
        self._waiting = waiting
        self._awaited = 0  # the poll event that an unfinished send or receive needs

    def is_blocked(self) -> bool:
        """Whether a send or receive is under way that only the peer can move on."""
        poll = select.poll()
        poll.register(self.peer, self._awaited)
        return bool(self._awaited) and not poll.poll(0)

    def send(self, data: bytes) -> None:
        unsent = memoryview(HEADER.pack(len(data)) + data)
        while unsent:
            with suppress(TimeoutError):
                unsent = unsent[self.peer.send(unsent) :]
            self._awaited = select.POLLOUT if unsent else 0
            self._waiting()

    def receive(self) -> bytes:
        (size,) = HEADER.unpack(self._read(HEADER.size))
        if size > MAX_BYTES:
            raise WireError(f"the reply is larger than the limit of {MAX_BYTES >> 20} MB")
        return self._read(size)

    def _read(self, size: int) -> bytes:
        data = bytearray(size)
        unfilled = memoryview(data)
        while unfilled:
            with suppress(TimeoutError):
                if not (count := self.peer.recv_into(unfilled)):
                    raise ConnectionResetError
                unfilled = unfilled[count:]
            self._awaited = select.POLLIN if unfilled else 0
            self._waiting()
        return bytes(data)
