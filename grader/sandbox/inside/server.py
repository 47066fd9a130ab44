"""The fork server: on request it forks one worker, and later kills and reaps it."""

import contextlib
import marshal
import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from grader.sandbox.inside import boot, worker
from grader.sandbox.inside.confine import Confinement
from grader.sandbox.inside.folders import remove


def main(stdlib: list[str]) -> None:
    control = socket.socket(fileno=os.dup(0))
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


def _serve(control: socket.socket, confinement: Confinement) -> None:
    while True:
        message, pipes, _, _ = socket.recv_fds(control, 1 << 16, 3)
        if not message:
            return
        request = marshal.loads(message)
        confine = confinement.prepare(request)
        if not (pid := os.fork()):
            control.close()
            _become_worker(request, pipes, confine)
        for pipe in pipes:
            os.close(pipe)
        try:
            control.recv(1)
        finally:
            os.kill(pid, signal.SIGKILL)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        control.send(marshal.dumps({"status": status}))


def _become_worker(request: dict[str, Any], pipes: list[int], confine: Callable[[], list[str]]) -> None:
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
