"""What a worker does to itself before it runs a student's code."""

import os
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any, Protocol

from grader.sandbox.inside.boot import Installed

if sys.platform != "win32":
    import resource
if sys.platform == "linux":
    from grader.sandbox.inside import kernel

OPEN_FILES = 64
# Address space is not memory: big thread stacks and numpy reserve far more than they touch. The harness holds
# the real limit on resident memory, and this cap only stops a single huge request.
ADDRESS_HEADROOM = 1 << 30


class Layer(Protocol):
    name: str

    def prepare(self, folder: str, may: str) -> Callable[[], None]:
        """Do all that can be done before the fork, and return the step that is left for the worker."""


class NoCapabilities:
    name = "no capabilities"

    def prepare(self, folder: str, may: str) -> Callable[[], None]:
        return kernel.drop_capabilities


class Confinement:
    def __init__(self, settings: dict[str, Any], installed: Installed) -> None:
        self._layers = _layers(settings, installed) if settings["contain"] else []
        self._address_space = kernel.address_space() if sys.platform == "linux" else 0

    def prepare(self, request: dict[str, Any]) -> Callable[[], dict[str, list[str]]]:
        """Return what confines the process that calls it. That names the layers, and any `ulimit` too low."""
        limits, lacking = _limits(
            request["lifetime"], request["disk"], self._address_space + request["memory"], request["stack"]
        )
        steps = [layer.prepare(request["folder"], request["may"]) for layer in self._layers]

        def confine() -> dict[str, list[str]]:
            os.chdir(request["folder"])
            for step in (*limits, *steps):
                step()
            if sys.platform == "linux":
                kernel.die_with_parent()  # last, because a change of user cancels it
            return {"layers": [layer.name for layer in self._layers], "lacking": lacking}

        return confine


@cache
def _limits(lifetime: int, disk: int, memory: int, stack: int) -> tuple[list[Callable[[], None]], list[str]]:
    if sys.platform == "win32":
        return [], []
    # By the option of `ulimit`: the resource, what the exercise promises of it, and the cap to set.
    wanted = {
        "-c": (resource.RLIMIT_CORE, 0, 0),
        "-t": (resource.RLIMIT_CPU, 0, lifetime),  # ends a worker whose harness was killed or suspended
        "-n": (resource.RLIMIT_NOFILE, OPEN_FILES, OPEN_FILES),
        "-f": (resource.RLIMIT_FSIZE, disk, disk),
    }
    if sys.platform == "linux":
        wanted["-v"] = (resource.RLIMIT_AS, memory + stack, memory + stack + ADDRESS_HEADROOM)
        wanted["-d"] = (resource.RLIMIT_DATA, *wanted["-v"][1:])
        wanted["-s"] = (resource.RLIMIT_STACK, stack, stack)
    steps: list[Callable[[], None]] = []
    lacking = []
    for option, (kind, promised, cap) in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        if ceiling != resource.RLIM_INFINITY:
            cap = min(cap, ceiling)
        if cap < promised:
            lacking.append(option)
        # Students raise the stack's limit themselves, for deep recursion.
        steps.append(partial(resource.setrlimit, kind, (cap, ceiling if option == "-s" else cap)))
    return steps, lacking


def _layers(settings: dict[str, Any], installed: Installed) -> list[Layer]:
    """Return the best layers that this machine can give. The harness's probe decides whether they are enough."""
    layers: list[Layer | None] = []
    if sys.platform == "darwin":
        from grader.sandbox.inside.seatbelt import Seatbelt

        layers = [Seatbelt(installed)]
    elif sys.platform == "linux":
        from grader.sandbox.inside import landlock, seccomp

        kernel.forgo_new_privileges()
        files: Layer | None = landlock.best(installed, settings["base"], settings["landlock_abi"])
        if files is None and os.geteuid() == 0:
            from grader.sandbox.inside import jail

            files = jail.Jail(installed, settings["base"]) if jail.is_possible() else None
        layers = [files, NoCapabilities(), seccomp.if_supported()]
    return [layer for layer in layers if layer]
