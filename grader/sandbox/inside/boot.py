"""What a fork server or a spawned worker does once, before it meets any student."""

import gc
import importlib
import os
import site
import sys
from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

# Solvers import these all the time. Loaded here, they are paid for once and not by each student.
COMMON = ("collections", "copy", "dataclasses", "functools", "heapq", "itertools", "math", "queue", "typing")


class Installed(NamedTuple):
    """The files outside its scratch folder that a worker may read."""

    stdlib: list[str]
    packages: list[str]
    tools: tuple[str, ...]  # a compiler's, if there is one


def preload() -> None:
    for name in COMMON:
        importlib.import_module(name)
    if sys.platform == "linux":
        _load_sandbox_libraries()
    site.setquit()  # exit() and quit(), which -S leaves out


def _load_sandbox_libraries() -> None:
    """They look for libc through ctypes.util, which imports a dozen modules and runs ldconfig. Told of no
    library, they use the one that Python is linked with, and the server starts in half the time.
    """
    import ctypes

    stand_in: Any = SimpleNamespace(find_library=lambda name: None)
    sys.modules["ctypes.util"] = vars(ctypes)["util"] = stand_in
    importlib.import_module("grader.sandbox.inside.landlock")
    importlib.import_module("grader.sandbox.inside.seccomp").if_supported(
        False
    )  # built now, while the harness is busy
    del sys.modules["ctypes.util"]


def load_packages(settings: dict[str, Any], stdlib: list[str]) -> Installed:
    """Import the listed packages, and note where they and all that they need lie."""
    before = set(sys.modules)
    for name in settings["packages"]:
        importlib.import_module(name)
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")  # to be seeded for each case

    paths = []
    for name, module in list(sys.modules.items()):
        if name not in before and "." not in name and name not in sys.stdlib_module_names:
            for path in getattr(module, "__path__", None) or [getattr(module, "__file__", None)]:
                paths += [path, f"{path}.libs"] if path else []  # wheels keep their shared libraries beside
    return Installed(stdlib, [path for path in paths if os.path.exists(path)], settings["tools"])


def finish(stdlib: list[str]) -> None:
    """Put the harness and every unlisted package out of an import's reach."""
    sys.path[:] = stdlib
    for name in list(sys.modules):
        if name.partition(".")[0] in ("grader", "landlockpy", "seccompy"):
            del sys.modules[name]
    sys.path_importer_cache.clear()
    _reopen_streams()
    sys.dont_write_bytecode = True
    vars(sys.modules.get("ctypes", sys)).pop("util", None)
    gc.set_threshold(50_000)  # a search makes many small objects and few cycles
    gc.freeze()  # or each worker's first collection would copy every page that it shares with the server


def _reopen_streams() -> None:
    """A stream remembers whether it can seek. A worker's are pipes, whatever the server's were."""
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
    """The same files, less any installed packages. Rules can only allow, so a folder above those is split up."""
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
