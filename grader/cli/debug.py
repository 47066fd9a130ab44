"""`grader check --debug`: one visible case in a debugger, with the user's own rights and no limits."""

import contextlib
import io
import math
import os
import pdb
import sys
import tempfile
import traceback
from array import array
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from grader import staff_limits
from grader.cli.console import notice
from grader.cli.streams import own_streams
from grader.errors import GraderError
from grader.grading.programs import INPUT, first_launch
from grader.grading.solver import Solver, program_for
from grader.intake.staging import Unusable, stage
from grader.judge.exploration import Exploration
from grader.languages import language_of
from grader.languages.base import Unbuilt
from grader.model.exercise import Assignment, Case, Exercise
from grader.model.submission import Submission
from grader.sandbox.box import Policy, Sandboxes, lay_out
from grader.sandbox.inside import wire
from grader.sandbox.interface import Program
from grader.tasks import request_for
from grader.tasks.base import recursion_depth
from grader.words import clipped, listed
from grader.worker.calls import called, unpacked
from grader.worker.student import Missing, Student

KEYS = "Type n for the next line, s to step into a call, p NAME to print, c to continue, and q to quit."


def debug(assignment: Assignment, submission: Submission) -> int:
    exercise, case = _only_case(assignment)
    staged = dict(stage(submission, assignment))[exercise]
    if isinstance(staged, Unusable):
        raise GraderError(staged.reason)
    program = program_for(exercise, staged)
    language = language_of(program.submit)
    launch = first_launch(exercise, case) if exercise.call.is_program else None
    notice(f"Debugging a copy of your code on {case.name}, with your own rights and no limits.")
    if launch and not language.runs_in_the_worker:
        program = launch.staged(_built(exercise, program))
        with _within_a_copy(program):
            language.debug(program, launch.arguments, INPUT)
        return 0
    notice(KEYS)
    program = launch.staged(program) if launch else program
    with _within_a_copy(program):
        student = Student(program._asdict(), is_confined=False)
        student.on_failure = lambda statement, error: print(f"Line {statement.line} is skipped: {error!r}")
        debugger = _Debugger(student)
        sys.setrecursionlimit(recursion_depth(case))
        if launch:
            sys.argv, sys.stdin = (
                [program.submit, *launch.arguments],
                io.TextIOWrapper(io.BytesIO(launch.stdin.encode())),
            )
            return debugger.follow(student.run_as_main)
        return debugger.follow(_call(exercise, case, student, debugger))


def _only_case(assignment: Assignment) -> tuple[Exercise, Case]:
    visible = [(exercise, case) for exercise, case in assignment.cases() if not case.hidden]
    if not visible:
        raise GraderError("that case is hidden, and --debug would show it; name a visible one")
    if visible[1:]:
        names = clipped(listed((f"{exercise.name}/{case.name}" for exercise, case in visible), "or"), 300)
        raise GraderError(f"--debug runs one case; give --case one of {names}")
    return visible[0]


def _built(exercise: Exercise, program: Program) -> Program:
    language = language_of(program.submit)
    flags = [*exercise.flags.get(language.name, []), *language.debug_flags]
    with contextlib.closing(Sandboxes(Policy.from_environment(False, required=False))) as sandboxes:
        try:
            return language.build(Solver(exercise, program).sandbox_in(sandboxes), program, flags, math.inf)
        except Unbuilt as error:
            raise GraderError(f"{error.judgement.message}\n{error.judgement.printed}".strip()) from None


@contextlib.contextmanager
def _within_a_copy(program: Program) -> Iterator[None]:
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder, own_streams(), staff_limits.paused():
        top = os.path.join(os.path.realpath(folder), "copy")
        lay_out(program.files, home := os.path.join(top, program.home))
        os.chdir(top if language_of(program.submit).runs_in_the_worker else home)
        try:
            yield
        finally:
            os.chdir(before)


def _call(exercise: Exercise, case: Case, student: Student, debugger: "_Debugger") -> Callable[[], None]:
    """Load the solver, and return what calls it as a worker would."""
    request = request_for(exercise, case)
    exploration = Exploration(exercise, case) if exercise.call.has_problem else None

    def ask(number: int) -> Any:
        assert exploration
        return wire.loads(exploration.reply(str(number).encode()) or b"")

    arguments, each_at, model_states, *_ = unpacked(request.frame[wire.HEADER.size :], array("I"), ask)
    try:
        student.load()
    except (Missing, SyntaxError) as error:
        raise GraderError(
            f"{exercise.submit} does not load: {error!r}. Run this without --debug to see why"
        ) from None
    return lambda: print(f"It returned {called(student.function, arguments, each_at, model_states)!r:.2000}")


class _Debugger(pdb.Pdb):
    """Stops only in the student's own files, and keeps the terminal even where their program reads a case."""

    def __init__(self, student: Student) -> None:
        super().__init__(stdin=sys.stdin, stdout=sys.stdout)
        self._student = student
        sys.breakpointhook = lambda *_, **__: self.set_trace(sys._getframe(1))

    def stop_here(self, frame: FrameType) -> bool:
        return self._student.is_own(self._student.file_of(frame.f_code)) and bool(super().stop_here(frame))

    def follow(self, action: Callable[[], object]) -> int:
        try:
            self.runcall(action)
        except SystemExit:
            pass
        except Exception as error:
            trace = error.__traceback__
            while trace and trace.tb_next and not self._student.is_own(trace.tb_frame.f_code.co_filename):
                trace = trace.tb_next
            traceback.print_exception(type(error), error, trace)
            self.reset()
            self.interaction(None, trace)
            return 1
        return 0
