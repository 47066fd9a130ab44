"""The sandbox as the rest of the harness uses it: hand it a program, get a session."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from grader.errors import GraderError
from grader.sandbox.inside.folders import remove
from grader.sandbox.job import DISK_LIMIT, MB, Program, SandboxFault
from grader.sandbox.meters import PortableMeter, ProcGroupMeter, ProcMeter
from grader.sandbox.probe import prove
from grader.sandbox.process import Launcher
from grader.sandbox.session import Session
from grader.sandbox.watchdog import Watchdog

CLOSED = 0o511  # the base folder, while a worker runs: nothing can be left in it for the next one
FRAMES_A_MB = 1000  # of C stack; Python 3.10 takes some for every call
REMEDY = (
    "Use Linux 5.13 or newer (on Windows, WSL2), or root in a container; `grader doctor` shows what is lacking. "
    "To run code that you trust without containment, add --no-sandbox."
)


class Uncontained(GraderError):
    """The probe got out, so no student's code may run."""


class Policy(NamedTuple):
    """How workers are started."""

    contain: bool = True
    required: bool = True  # whether to refuse to go on if containment fails
    spawn: bool = sys.platform != "linux"
    landlock_abi: int | None = None  # a cap, to behave as an older kernel would

    @classmethod
    def from_environment(cls, contain: bool = True, required: bool = True) -> "Policy":
        spawn = sys.platform != "linux" or os.environ.get("PATHGRADER_SPAWN") == "1"
        cap = os.environ.get("PATHGRADER_LANDLOCK_ABI", "")
        return cls(contain, contain and required, spawn, int(cap) if cap.isdecimal() else None)


class Sandbox:
    """Runs one worker at a time, with one set of packages or one compiler. It proves itself before it takes any."""

    def __init__(self, policy: Policy, packages: tuple[str, ...] = (), language: str = "") -> None:
        self.compiler = ""
        tools: tuple[str, ...] = ()
        if language:
            from grader.sandbox.toolchain import toolchain

            self.compiler, tools = toolchain(language)
        self._base = os.path.realpath(tempfile.mkdtemp(prefix="pathgrader-"))
        self._numbers = count()
        self._baseline: int | None = None
        self._spawns = policy.spawn
        settings = {"base": self._base, "packages": packages, "tools": tools} | policy._asdict()
        self._launcher: Launcher
        if policy.spawn:
            from grader.sandbox.spawned import Spawner

            self._launcher = Spawner(settings)
        else:
            from grader.sandbox.forked import ForkServer

            self._launcher = ForkServer(settings)
        try:
            self.proof = prove(self.session)
            if policy.required and not self.proof.held:
                raise Uncontained(f"This machine cannot contain submissions: {self.proof.weakness}. {REMEDY}")
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def session(self, program: Program) -> Iterator[Session]:
        """A new process, in a new copy of the program's files, which is also its scratch folder."""
        folder = os.path.join(self._base, f"work-{next(self._numbers)}")
        try:
            _stage(program.files, folder)
            os.chmod(self._base, CLOSED)
            request = {
                "folder": folder,
                "memory": program.memory_mb * MB,
                "disk": DISK_LIMIT,
                "stack": (program.depth // FRAMES_A_MB + (256 if program.may else 8)) * MB,
                "may": program.may,
                "lifetime": program.lifetime,
            }
            process = self._launcher.launch(request)

            def watch(pid: int) -> Watchdog:
                is_compiler = program.may == "spawn"
                meter = (
                    PortableMeter(pid, is_compiler)
                    if self._spawns
                    else (ProcGroupMeter if is_compiler else ProcMeter)(pid)
                )
                if self._baseline is None:  # Python and the listed packages are not the student's memory
                    self._baseline = meter.usage().memory
                return Watchdog(meter, process.prints, folder, program, self._baseline)

            session = Session(process, program, folder, watch)
            try:
                yield session
            finally:
                session.stop()
        except OSError as error:
            raise SandboxFault(f"the sandbox failed: {error}") from error
        finally:
            with contextlib.suppress(OSError):
                os.chmod(self._base, 0o700)
            remove(folder)

    def close(self) -> None:
        self._launcher.close()
        remove(self._base)


def _stage(files: dict[str, bytes], folder: str) -> None:
    os.mkdir(folder, 0o700)
    for name, data in files.items():
        path = os.path.join(folder, name)
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb", opener=_executable) as file:
            file.write(data)


def _executable(path: str, flags: int) -> int:
    """One of the files may be a built program. Only the worker's own rights decide whether it can run."""
    return os.open(path, flags, 0o700)
