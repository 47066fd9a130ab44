"""The fork server: on request it forks one worker, and later kills and reaps it."""

import contextlib
import marshal
import os
import struct
from _socket import CMSG_LEN, socket
from collections.abc import Callable

from grader.sandbox.inside import boot
from grader.sandbox.inside.channel import Channel
from grader.sandbox.inside.confine import Confinement
from grader.sandbox.inside.folders import remove

PIPES = struct.Struct("3i")
KILL = 9


def main(stdlib: list[str], work: boot.Work) -> None:
    control = socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    boot.preload()
    if not (first := control.recv(1 << 20)):
        return
    settings = marshal.loads(first)
    become_worker = None
    try:
        # A package may write its settings in the working folder as it is imported.
        os.mkdir(loading := os.path.join(settings["base"], "loading"))
        os.chdir(loading)
        installed = boot.installed(settings, stdlib)
        os.chdir("/")
        remove(loading)
        confinement = Confinement(settings, installed)
        boot.finish(installed)
        control.send(marshal.dumps({}))
        become_worker = _serve(control, confinement, installed, work)
    except Exception as error:
        with contextlib.suppress(OSError):
            control.send(marshal.dumps({"fault": f"{type(error).__name__}: {error}"}))
    finally:
        if not become_worker:  # the harness closes the socket however it ends, so nothing outlives it
            remove(settings["base"])
            os._exit(0)
    become_worker()


def _serve(
    control: socket, confinement: Confinement, installed: boot.Installed, work: boot.Work
) -> Callable[[], None] | None:
    """Fork workers until the harness has gone, and then return None. In each child, return that child's work."""
    # Each page that this loop touches faults again after each fork, so it keeps to the bare calls.
    while True:
        message, rights, _, _ = control.recvmsg(1 << 16, CMSG_LEN(PIPES.size))
        if not message:
            return None
        request, pipes = marshal.loads(message), PIPES.unpack(rights[0][2])
        confine = confinement.prepare(request)
        if not (pid := os.fork()):
            control.close()
            os.setpgid(0, 0)
            requests, replies, prints = pipes
            os.dup2(prints, 1)
            os.dup2(prints, 2)
            os.close(prints)
            return lambda: work(Channel(requests, replies), request, confine(), installed)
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
