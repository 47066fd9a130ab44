"""What a fork server or a spawned worker does once, before it meets any student."""

import gc
import importlib
import os
import site
import sys
from collections.abc import Callable, Iterable, Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

from grader.sandbox.inside.channel import Channel

# Solvers import these all the time. Loaded here, they are paid for once and not by each student.
COMMON = (
    "bisect",
    "collections",
    "copy",
    "dataclasses",
    "functools",
    "heapq",
    "itertools",
    "math",
    "queue",
    "typing",
)


class Installed(NamedTuple):
    """The files outside its scratch folder that a worker may read."""

    stdlib: list[str]
    packages: list[str]
    tools: tuple[str, ...]  # a compiler's, if there is one
    listed: tuple[str, ...] = ()  # the packages' names


# What a confined process goes on to do: with its pipes, its request, what confines it, and what it may read.
Work = Callable[[Channel, dict[str, Any], dict[str, Any], Installed], None]


def preload() -> None:
    for name in COMMON:
        importlib.import_module(name)
    if sys.platform == "linux":
        _load_sandbox_libraries()
    site.setquit()  # exit() and quit(), which -S leaves out


def _load_sandbox_libraries() -> None:
    """Import them without ctypes.util, which imports a dozen modules and runs ldconfig to find libc. Told of no
    library, they use the one that Python is linked with, and the server starts in half the time.
    """
    import ctypes

    stand_in: Any = SimpleNamespace(find_library=lambda name: None)
    sys.modules["ctypes.util"] = vars(ctypes)["util"] = stand_in
    importlib.import_module("grader.sandbox.inside.landlock")
    importlib.import_module("grader.sandbox.inside.seccomp").if_supported()
    del sys.modules["ctypes.util"]


def installed(settings: dict[str, Any], stdlib: list[str]) -> Installed:
    if not (listed := settings["packages"]):
        return Installed(stdlib, [], settings["tools"])
    from grader.sandbox.inside import packages  # slow to import, and most exercises list none

    return Installed(stdlib, packages.load(listed), settings["tools"], listed)


def finish(installed: Installed) -> None:
    """Put the harness and every unlisted package out of an import's reach."""
    sys.path[:] = installed.stdlib
    for name in list(sys.modules):
        if name.partition(".")[0] in ("grader", "landlockpy", "seccompy"):
            del sys.modules[name]
    sys.path_importer_cache.clear()
    _reopen_streams()
    sys.dont_write_bytecode = True
    vars(sys.modules.get("ctypes", sys)).pop("util", None)
    gc.freeze()  # or each worker's first collection would copy every page that it shares with the server


def _reopen_streams() -> None:
    """Open the streams again as pipes, since a stream remembers whether it can seek."""
    reader, writer = os.pipe()
    for number, name in ((1, "stdout"), (2, "stderr")):
        kept = os.dup(number)
        os.dup2(writer, number)
        stream = open(number, "w", encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115
        vars(sys).update({name: stream, f"__{name}__": stream})
        os.dup2(kept, number)
        os.close(kept)
    os.close(reader)
    os.close(writer)


def is_site(name: str) -> bool:
    return name in ("site-packages", "dist-packages")


def without_sites(paths: Iterable[str]) -> Iterator[str]:
    """Yield the same files, less any installed packages. Rules can only allow, so a folder above those is split up."""
    for path in dict.fromkeys(map(os.path.realpath, paths)):
        names = os.listdir(path) if os.path.isdir(path) else []
        pythons = [
            name for name in names if name.startswith("python") and os.path.isdir(os.path.join(path, name))
        ]
        if pythons or any(map(is_site, names)):
            yield from (
                os.path.join(path, name) for name in names if name not in pythons and not is_site(name)
            )
        elif os.path.exists(path):
            yield path
