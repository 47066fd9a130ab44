"""Workers forked from a lean server: the quick way, for Linux."""

import contextlib
import marshal
import os
import select
import struct
from _socket import AF_UNIX, SCM_RIGHTS, SHUT_WR, SOCK_SEQPACKET, SOL_SOCKET, socketpair
from subprocess import DEVNULL
from typing import Any

from grader.sandbox.interface import SandboxFault
from grader.sandbox.interpreter import OWN, Interpreter, start
from grader.sandbox.process import Prints, Process

CHUNK = 1 << 16
_spares: list[tuple[Any, Any]] = []


def start_early() -> None:
    """Start a server while the spec loads, which takes as long. If it is never used, it ends with us."""
    _spares.append(_start(OWN))


def _start(python: Interpreter) -> tuple[Any, Any]:
    control, theirs = socketpair(AF_UNIX, SOCK_SEQPACKET)
    with contextlib.closing(theirs):
        # In a session of its own, Ctrl-C does not stop it before it has cleared up.
        return control, start(python, "server", stdin=theirs.fileno(), stdout=DEVNULL)


class ForkServer:
    def __init__(self, settings: dict[str, Any], python: Interpreter) -> None:
        self._control, self._server = _spares.pop() if _spares and python is OWN else _start(python)
        try:
            self.ask(marshal.dumps(settings))
        except BaseException:
            self.close()
            raise

    def launch(self, request: dict[str, Any]) -> Process:
        (their_requests, requests), (replies, their_replies), (prints, their_prints) = (
            os.pipe() for _ in "123"
        )
        theirs = [their_requests, their_replies, their_prints]
        # If the server has gone, the worker's pipes close at once, and that is reported.
        with contextlib.suppress(OSError):
            self._control.sendmsg(
                [marshal.dumps(request)], [(SOL_SOCKET, SCM_RIGHTS, struct.pack("3i", *theirs))]
            )
        for pipe in theirs:
            os.close(pipe)
        return ForkedProcess(self, requests, replies, prints)

    def ask(self, message: bytes) -> dict[str, Any]:
        try:
            self._control.send(message)
            reply: dict[str, Any] = marshal.loads(self._control.recv(CHUNK))
        except (OSError, EOFError):
            raise SandboxFault("the fork server has stopped") from None
        if "fault" in reply:
            raise SandboxFault(f"the fork server failed: {reply['fault']}")
        return reply

    def close(self) -> None:
        with contextlib.suppress(OSError), contextlib.closing(self._control):
            self._control.shutdown(SHUT_WR)
            self._server.wait()


class ForkedProcess(Process):
    keeps_order = True

    def __init__(self, server: ForkServer, requests: int, replies: int, prints: int) -> None:
        self.prints = Prints()
        self._server, self._requests, self._replies, self._prints = server, requests, replies, prints
        self._unsent = memoryview(b"")
        os.set_blocking(requests, False)
        self._poll = select.poll()
        self._poll.register(replies, select.POLLIN)
        self._poll.register(prints, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data if self._unsent else data)
        self._write()
        if self._unsent:
            self._poll.register(self._requests, select.POLLOUT)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")

    def receive(self, seconds: float) -> bytes | None:
        reply = None
        for pipe, _ in self._poll.poll(seconds * 1000):
            if pipe == self._replies:
                reply = os.read(pipe, CHUNK)
            elif pipe == self._requests:
                self._write()
                if not self._unsent:
                    self._poll.unregister(pipe)
            elif printed := os.read(pipe, CHUNK):
                self.prints.add(printed)
            else:
                self._poll.unregister(pipe)
        return reply

    def stop(self) -> int:
        try:
            status: int = self._server.ask(b"x")["status"]
            os.set_blocking(self._prints, False)
            with contextlib.suppress(BlockingIOError):
                self.prints.add(os.read(self._prints, CHUNK))
            return status
        finally:
            for pipe in (self._requests, self._replies, self._prints):
                os.close(pipe)
