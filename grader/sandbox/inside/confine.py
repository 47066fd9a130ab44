"""What a worker does to itself before it runs a student's code."""

import contextlib
import ctypes
import os
import signal
import sys
from typing import Any

from grader.sandbox.inside.boot import Installed

if sys.platform != "win32":
    import resource

    _libc = ctypes.CDLL(None, use_errno=True)

OPEN_FILES = 64
# Address space is not memory: big thread stacks and numpy reserve far more than they touch. The harness holds
# the real limit on resident memory, and this cap only stops a single huge request.
ADDRESS_HEADROOM = 1 << 30
PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    if sys.platform == "linux":
        _libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


class Confinement:
    def __init__(self, settings: dict[str, Any], installed: Installed) -> None:
        self.layers: list[str] = []
        self._address_space = 0
        if sys.platform == "linux":
            with open("/proc/self/statm") as statm:
                self._address_space = int(statm.read().split()[0]) * resource.getpagesize()

    def enter(self, request: dict[str, Any], stack: int) -> None:
        os.chdir(request["folder"])
        self._limit(request, stack)
        die_with_parent()
        os.environ["TMPDIR"] = os.environ["HOME"] = os.getcwd()

    def _limit(self, request: dict[str, Any], stack: int) -> None:
        if sys.platform == "win32":
            return
        caps = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: request["lifetime"],  # ends a worker whose harness was killed or suspended
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_FSIZE: request["disk"],
        }
        if sys.platform == "linux":
            caps[resource.RLIMIT_AS] = self._address_space + request["memory"] + stack + ADDRESS_HEADROOM
            with contextlib.suppress(ValueError):
                resource.setrlimit(
                    resource.RLIMIT_STACK, (stack, resource.getrlimit(resource.RLIMIT_STACK)[1])
                )
        for kind, cap in caps.items():
            with contextlib.suppress(ValueError):  # a lower cap is in force already
                resource.setrlimit(kind, (cap, cap))
