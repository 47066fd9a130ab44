"""`grader grade`: a class, for its instructor."""

import sys
from argparse import Namespace

from grader.cli.console import Progress, report_ungraded
from grader.grading.schedule import Grading
from grader.intake.submission import class_submissions
from grader.reports.formats import FOR_INSTRUCTOR
from grader.sandbox.box import Policy
from grader.spec.load import load


def run(arguments: Namespace) -> int:
    assignment = load(arguments.spec, arguments.seed)
    submissions = class_submissions(arguments.classes, assignment.private)
    total = assignment.case_count * len(submissions)
    with (
        Grading(assignment, Policy.from_environment(arguments.sandbox), arguments.jobs) as grading,
        Progress(total) as progress,
    ):
        results = grading.grade(submissions, progress)
        if arguments.explain:
            results = grading.explain(results)
    sys.stdout.write(FOR_INSTRUCTOR[arguments.format](results))
    return 2 if report_ungraded(results) else 0
