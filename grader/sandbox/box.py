"""The sandbox as the rest of the harness uses it: hand it a program, get a session."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from grader import machine
from grader.errors import GraderError
from grader.sandbox.inside.folders import remove
from grader.sandbox.interface import DISK_LIMIT, MB, Program, SandboxFault
from grader.sandbox.interpreter import OWN, Interpreter, find
from grader.sandbox.meters import meter_for
from grader.sandbox.probe import Proof, prove
from grader.sandbox.process import Launcher
from grader.sandbox.session import Session
from grader.sandbox.watchdog import Watchdog
from grader.words import listed

CLOSED = 0o511  # the base folder, while a worker runs: nothing can be left in it for the next one
STAGED_AT = 1_600_000_000  # the time that a program's own files bear, so that any write shows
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

    def __init__(
        self,
        policy: Policy,
        packages: tuple[str, ...] = (),
        tools: tuple[str, ...] = (),
        python: Interpreter = OWN,
    ) -> None:
        """Start the sandbox and probe it. `tools` are the files of a compiler."""
        self._base = os.path.realpath(tempfile.mkdtemp(prefix="pathgrader-"))
        self._numbers = count()
        settings = {"base": self._base, "packages": packages, "tools": tools} | policy._asdict()
        self._launcher: Launcher
        if policy.spawn:
            from grader.sandbox.spawned import Spawner

            self._launcher = Spawner(settings, python)
        else:
            from grader.sandbox.forked import ForkServer

            self._launcher = ForkServer(settings, python)
        try:
            self.proof = prove(self.session)._replace(python=python.version)
            runs_from_base = tools or (packages and any("chroot" in name for name in self.proof.layers))
            if runs_from_base and sys.platform == "linux" and os.statvfs(self._base).f_flag & os.ST_NOEXEC:
                raise SandboxFault("the temporary folder is mounted noexec; set TMPDIR to another")
            if policy.required and not self.proof.held:
                raise Uncontained(f"This machine cannot contain submissions: {self.proof.weakness}. {REMEDY}")
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def session(self, program: Program, depth: int, seconds: float) -> Iterator[Session]:
        """Start a new process, in a new copy of the program's files, with room for this much recursion and CPU time."""
        folder = os.path.join(self._base, f"work-{next(self._numbers)}")
        self._home = os.path.join(folder, program.home)
        if not program.is_a_tool:
            program = program._replace(memory_mb=machine.granted_mb(program.memory_mb))
        try:
            lay_out(program.files, self._home)
            os.chmod(self._base, CLOSED)
            request = {
                "folder": folder,
                "memory": program.memory_mb * MB,
                "disk": DISK_LIMIT,
                "stack": (depth // FRAMES_A_MB + (256 if program.may else 8)) * MB,
                "may": program.may,
                "lifetime": int(seconds) + 60,
            }
            process = self._launcher.launch(request)

            def watch(pid: int) -> Watchdog:
                meter = meter_for(pid, with_children=program.may == "spawn")
                return Watchdog(meter, process.prints, folder, program)

            sources = [name for name in program.files if name.endswith(".py")]
            session = Session(process, program._asdict() | {"files": None, "sources": sources}, watch)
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

    def written(self) -> dict[str, bytes]:
        """Return the files that the open session's worker, now stopped, has made or changed in its working folder."""
        found, room = {}, DISK_LIMIT
        for folder, inner, names in os.walk(self._home):
            inner[:] = [
                name for name in inner if name != "__pycache__" and len(folder) < len(self._home) + 500
            ]
            for path in (Path(folder, name) for name in names):
                status = path.lstat()
                if stat.S_ISREG(status.st_mode) and status.st_mtime != STAGED_AT and status.st_size <= room:
                    path.chmod(0o600)
                    found[path.relative_to(self._home).as_posix()] = path.read_bytes()
                    room -= status.st_size
        return found

    def shortage(self, lacking: list[str]) -> str | None:
        """Say what this machine lacks of the exercise's limits. `lacking` lists options of `ulimit`."""
        if lacking:
            return f"`ulimit {lacking[0]}` is below the exercise's limits; raise it"
        if shutil.disk_usage(self._base).free < DISK_LIMIT:
            return f"the temporary folder has under {DISK_LIMIT // MB} MB free; make room, or set TMPDIR"
        return None

    def close(self) -> None:
        self._launcher.close()
        remove(self._base)


class Sandboxes:
    """Those of one lane, each started when it is first needed."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._started: dict[object, Sandbox] = {}
        self.proof: Proof | None = None
        self._seconds_starting = 0.0

    def clock(self) -> float:
        """Return the time, leaving out that spent on starting sandboxes."""
        return time.monotonic() - self._seconds_starting

    def get(self, packages: tuple[str, ...], tools: tuple[str, ...], release: str | None) -> Sandbox:
        """Return the sandbox for these packages, this compiler, and this release of Python."""
        if (key := (packages, tools, release)) not in self._started:
            start = time.monotonic()
            if not (python := find(release, packages)):
                having = f" with {listed(packages)}" if packages else ""
                raise SandboxFault(
                    f"the spec asks for Python {release}, and there is no python{release}{having} on the PATH; "
                    "install it, or change `python`"
                )
            self._started[key] = Sandbox(self._policy, packages, tools, python)
            self._seconds_starting += time.monotonic() - start
        self.proof = self._started[key].proof
        return self._started[key]

    def close(self) -> None:
        while self._started:
            self._started.popitem()[1].close()


def lay_out(files: dict[str, bytes], home: str) -> None:
    os.makedirs(home, 0o700)
    for name, data in files.items():
        path = os.path.normpath(os.path.join(home, name))
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        # One of them may be a built program. Only the worker's own rights decide whether it can run.
        with open(path, "wb", opener=partial(os.open, mode=0o700)) as file:
            file.write(data)
        os.utime(path, (STAGED_AT, STAGED_AT))
