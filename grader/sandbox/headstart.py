"""Starts fork servers. Starting Python takes as long as reading a spec, so the command line starts its own first."""

import _socket
import os

from grader.sandbox.interpreter import command, environment

_waiting: list[tuple[int, int]] = []


def start_early(count: int) -> None:
    _waiting.extend(_start() for _ in range(count))


def take() -> tuple[int, int]:
    """A server that has been told nothing yet: its process id, and our end of its socket."""
    return _waiting.pop() if _waiting else _start()


def keep_only(index: int | None) -> None:
    """After a fork, each lane keeps one. A server ends by itself once nobody holds its socket."""
    for position, (_, control) in enumerate(_waiting):
        if position != index:
            os.close(control)
    _waiting[:] = [server for position, server in enumerate(_waiting) if position == index]


def _start() -> tuple[int, int]:
    ours, theirs = (end.detach() for end in _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET))
    argv = command("server")
    streams = [(os.POSIX_SPAWN_DUP2, theirs, 0), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    try:
        # In a session of its own, Ctrl-C does not stop it before it has cleared up.
        return os.posix_spawn(argv[0], argv, environment(), file_actions=streams, setsid=True), ours
    finally:
        os.close(theirs)
