"""Tests an exercise: do its samples fare as declared, is there time enough, and can a known bug get through?"""

import time
from collections.abc import Iterator
from dataclasses import replace

from grader.authoring import samples
from grader.authoring.handout import solved_by_starter
from grader.authoring.holes import Check, Holes
from grader.errors import GraderError
from grader.grading.submissions import Grading
from grader.intake.entries import is_clutter
from grader.intake.submission import submission_at
from grader.model.exercise import Assignment, Case, Exercise
from grader.model.results import Graded
from grader.model.submission import Submission
from grader.sandbox.box import Policy
from grader.tasks import task_of
from grader.words import counted, figure


def verify(assignment: Assignment, policy: Policy) -> Iterator[Check]:
    """Yield each check of the exercises of one spec file."""
    yield Check(
        True, f"the reference solves {counted(assignment.case_count, 'case')} and agrees with every `expect`"
    )
    yield from _samples(assignment, policy)
    yield from (Check(False, problem) for problem in solved_by_starter(assignment, policy))
    yield from Holes(assignment.exercises).checks()


def _samples(assignment: Assignment, policy: Policy) -> Iterator[Check]:
    folder = assignment.specs[assignment.exercises[0].folder].parent / "samples"
    paths = [path for path in sorted(folder.glob("*")) if not is_clutter(path.name) and path.suffix != ".md"]
    declared = {submission_at(path.resolve(), path.name): samples.declared(path) for path in paths}
    # A right sample that passes in half the time need not run again in all of it.
    in_half = _graded(_halved(assignment), policy, [each for each in declared if declared[each] == {"pass"}])
    quick = {each: graded for each, graded in in_half.items() if not graded.has_failures}
    results = quick | _graded(assignment, policy, [each for each in declared if each not in quick])
    right = []
    for path, (submission, verdicts) in zip(paths, declared.items(), strict=True):
        breach = samples.breach(verdicts, results[submission])
        yield Check(not breach, f"samples/{path.name} {breach or 'gets ' + ' or '.join(sorted(verdicts))}")
        if not breach and submission in in_half:
            right.append(in_half[submission])
    tight = _timed_out(assignment, right) if right else _slow_for_the_reference(assignment)
    who = "a right sample" if right else "the reference"
    for case in tight:
        yield Check(
            False,
            f"on `{case.name}` {who} needs over half of the {figure(case.seconds)} s; raise `limits.seconds`",
        )
    if not tight:
        yield Check(True, f"{who} needs under half of each time limit")


def _graded(
    assignment: Assignment, policy: Policy, submissions: list[Submission]
) -> dict[Submission, Graded]:
    with Grading(assignment, policy) as grading:
        results = grading.grade(submissions)
    if results.faults:
        raise GraderError(results.faults[0])
    return dict(zip(submissions, results.submissions, strict=True))


def _halved(assignment: Assignment) -> Assignment:
    exercises = tuple(
        replace(exercise, cases=tuple(replace(case, seconds=case.seconds / 2) for case in exercise.cases))
        for exercise in assignment.exercises
    )
    return replace(assignment, exercises=exercises)


def _timed_out(assignment: Assignment, right: list[Graded]) -> list[Case]:
    cases = [case for exercise in assignment.exercises for case in exercise.cases]
    columns = zip(cases, *(graded.cases for graded in right), strict=True)
    return [
        case for case, *column in columns if any(result.judgement.verdict == "timeout" for result in column)
    ]


def _slow_for_the_reference(assignment: Assignment) -> list[Case]:
    def seconds(exercise: Exercise, case: Case) -> float:
        start = time.process_time()
        task_of(exercise).solve(case.puzzle, exercise.answer)
        return time.process_time() - start

    return [c for e in assignment.exercises for c in e.cases if seconds(e, c) > c.seconds / 2]
