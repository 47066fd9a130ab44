"""What goes into the sandbox, and what comes out."""

import marshal
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from grader.errors import GraderError
from grader.sandbox.inside import wire

MB = 1 << 20
DISK_LIMIT = 64 * MB
PRINT_LIMIT = 64 * MB
THREAD_LIMIT = 128


class SandboxFault(GraderError):
    """The harness failed, through no fault of the code that it was to run."""


class Program(NamedTuple):
    """Code to run. It holds no path of this machine."""

    files: dict[str, bytes]
    submit: str
    adapter: str | None
    function: str
    import_seconds: float
    memory_mb: int
    depth: int  # of recursion, in the deepest call
    lifetime: int  # CPU seconds that no run within its limits can reach
    may: Literal["", "exec", "spawn"] = ""  # become another executable; or, for a compiler, also start some


class Request:
    """One call of the program's function, encoded once for every student."""

    def __init__(
        self,
        arguments: list[Any],
        seconds: float,
        answer_bytes: int,
        depth: int = 0,
        problem_at: int | None = None,  # this argument describes a start, and becomes a `problem`
        each_at: int | None = None,  # this argument is a list, and the function is called for each item
    ) -> None:
        self.seconds, self.answer_bytes, self._depth = seconds, answer_bytes, depth
        # Version 2 shares no objects, so a solver that changes one argument cannot change another.
        self._arguments = marshal.dumps((arguments, problem_at, each_at), 2)

    def body(self, reload: bool) -> bytes:
        return wire.CALL_HEADER.pack(reload, self.answer_bytes // 8, self._depth) + self._arguments


class Ending(Enum):
    ANSWERED = auto()
    RAISED = auto()
    DIED = auto()
    GARBLED = auto()  # wrote something other than a reply to the harness's pipe
    OVERSIZE = auto()
    CPU = auto()
    ASLEEP = auto()
    STARVED = auto()  # ready to run, but the machine kept it waiting
    MEMORY = auto()
    PRINTS = auto()
    DISK = auto()
    THREADS = auto()


class Facts(NamedTuple):
    ending: Ending
    data: bytes = b""  # JSON from the worker: its answer, its exception, or where it was when stopped
    status: int | None = None  # of a process that died: its exit status, or minus its signal
