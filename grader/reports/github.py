"""Annotations for GitHub Actions, on the student's own file and line."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from grader.model.exercise import Exercise
from grader.model.judgement import Frame
from grader.model.results import CaseResult, Results
from grader.reports.causes import distinct_failures
from grader.reports.data import label
from grader.reports.failure import account

MOST_ANNOTATIONS = 10  # a step; GitHub drops the rest
IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(results: Results, solvers: dict[str, Path], workspace: Path) -> Iterator[str]:
    """Yield an annotation for each failure. `solvers` says where each exercise's file lies, by the exercise's name."""
    (graded,) = results.submissions
    failures = distinct_failures(graded) or [result for result in graded.cases if not result.full_marks]
    for result in sorted(failures, key=lambda each: not each.hint)[:MOST_ANNOTATIONS]:
        properties = {}
        if solver := solvers.get(result.exercise.name):
            file, line = _position(result, solver)
            properties = {"file": Path(os.path.relpath(file, workspace)).as_posix(), "line": str(line)}
        properties["title"] = f"{label(result, results)}: {result.judgement.verdict}"
        listed = ",".join(f"{key}={value.translate(IN_PROPERTY)}" for key, value in properties.items())
        yield f"::error {listed}::{account(result).translate(IN_MESSAGE)}"


def _position(result: CaseResult, solver: Path) -> tuple[Path, int]:
    exercise = result.exercise
    found = [Frame(hint.file, hint.line or 1, "", "")] if (hint := result.hint) and hint.file else []
    for frame in reversed([*result.judgement.frames, *found]):
        beside = os.path.relpath(frame.file, PurePosixPath(exercise.submit).parent)
        if (file := solver if frame.file == exercise.submit else solver.parent / beside).is_file():
            return file, frame.line
    return solver, _definition(exercise, solver)


def _definition(exercise: Exercise, solver: Path) -> int:
    sign = exercise.call.definition
    return next(
        (number for number, line in enumerate(solver.read_bytes().splitlines(), 1) if sign in line), 1
    )
