"""`grader check`: one submission, for its author."""

import os
import sys
from argparse import Namespace
from dataclasses import replace

from grader.cli.console import Progress, notice, report_ungraded
from grader.errors import GraderError
from grader.exercise import Assignment
from grader.grading.schedule import Grading
from grader.intake.submission import own_submission
from grader.reports.feedback import View, feedback
from grader.reports.formats import FOR_STUDENT
from grader.sandbox.box import Policy
from grader.spec.load import load
from grader.words import suggestion


def run(arguments: Namespace) -> int:
    assignment = load(arguments.spec, arguments.seed)
    if arguments.case:
        assignment = only_case(assignment, arguments.case)
    submission = own_submission(arguments.submission)
    # With nothing to hide, students may check their own code on a machine that cannot contain it.
    hides = any(case.hidden for exercise in assignment.exercises for case in exercise.cases)
    policy = Policy.from_environment(arguments.sandbox, required=hides)
    with Grading(assignment, policy, arguments.jobs) as grading, Progress(assignment.case_count) as progress:
        results = grading.grade([submission], progress)
        # Nobody stands by to decide what an unreadable submission is worth.
        results = replace(results, submissions=[replace(each, held=None) for each in results.submissions])
        if not arguments.case:
            results = grading.explain(results)
    if arguments.sandbox and not all(proof.held for proof in results.proofs):
        notice("Note: this machine has no sandbox, so your code ran with your own rights.")

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    view = View(brief=not (arguments.all or arguments.case), colour=colour, prints=bool(arguments.case))
    shown = results.for_student()
    sys.stdout.write(
        feedback(shown, view) if arguments.format == "table" else FOR_STUDENT[arguments.format](shown)
    )
    if report_ungraded(results):
        return 2
    (graded,) = results.submissions
    return 0 if graded.score == graded.max_score else 1


def only_case(assignment: Assignment, name: str) -> Assignment:
    """A name may be given with its part, or its whole exercise, before it."""
    exercises = []
    for exercise in assignment.exercises:
        if cases := [case for case in exercise.cases if f"/{exercise.name}/{case.name}".endswith(f"/{name}")]:
            worth = tuple(replace(case, points=case.points * exercise.scale) for case in cases)
            exercises.append(replace(exercise, cases=worth, points=None, hidden_points=0))
    if not exercises:
        names = dict.fromkeys(case.name for exercise in assignment.exercises for case in exercise.cases)
        raise GraderError(f"there is no case `{name}`; {suggestion(name, names)}")
    return replace(assignment, exercises=tuple(exercises))
