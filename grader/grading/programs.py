"""Runs a whole program as its course does, through the `run(case, program)` of a staff file, or on standard input."""

import posixpath
import shlex
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from grader import staff_limits
from grader.judge.failures import judge_failure
from grader.judge.once import once
from grader.judge.output import printed_answer
from grader.languages import SOURCES, language_of
from grader.model.exercise import Asks, Case, Exercise
from grader.model.judgement import Judgement
from grader.sandbox.box import Sandbox
from grader.sandbox.interface import Clock, Ending, Facts, Interrupted, Program
from grader.staff_code import FAULTS
from grader.tasks import task_of
from grader.tasks.base import answer_bytes, recursion_depth
from grader.tasks.staff_case import BadPath, StaffCase
from grader.words import clipped
from grader.worker import plain

INPUT = ".input"
# What `run` raises on output that is not in the course's form.
UNREADABLE = (AssertionError, ValueError, LookupError)
KEPT_OUTPUT = 2000
MOST_SHOWN_COMMAND = 4000


class Launch(NamedTuple):
    """One start of a program."""

    arguments: list[str]
    stdin: str
    files: dict[str, bytes]

    def staged(self, program: Program) -> Program:
        # A file of the student's that an argument names is left from a run of their own, and may be appended to.
        named = {posixpath.normpath(each) for each in self.arguments}
        stale = {name for name in named if not name.endswith(SOURCES) and name not in program.provided}
        own = {name: data for name, data in program.files.items() if name not in stale}
        return program._replace(files=own | self.files | {INPUT: self.stdin.encode()})

    def for_the_shell(self, program: Program) -> str:
        def printing(text: str) -> str:
            return f"printf '%s\\n' {shlex.join(text.splitlines())}"

        lines = [
            f"{printing(data.decode(errors='replace'))} > {shlex.quote(name)}"
            for name, data in self.files.items()
        ]
        if folders := sorted({posixpath.dirname(name) for name in self.files} - {""}):
            lines.insert(0, shlex.join(["mkdir", "-p", *folders]))
        command = shlex.join([*language_of(program.submit).shell_command(program), *self.arguments])
        return "\n".join([*lines, f"{printing(self.stdin)} | {command}" if self.stdin else command])


class _Written(dict[str, str]):
    def __missing__(self, name: str) -> str:
        raise LookupError(f"the program wrote no file {name}")


class Finished(NamedTuple):
    """What `program(...)` returns."""

    stdout: str
    stderr: str
    status: int
    files: dict[str, str]


class _Ended(BaseException):
    """Carries a judgement, or a fault of ours, out of `run`. Its own `except Exception` does not stop this."""


def _launch(
    args: Iterable[object] = (), stdin: str = "", files: Mapping[str, str | bytes] | None = None
) -> Launch:
    given = {
        posixpath.normpath(name): data if isinstance(data, bytes) else data.encode()
        for name, data in (files or {}).items()
    }
    if isinstance(args, str) or not isinstance(stdin, str):
        raise TypeError("`program` takes a list of arguments, and text as `stdin`")
    if outside := [name for name in given if name.startswith(("/", "..")) or name == "."]:
        raise TypeError(f"the file `{outside[0]}` would lie outside the program's folder")
    return Launch([str(each) for each in args], stdin, given)


def first_launch(exercise: Exercise, case: Case) -> Launch | None:
    """Return how a case first starts the program, without starting it."""
    if not (runner := exercise.call.runner):
        return _launch(stdin=case.puzzle.as_input())

    def program(*arguments: Any, **keywords: Any) -> None:
        raise _Ended(_launch(*arguments, **keywords))

    try:
        runner.call(runner.member("run"), StaffCase(exercise, case), program)
    except _Ended as ended:
        launch: Launch = ended.args[0]
        return launch
    return None


class ProgramRun:
    """One case of a built program. All its starts share the case's time."""

    def __init__(
        self, exercise: Exercise, case: Case, sandbox: Sandbox, program: Program, clock: Clock
    ) -> None:
        self._exercise, self._case, self._sandbox, self._program, self._clock = (
            exercise,
            case,
            sandbox,
            program,
            clock,
        )
        self._launches: list[Launch] = []
        self._finished = Finished("", "", 0, {})
        self._uncaught: Judgement | None = None  # of the last start
        self.facts = Facts(Ending.ANSWERED)
        self.lacking: list[str] = []

    def judgement(self) -> Judgement:
        try:
            judgement = self._judged()
        except _Ended as ended:
            if isinstance(judgement := ended.args[0], Exception):
                raise judgement from None
        written = "".join(
            f"\n[{name}]\n{text[-KEPT_OUTPUT:]}" for name, text in list(self._finished.files.items())[:2]
        )
        printed = (self._finished.stdout[-KEPT_OUTPUT:] + self._finished.stderr + written).lstrip("\n")
        commands = (
            ""
            if judgement.verdict == "pass"
            else "\n".join(each.for_the_shell(self._program) for each in self._launches)
        )
        return judgement._replace(
            printed=printed, command=commands if len(commands) < MOST_SHOWN_COMMAND else ""
        )

    def _judged(self) -> Judgement:
        if self._exercise.call.runner:
            return self._judged_by(self._by_the_runner)
        finished = self.start(_launch(stdin=self._case.puzzle.as_input()))
        judge = partial(self._judged_by, self._printed_answer)
        if finished.status or self._exercise.rubric:
            return judge()
        return once((self._exercise, self._case, "printed"), finished.stdout.encode(), judge)

    def _judged_by(self, read: Callable[[], Any]) -> Judgement:
        exercise, task = self._exercise, task_of(self._exercise)
        try:
            answer = read()
            most = answer_bytes(self._case) // 8
            data = plain.encode(plain.tagged(answer, most) if task.keeps_types else answer, most)
        except (*UNREADABLE, plain.UnsendableAnswer) as error:
            return self._crash() or Judgement("malformed", clipped(str(error), 500))
        judgement = task.judge(exercise, self._case, data.encode())
        # What `run` makes of the output of a program that crashed is no answer, unless it is a path.
        is_nothing = not answer and (
            self._uncaught or answer is not None or not self._finished.stdout + "".join(self._finished.files)
        )
        is_spoilt = (
            is_nothing
            or judgement.verdict == "malformed"
            or (self._uncaught and not judgement.found_path and judgement.verdict != "pass")
        )
        return (self._crash() if exercise.call.runner and is_spoilt else None) or judgement

    def _crash(self) -> Judgement | None:
        message = f"the program exited with status {self._finished.status} before it printed an answer"
        return self._uncaught or (
            Judgement("crash", message, cause="died") if self._finished.status else None
        )

    def _printed_answer(self) -> Any:
        finished = self._finished
        # One that asks for a second puzzle has finished with the first.
        is_whole = not self._uncaught or self._uncaught.detail in ("EOFError", "NoSuchElementException")
        if task_of(self._exercise).reads_printed_paths:
            answer = printed_answer(self._exercise, self._case, finished.stdout, is_whole)
            if answer == [] and finished.status and self._exercise.asks is not Asks.EVERY_PATH:
                raise ValueError
            return answer
        if not is_whole or (finished.status and not finished.stdout.strip()):
            raise ValueError
        return finished.stdout

    def _by_the_runner(self) -> Any:
        runner = self._exercise.call.runner
        assert runner

        def program(*arguments: Any, **keywords: Any) -> Finished:
            launch = _launch(*arguments, **keywords)
            try:
                with staff_limits.paused():
                    return self.start(launch)
            except Exception as error:
                raise _Ended(error) from None

        try:
            return (run := runner.member("run"))(StaffCase(self._exercise, self._case), program)
        except BadPath as bad:
            raise _Ended(bad.args[0]) from None
        except FAULTS as error:
            if not (self._launches and isinstance(error, UNREADABLE)):
                raise runner.blamed(error, run) from None
            words = (
                str(error)
                if type(error) in (AssertionError, LookupError)
                else f"{type(error).__name__}: {error}"
            )
            raise ValueError(f"the output cannot be read{': ' if words else ''}{words}") from None

    def start(self, launch: Launch) -> Finished:
        exercise, case, program = self._exercise, self._case, launch.staged(self._program)
        language, depth, free = language_of(program.submit), recursion_depth(case), 2 * program.start_seconds
        clock = self._clock._replace(seconds=self._clock.seconds + free, patience=self._clock.patience + free)
        self._launches.append(launch)
        with self._sandbox.session(program, depth, clock.seconds) as session:
            facts = session.execute(
                language.command(program, launch.arguments, depth, case.seconds),
                INPUT,
                depth,
                clock,
                answer_bytes(case),
            )
            errors, self.facts, self.lacking = session.stop(), facts, session.lacking
            written = (
                self._sandbox.written() if exercise.call.runner and facts.ending is Ending.ANSWERED else {}
            )
        if facts.ending is Ending.INTERRUPTED:
            raise Interrupted
        self._clock = self._clock._replace(seconds=self._clock.seconds - max(0, session.seconds - free))
        self._uncaught, errors = (
            language.uncaught(exercise, case, program, errors) if facts.status else (None, errors)
        )
        files = _Written({name: _text(data) for name, data in written.items()})
        self._finished = Finished(_text(facts.data), errors, facts.status or 0, files)
        if facts.ending is not Ending.ANSWERED:
            raise _Ended(judge_failure(exercise, case, facts._replace(data=b""), program.files))
        return self._finished

    @property
    def errors(self) -> str:
        return self._finished.stderr


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")
