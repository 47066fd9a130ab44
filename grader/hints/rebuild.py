"""Builds a crashing program again, with its compiler's checks, to find the line."""

import contextlib

from grader.grading.programs import ProgramRun
from grader.grading.solver import Solver
from grader.languages import language_of
from grader.languages.base import Unbuilt
from grader.model.exercise import Case, Exercise
from grader.model.hint import Hint
from grader.sandbox.box import Sandboxes
from grader.sandbox.interface import Clock, Program

SLOWER = 5  # with the checks, and no optimisation


def crash_hint(exercise: Exercise, case: Case, program: Program, sandboxes: Sandboxes) -> Hint | None:
    language, sandbox = language_of(program.submit), Solver(exercise, program).sandbox_in(sandboxes)

    def errors_of(built: Program) -> str:
        run = ProgramRun(exercise, case, sandbox, built, Clock(SLOWER * case.seconds))
        run.judgement()
        return run.errors

    with contextlib.suppress(Unbuilt):  # this compiler has no such checks
        if found := language.explain(sandbox, program, exercise.flags.get(language.name, []), errors_of):
            frame = found.frame
            return Hint(
                found.bug, f"Line {frame.line} {found.words}"[:600], frame.file, frame.line, frame.code
            )
    return None
