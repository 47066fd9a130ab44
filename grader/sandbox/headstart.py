"""Starts a fork server. Starting Python takes as long as reading a spec, so the command line starts one first."""

import _socket
import os

from grader.sandbox.interpreter import command, environment

_waiting: list[tuple[int, int]] = []


def start_early() -> None:
    _waiting.append(_start())


def take() -> tuple[int, int]:
    """A server that has been told nothing yet: its process id, and our end of its socket."""
    return _waiting.pop() if _waiting else _start()


def discard() -> None:
    """A server that finds its socket closed ends by itself."""
    while _waiting:
        pid, control = _waiting.pop()
        os.close(control)
        os.waitpid(pid, 0)


def _start() -> tuple[int, int]:
    ours, theirs = (end.detach() for end in _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET))
    argv = command("server")
    streams = [(os.POSIX_SPAWN_DUP2, theirs, 0), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    try:
        # In a session of its own, Ctrl-C does not stop it before it has cleared up.
        return os.posix_spawn(argv[0], argv, environment(), file_actions=streams, setsid=True), ours
    finally:
        os.close(theirs)
