"""What goes into the sandbox, and what comes out."""

import math
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from grader.errors import GraderError
from grader.sandbox.inside import wire

MB = 1 << 20
DISK_LIMIT = 64 * MB
PRINT_LIMIT = 64 * MB
THREAD_LIMIT = 128
BYTES_A_BYTE = 8  # what data takes in a worker's memory, at most, for each byte of it that is sent

StatementId = tuple[str, int]  # a file, and the number of a top-level statement in it


# What a worker may do: become another executable; become a virtual machine; or, for a compiler, start helpers.
May = Literal["", "exec", "vm", "spawn"]


class Interrupted(Exception):
    """The work ran out of the time that it was given, though not out of its own limit."""


class SandboxFault(GraderError):
    """The harness or the machine failed, through no fault of the code that it was to run."""


class Killed(SandboxFault):
    """A worker was ended from outside, as it is when memory runs short."""


class Program(NamedTuple):
    """Code to run. It holds no path of this machine."""

    files: dict[str, bytes]  # by their paths from `home`, which may begin with ../
    submit: str
    function: str = ""
    adapter: str | None = None
    home: str = ""  # the working folder, within the submission
    provided: tuple[str, ...] = ()  # the staff's files
    cells: tuple[str, ...] = ()  # for a notebook: the files that run in place of `submit`
    skipped: tuple[StatementId, ...] = ()
    memory_mb: int = 512
    may: May = ""
    is_a_tool: bool = False  # such as a compiler, and not a student's program
    entry: str = ""  # for a virtual machine: the class to start
    start_seconds: float = 0  # of CPU time that it takes to start, which is not charged


class Command(NamedTuple):
    """What starts a whole program. Unless the program may become another executable, the worker runs its file."""

    arguments: list[str]
    environment: dict[str, str] | None = None


class Clock(NamedTuple):
    """How long something may run."""

    seconds: float = math.inf  # of CPU time
    patience: float = math.inf  # seconds, at work or asleep, until it is interrupted with no verdict
    deadline: float = math.inf  # the same, as a reading of time.monotonic()


class Overhead(NamedTuple):
    """What a `problem` costs a worker, which is not charged to the solver."""

    seconds: float = 0
    memory: int = 0
    questions: int = 0  # how many round trips are free


class Request:
    """One call of the program's function, encoded once for every student."""

    def __init__(
        self,
        arguments: list[Any],
        answer_bytes: int,
        depth: int,  # of recursion
        problem_at: int | None = None,  # this argument becomes a `problem`
        each_at: int | None = None,  # the function is called for each item of this argument
        model_states: int = 0,  # the function returns a model, to explore this far
        keeps_types: bool = False,
        overhead: Overhead | None = None,
    ) -> None:
        self.answer_bytes, self.overhead = answer_bytes, overhead or Overhead()
        fields = arguments, problem_at, each_at, model_states, keeps_types, answer_bytes // 8, depth
        self.frame = wire.frame(wire.CALL, wire.dumps(fields))


class Ending(Enum):
    ANSWERED = auto()
    RAISED = auto()
    DIED = auto()
    GARBLED = auto()  # wrote something other than a reply to the harness's pipe
    OVERSIZE = auto()
    CPU = auto()
    ASLEEP = auto()
    MEMORY = auto()
    PRINTS = auto()
    DISK = auto()
    THREADS = auto()
    INTERRUPTED = auto()  # by its clock's patience or deadline


class Facts(NamedTuple):
    ending: Ending
    data: bytes = b""  # JSON from the worker: its answer, its exception, or where it was when stopped
    status: int | None = None  # of a process that died: its exit status, or minus its signal
    statement: bytes = b""  # JSON that names the top-level statement to blame for a load that did not end
    log: bytes = b""  # of what was asked of a `problem`
