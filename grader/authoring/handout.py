"""The students' copy of an assignment. It is built up from what they may see, never cut down from the spec."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from grader.errors import GraderError
from grader.files import Files
from grader.grading.submissions import Grading
from grader.intake.entries import memory_entry
from grader.model.exercise import Assignment, Exercise
from grader.model.submission import Submission
from grader.sandbox.box import Policy
from grader.spec.write import Contents, as_yaml, spec_of

STATEMENTS = ("readme", "statement")


def handout(assignment: Assignment, contents: Contents = "visible") -> Files:
    if solved := solved_by_starter(assignment, Policy.from_environment(required=False)):
        raise GraderError(f"{solved[0]}; move it to samples/, or it would be handed out")
    files: Files = {}
    for folder, parts in _by_spec(assignment):
        beside = sorted(assignment.specs[parts[0].folder].parent.iterdir())
        own = {
            path.name: path.read_bytes()
            for path in beside
            if path.is_file() and path.stem.lower() in STATEMENTS and path.resolve() not in assignment.private
        }
        files |= {posixpath.join(folder, name): data for name, data in own.items()}
    return files | specs(assignment, contents)


def specs(assignment: Assignment, contents: Contents) -> Files:
    """Each spec, written anew, with its starter and the files that it provides."""
    files: Files = {}
    for folder, parts in _by_spec(assignment):
        own = {name: data for part in parts for name, data in part.provided.items()}
        for part in parts:
            own |= assignment.starters(part) | ({part.task: part.rubric.source} if part.rubric else {})
        own["exercise.yaml"] = as_yaml(spec_of(parts, contents)).encode()
        files |= {posixpath.join(folder, name): data for name, data in own.items()}
    return files


def solved_by_starter(assignment: Assignment, policy: Policy) -> list[str]:
    problems = []
    for exercise in assignment.exercises:
        entries = [memory_entry(name, data) for name, data in assignment.starters(exercise).items()]
        grading = Grading(replace(assignment, exercises=(replace(exercise, requires=()),)), policy, 1)
        (graded,) = grading.grade([Submission("starter", entries.copy)], diagnose=False).submissions
        if graded.score == graded.max_score > 0:
            problems.append(f"the starter {exercise.submit} of {exercise.name} earns full marks")
    return problems


def _by_spec(assignment: Assignment) -> Iterator[tuple[str, list[Exercise]]]:
    for name, parts in groupby(assignment.exercises, lambda exercise: exercise.folder):
        yield name if len(assignment.specs) > 1 else "", list(parts)
