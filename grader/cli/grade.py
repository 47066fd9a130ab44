"""`grader grade`: a class, for its instructor."""

from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from urllib.parse import urlsplit

from grader.cli.console import Progress, emit, notice, report_ungraded
from grader.cli.hints import with_hints
from grader.cli.loading import assignment_of
from grader.cli.store import Store
from grader.errors import GraderError
from grader.gradebook.adjustments import Decisions
from grader.gradebook.fill import Gradebook, titles_of
from grader.gradebook.groups import read_groups, with_listed_members
from grader.gradebook.lateness import Penalty, candidates, counted_attempt
from grader.grading.cache import Cache
from grader.grading.submissions import Grading
from grader.intake.roster import roster
from grader.model.hint import Depth
from grader.model.results import Results
from grader.model.submission import Submission
from grader.reports.folder import OutFolder
from grader.reports.formats import for_instructor
from grader.sandbox.box import Policy
from grader.spec.secrets import exposures
from grader.words import clipped, counted, listed


def run(arguments: Namespace) -> int:
    # All that could be refused is read before any solver runs.
    _check_flags(arguments)
    assignment = assignment_of(arguments)
    sheets = {path.resolve() for path in (arguments.gradebook, arguments.groups, *arguments.adjust) if path}
    assignment = replace(assignment, private=assignment.private | sheets)
    submissions, notes, platforms = roster(arguments.classes, assignment, arguments.plain)
    if platforms:
        notice(f"Read as a download from {listed(platforms)}, with {counted(len(submissions), 'student')}.")
    if arguments.groups:
        submissions = with_listed_members(
            submissions, read_groups(arguments.groups), titles_of(assignment.exercises), notes
        )
    gradebook = arguments.gradebook and Gradebook(
        arguments.gradebook, arguments.column, assignment.exercises, submissions
    )
    submissions = gradebook.with_members(submissions, notes) if gradebook else submissions
    decisions = Decisions(arguments.adjust, submissions, gradebook, assignment.max_score)
    if arguments.reveal and any(
        map(_is_to_come, filter(None, [arguments.due, *decisions.deadlines.values()]))
    ):
        raise GraderError("--reveal would show hidden cases before the deadline given with --due or --adjust")
    if arguments.similar:
        from grader.intake.likeness import similar_groups

    policy = Policy.from_environment(arguments.sandbox)
    with ExitStack() as stack:
        out = stack.enter_context(OutFolder.locked(arguments.out)) if arguments.out else None
        if out and not arguments.replace:
            out.refuse_to_drop(submissions)
        cache = stack.enter_context(Cache(out.cache_file, policy.contain)) if out else None
        grading = stack.enter_context(Grading(assignment, policy, arguments.jobs, cache, arguments.cluster))
        results = _grade(arguments, grading, submissions, decisions)
        results = replace(
            results, notes=(*exposures(assignment), *notes, *_about_times(arguments, decisions, submissions))
        )
        if arguments.similar:
            results = replace(results, similar=tuple(similar_groups(results.submissions, assignment)))
        store = out and Store(arguments, out, gradebook, platforms, decisions)
        if store:  # the scores are written before any hint is looked for
            results = store.first(results)
        depth = Depth.REPLAYS if out or arguments.format == "html" else Depth.EXAMPLES
        scored, results = results, with_hints(results, grading, depth if arguments.explain else Depth.HINTS)
        if store and results is not scored:
            store.write(results)

    emit(for_instructor(arguments.format, results))
    if arguments.format not in ("table", "markdown", "json"):
        for note in results.all_notes:
            if note not in results.faults:
                notice(note)
    for step in store.uploads() if store else ():
        notice(step)
    return 2 if report_ungraded(results) else 0


def _check_flags(arguments: Namespace) -> None:
    for flag, needed in (
        ("gradebook", "out"),
        ("reveal", "out"),
        ("column", "gradebook"),
        ("overwrite", "gradebook"),
        ("late", "due"),
    ):
        if getattr(arguments, flag) and not getattr(arguments, needed):
            raise GraderError(f"--{flag} needs --{needed}")
    if arguments.cluster and not arguments.insecure_cluster and not _is_private(arguments.cluster):
        raise GraderError(
            f"{arguments.cluster} would carry the hidden cases and the students' code in the clear. "
            "Use a tls:// address, or add --insecure-cluster"
        )


def _is_private(address: str) -> bool:
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    return parts.scheme in ("tls", "wss") or parts.hostname in ("localhost", "127.0.0.1", "::1")


def _is_to_come(time: datetime) -> bool:
    return time.astimezone() > datetime.now().astimezone()


def _grade(
    arguments: Namespace, grading: Grading, submissions: list[Submission], decisions: Decisions
) -> Results:
    attempts = [
        attempt
        for each in submissions
        for attempt in candidates(each, decisions.deadline_of(each) or arguments.due)
    ]
    with Progress(
        grading.assignment.case_count * len({each.entries for each in attempts})
    ) as grading.progress:
        results = grading.grade(attempts)
    graded = []
    for _, own in groupby(results.submissions, lambda each: each.student):
        chosen = counted_attempt(list(own), arguments.late and Penalty(*arguments.late))
        decided = decisions.adjustments_of(chosen.submission)
        # A score that is set is the last word on lateness.
        penalties = () if any(each.replaces for each in decided) else chosen.adjustments
        graded.append(replace(chosen, adjustments=(*penalties, *decided)))
    return replace(results, submissions=graded)


def _about_times(arguments: Namespace, decisions: Decisions, submissions: list[Submission]) -> list[str]:
    untimed = [each for each in submissions if not each.submitted and not each.problem]
    if not untimed or not (arguments.due or decisions.deadlines):
        return []
    who = (
        "these submissions"
        if len(untimed) == len(submissions)
        else clipped(listed(each.student for each in untimed), 200)
    )
    marked = [each.student for each in untimed if each.late]
    advice = (
        f". The platform marks {listed(marked)} as late, but not by how much: use --adjust" if marked else ""
    )
    return [f"--due can do nothing for {who}: the download has no times{advice}"]
