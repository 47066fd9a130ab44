"""`grader check`: one submission, for its author."""

import sys
from argparse import Namespace

from grader.cli.console import Progress, notice, report_ungraded
from grader.grading.schedule import Grading
from grader.intake.submission import own_submission
from grader.reports.formats import FOR_STUDENT
from grader.sandbox.box import Policy
from grader.spec.load import load


def run(arguments: Namespace) -> int:
    assignment = load(arguments.spec)
    submission = own_submission(arguments.submission)
    # With nothing to hide, students may check their own code on a machine that cannot contain it.
    hides = any(case.hidden for exercise in assignment.exercises for case in exercise.cases)
    policy = Policy.from_environment(arguments.sandbox, required=hides)
    with (
        Grading(assignment, policy, arguments.jobs) as grading,
        Progress(assignment.case_count) as progress,
    ):
        results = grading.grade([submission], progress)
    if arguments.sandbox and not all(proof.held for proof in results.proofs):
        notice("Note: this machine has no sandbox, so your code ran with your own rights.")
    sys.stdout.write(FOR_STUDENT[arguments.format](results.for_student()))
    if report_ungraded(results):
        return 2
    (graded,) = results.submissions
    return 0 if graded.score == graded.max_score else 1
