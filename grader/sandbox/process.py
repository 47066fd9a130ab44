"""What the two ways of starting a worker have in common."""

import os
import sys
from abc import ABC, abstractmethod
from typing import Any, Protocol

KEPT_PRINTS = 2000  # bytes, from each end

# Some installations of Python cannot start without these. No other variable is passed on.
INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "OPENBLAS_CORETYPE")
FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PATH": "/usr/bin:/bin",
    "HOME": ".",
    "TMPDIR": ".",
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
}
HARNESS_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED


def command(module: str) -> list[str]:
    """A bare Python that runs `main` of a module under inside/."""
    # In a virtual environment on Windows, python.exe only launches the process that must be watched.
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    homes = list(dict.fromkeys([HARNESS_HOME, *search_path()]))
    code = (
        "import sys; del sys.path[0]; stdlib = sys.path[:]; sys.path += sys.argv[1:]; "
        f"from grader.sandbox.inside.{module} import main; main(stdlib)"
    )
    return [python, "-S", "-X", "utf8", "-c", code, *homes]


def search_path() -> list[str]:
    """Where the harness finds installed packages."""
    return [path for path in sys.path if os.path.isabs(path)]


class Prints:
    """Counts all that a process prints, and keeps only its two ends."""

    def __init__(self) -> None:
        self.total = 0
        self._head = self._tail = b""

    def add(self, data: bytes) -> None:
        self.total += len(data)
        room = KEPT_PRINTS - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-KEPT_PRINTS:]

    def text(self) -> str:
        gap = b"\n...\n" if self.total > 2 * KEPT_PRINTS else b""
        return (self._head + gap + self._tail).decode(errors="replace").replace("\r\n", "\n")


class Process(ABC):
    """The harness's end of one worker."""

    prints: Prints

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Never blocks, whether or not the worker reads."""

    @abstractmethod
    def receive(self, seconds: float) -> bytes | None:
        """Some bytes of replies; none at all once the pipe is closed; None if nothing came."""

    @abstractmethod
    def stop(self) -> int:
        """Kill it and whatever it started, and return its exit status."""


class Launcher(Protocol):
    def launch(self, request: dict[str, Any]) -> Process: ...

    def close(self) -> None: ...
