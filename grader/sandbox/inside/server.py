"""The fork server: on request it forks one worker, and later kills and reaps it."""

import contextlib
import marshal
import os
import struct
from _socket import CMSG_LEN, socket
from collections.abc import Callable
from typing import Any

from grader.sandbox.inside import boot, worker
from grader.sandbox.inside.confine import Confinement
from grader.sandbox.inside.folders import remove

PIPES = struct.Struct("3i")
KILL = 9


def main(stdlib: list[str]) -> None:
    control = socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    boot.preload()
    if not (first := control.recv(1 << 20)):
        return
    settings = marshal.loads(first)
    try:
        confinement = Confinement(settings, boot.load_packages(settings, stdlib))
        boot.finish(stdlib)
        control.send(marshal.dumps({}))
        _serve(control, confinement)
    except Exception as error:
        with contextlib.suppress(OSError):
            control.send(marshal.dumps({"fault": f"{type(error).__name__}: {error}"}))
    finally:
        # The harness closes the socket when it ends, however it ends, so nothing outlives it.
        remove(settings["base"])
        os._exit(0)


def _serve(control: socket, confinement: Confinement) -> None:
    """Each page that this loop touches faults again after each fork, so it keeps to the bare calls."""
    while True:
        message, rights, _, _ = control.recvmsg(1 << 16, CMSG_LEN(PIPES.size))
        if not message:
            return
        request, pipes = marshal.loads(message), PIPES.unpack(rights[0][2])
        confine = confinement.prepare(request)
        if not (pid := os.fork()):
            control.close()
            _become_worker(request, pipes, confine)
        for pipe in pipes:
            os.close(pipe)
        try:
            control.recv(1)
        finally:
            os.kill(pid, KILL)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, KILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        control.send(marshal.dumps({"status": status}))


def _become_worker(request: dict[str, Any], pipes: tuple[int, ...], confine: Callable[[], list[str]]) -> None:
    try:
        requests, replies, prints = pipes
        os.setpgid(0, 0)
        os.dup2(prints, 1)
        os.dup2(prints, 2)
        os.close(prints)
        worker.run(requests, replies, request, confine)
    except Exception as error:
        os.write(2, f"{type(error).__name__}: {error}".encode())
    finally:
        os._exit(1)
