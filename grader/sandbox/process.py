"""What the two ways of starting a worker have in common."""

from abc import ABC, abstractmethod
from typing import Any, Protocol

KEPT_PRINTS = 2000  # bytes, from each end


class Prints:
    """Counts all that a process prints, and keeps only its two ends."""

    def __init__(self) -> None:
        self.total = 0
        self.clear()

    def clear(self) -> None:
        self._head, self._tail, self._start = b"", b"", self.total

    def add(self, data: bytes) -> None:
        self.total += len(data)
        room = KEPT_PRINTS - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-KEPT_PRINTS:]

    def text(self) -> str:
        gap = b"\n...\n" if self.total - self._start > 2 * KEPT_PRINTS else b""
        return (self._head + gap + self._tail).decode(errors="replace").replace("\r\n", "\n")


class Process(ABC):
    """The harness's end of one worker."""

    prints: Prints
    keeps_order = False  # whether all that was printed before a reply has arrived by the time that it does

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Send data without blocking, whether or not the worker reads."""

    @abstractmethod
    def receive(self, seconds: float) -> bytes | None:
        """Return some bytes of replies; empty bytes once the pipe is closed; or None if nothing came."""

    @abstractmethod
    def stop(self) -> int:
        """Kill it and whatever it started, and return its exit status."""


class Launcher(Protocol):
    def launch(self, request: dict[str, Any]) -> Process: ...

    def close(self) -> None: ...
