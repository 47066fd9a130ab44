"""`grader check`: one submission, for its author."""

import math
import os
import shlex
import sys
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from grader.cli.also import refuse_to_overwrite, write_through
from grader.cli.console import Progress, emit, is_a_terminal, notice, report_ungraded
from grader.cli.hints import with_hints
from grader.cli.loading import assignment_of
from grader.cli.streams import own_streams
from grader.errors import GraderError
from grader.grading.submissions import Grading, with_any_python
from grader.intake.staging import solver_files
from grader.intake.submission import own_submission
from grader.languages import SOURCES
from grader.model.exercise import Assignment
from grader.model.hint import Depth
from grader.model.results import Results
from grader.model.submission import Submission
from grader.reports.failure import View
from grader.reports.formats import for_student
from grader.sandbox.box import Policy
from grader.sandbox.interpreter import OWN
from reference import exceeds

SECONDS_TO_REPORT = 0.3  # of those given with --within
SUMMARY_BYTES = 900_000  # GitHub takes 1 MiB a step


def run(arguments: Namespace) -> int:
    deadline = time.monotonic() + (arguments.within or math.inf) - SECONDS_TO_REPORT
    if arguments.debug and not (arguments.case or arguments.own_case):
        raise GraderError("--debug runs one case; name it with --case NAME, or give your own with --try FILE")
    if arguments.spec.suffix.lower() in (*SOURCES, ".zip") and arguments.submission == Path():
        arguments.spec, arguments.submission = Path(), arguments.spec
    assignment = assignment_of(arguments)
    if arguments.own_case:
        from grader.spec.own_cases import with_own_cases

        assignment = with_own_cases(assignment, arguments.own_case)
    is_secret = any(case.recipe and case.hidden for each in assignment.exercises for case in each.cases)
    if arguments.case:
        assignment = assignment.only_named(arguments.case)
    submission = own_submission(arguments.submission)
    if arguments.debug:
        from grader.cli.debug import debug

        return debug(assignment, submission)
    with own_streams():
        for name, file in arguments.also:
            refuse_to_overwrite(file, name, assignment, arguments.submission)
    has_a_page = "html" in (arguments.format, *dict(arguments.also))
    depth = (
        Depth.REPLAYS
        if has_a_page
        else Depth.HINTS
        if arguments.case or arguments.own_case
        else Depth.EXAMPLES
    )
    results = checked(assignment, submission, arguments.sandbox, arguments.jobs, deadline, depth)
    (graded,) = results.submissions
    if (
        arguments.seed
        and not is_secret
        and any(r.case and r.case.recipe and not r.full_marks for r in graded.cases)
    ):
        results = replace(results, submissions=[replace(graded, repeat=_command(arguments))])

    colour = is_a_terminal("stdout") and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    view = View(
        brief=not (arguments.all or arguments.case or arguments.own_case or arguments.reveal),
        colour=colour,
        prints=bool(arguments.case or arguments.own_case),
        offers_replay=not has_a_page,
    )
    emit(for_student(arguments.format, results, view, arguments.reveal))
    for name, file in arguments.also:
        report = for_student(name, results, View(), arguments.reveal).encode()
        with own_streams():  # the file may be /dev/stdout
            write_through(file, report)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(results, solver_files(submission, assignment))
    if report_ungraded(results):
        return 2
    return int(exceeds(arguments.min_score, 100 * graded.share))


def checked(
    assignment: Assignment,
    submission: Submission,
    sandbox: bool = True,
    jobs: int | None = None,
    deadline: float = math.inf,
    depth: Depth = Depth.EXAMPLES,
) -> Results:
    # With nothing to hide, students may check their own code on a machine that cannot contain it.
    hides = any(case.hidden for exercise in assignment.exercises for case in exercise.cases)
    policy = Policy.from_environment(sandbox, required=hides)
    if not hides:
        assignment, absent = with_any_python(assignment)
        for version in absent:
            notice(
                f"Note: the course grades with Python {version}, which was not found here. This check uses {OWN.release}."
            )
    with (
        Progress(assignment.case_count, tells_first_failure=True) as progress,
        Grading(assignment, policy, jobs, deadline=deadline, progress=progress) as grading,
    ):
        results = with_hints(grading.grade([submission]), grading, depth)
    if sandbox and not all(proof.held for proof in results.proofs):
        notice("Note: this machine has no sandbox, so your code ran with your own rights.")
    # Nobody stands by to decide what an unreadable submission is worth.
    return replace(results, submissions=[replace(each, held=None) for each in results.submissions])


def _command(arguments: Namespace) -> str:
    program = ["python3", sys.argv[0]] if os.path.isdir(sys.argv[0]) else ["grader"]
    paths = [str(path) for path in (arguments.spec, arguments.submission)]
    return shlex.join(
        [
            *program,
            "check",
            *(paths[:1] if paths[1] == "." else paths),
            "--seed",
            arguments.seed,
            *(["--trust"] if arguments.trust else []),
        ]
    )


def _tell_github(results: Results, solvers: dict[str, Path]) -> None:
    from grader.reports.github import annotations

    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    lines = [f"{line}\n" for line in annotations(results.for_student(), solvers, workspace)]
    with own_streams():
        sys.stderr.writelines(lines)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "ab") as file:
            file.write(
                for_student("markdown", results, View()).encode()[:SUMMARY_BYTES].rpartition(b"\n")[0] + b"\n"
            )
