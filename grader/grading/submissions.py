"""Grades submissions: makes their jobs, and gathers the judgements from the cache and the scheduler."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from grader.grading.jobs import Done, Job
from grader.grading.schedule import Item, Scheduler
from grader.grading.score import scored
from grader.grading.solver import program_for
from grader.intake.staging import Staged, Unusable, stage
from grader.judge.failures import Skip
from grader.model.code import Source
from grader.model.exercise import Assignment, Exercise
from grader.model.judgement import Judgement, ungraded
from grader.model.results import Graded, Results
from grader.model.submission import Submission
from grader.sandbox import interpreter
from grader.sandbox.box import Policy
from grader.sandbox.interface import Clock
from grader.sandbox.probe import Proof

if TYPE_CHECKING:
    from grader.grading.cache import Cache

OUT_OF_TIME = Judgement("timeout", "not finished: the time for the whole run was used up")
FIRST_LOOK = 0.1  # under a deadline, the share of the time that goes on finding out which cases are quick
LEAST_PATIENCE = 0.05


@dataclass
class Grading:
    assignment: Assignment
    policy: Policy
    jobs: int | None = None
    cache: "Cache | None" = None
    cluster: str | None = None
    deadline: float = math.inf
    progress: Callable[[Exercise, dict[int, Judgement]], None] = lambda *_: None

    # By a submission's `entries`.
    skips: dict[object, dict[int, tuple[Skip, ...]]] = field(default_factory=dict)

    def __enter__(self) -> "Grading":
        self.scheduler = Scheduler(self.assignment.exercises, self.policy, self.jobs, self.cluster)
        return self

    def __exit__(self, *_: object) -> None:
        self.scheduler.close()

    def grade(self, submissions: Sequence[Submission]) -> Results:
        start, exercises, scheduler = time.monotonic(), self.assignment.exercises, self.scheduler
        # The members of a group have the same files, which are run once.
        records = list({each.entries: _Record(each, self) for each in submissions}.values())
        allowed = self._allowance(self.assignment.case_count * len(records), 0)
        scheduler.run((item for each in records for item in each.items(allowed)), len(records) > 1)
        while waiting := [(job, each) for each in records for job in each.take_interrupted()]:
            if any(job.is_alone for job, _ in waiting):
                scheduler.stop_spreading()
            allowed = self._allowance(len(waiting), allowed.patience)
            items = ((job._replace(allowed=allowed), each.enter) for job, each in waiting)
            scheduler.run(items, len(waiting) > 1)
        self.skips |= {each.submission.entries: each.skips for each in records}
        proofs = tuple(sorted(set().union(*(each.proofs for each in records))))
        by_files = {each.submission.entries: each for each in records}
        graded = [by_files[each.entries].graded(each) for each in submissions]
        return Results(exercises, graded, proofs, seconds=time.monotonic() - start)

    def _allowance(self, cases: int, patience_before: float) -> Clock:
        """Return the next round's clock. Under a deadline, quick cases go first, so that loops cannot cost them their time.

        Those that were interrupted start again with more patience, and in the end with all the time that is left.
        """
        left = self.deadline - time.monotonic()
        patience = max(LEAST_PATIENCE, FIRST_LOOK * left / max(1, cases))
        if math.isinf(left) or patience <= 2 * patience_before or cases == 1:
            return Clock(deadline=self.deadline)
        return Clock(patience=patience, deadline=self.deadline - left * 2 / 3)


def with_any_python(assignment: Assignment) -> tuple[Assignment, list[str]]:
    """Return the assignment with our own Python in place of any that this machine lacks, and those versions."""
    lacking = [
        each
        for each in assignment.exercises
        if each.python and not interpreter.find(each.python, each.packages)
    ]
    exercises = tuple(
        replace(each, python=None) if each in lacking else each for each in assignment.exercises
    )
    return replace(assignment, exercises=exercises), sorted({str(each.python) for each in lacking})


class _Record:
    """One submission's judgements, as they come in."""

    def __init__(self, submission: Submission, grading: Grading) -> None:
        self.submission, self._grading, self._cache = submission, grading, grading.cache
        self._exercises = grading.assignment.exercises
        self._sheet: list[dict[int, Judgement]] = [{} for _ in self._exercises]
        self._staged: dict[int, Staged] = {}  # of the exercises that have cases still to run
        self._unusable: list[Unusable] = []
        self._about_files: dict[str, None] = {}
        self._code: dict[str, dict[str, Source]] = {}
        self._interrupted: list[Job] = []
        self.skips: dict[int, tuple[Skip, ...]] = {}
        self.proofs: set[Proof] = set()

    def items(self, allowed: Clock) -> Iterator[Item]:
        """Yield the jobs for the cases that the cache does not have."""
        for index, (exercise, staged) in enumerate(stage(self.submission, self._grading.assignment)):
            cases = range(len(exercise.cases))
            if isinstance(staged, Unusable):
                self._unusable.append(staged)
                self._note(
                    index, Done(dict.fromkeys(cases, Judgement("missing", staged.reason, on_import=True)))
                )
                continue
            self._staged[index] = staged
            self._code.setdefault(exercise.folder, {}).update(staged.code)
            self._about_files |= dict.fromkeys(staged.notes)
            if self._cache:
                self._note(index, self._cache.recall(exercise, staged))
            if unknown := tuple(case for case in cases if case not in self._sheet[index]):
                yield Job(index, program_for(exercise, staged), unknown, allowed), self.enter

    def enter(self, job: Job, done: Done | Exception) -> tuple[Job, ...]:
        """Note a job's outcome, and return the jobs that follow from it."""
        if isinstance(done, Exception):
            done = Done(dict.fromkeys(job.cases, ungraded(f"the grader failed ({done!r})")))
        if self._cache:
            self._cache.remember(self._exercises[job.exercise], self._staged[job.exercise], done)
        self._interrupted += done.interrupted
        self._note(job.exercise, done)
        return done.further

    def take_interrupted(self) -> list[Job]:
        jobs, self._interrupted = self._interrupted, []
        if time.monotonic() < self._grading.deadline:
            return sorted(jobs, key=lambda job: (job.tries, job.exercise, job.cases))
        for job in jobs:
            self._note(job.exercise, Done(dict.fromkeys(job.cases, OUT_OF_TIME)))
        return []

    def _note(self, index: int, done: Done) -> None:
        exercise, judgements = self._exercises[index], self._sheet[index]
        judgements |= done.judgements
        self.skips[index] = tuple(dict.fromkeys((*self.skips.get(index, ()), *done.skips)))
        self.proofs.update(filter(None, [done.proof]))
        self._grading.progress(exercise, done.judgements)
        if len(judgements) == len(exercise.cases):
            self._staged.pop(index, None)

    def graded(self, member: Submission) -> Graded:
        cases = scored(self._exercises, self._sheet)
        held = next((each.reason for each in self._unusable if each.held), None)
        graded = Graded(
            member,
            cases,
            held,
            (
                *self._about_files,
                *dict.fromkeys(skip.note for each in self.skips.values() for skip in each if skip.is_noted),
            ),
            about_files=tuple(self._about_files),
            code=self._code,
        )
        return (
            replace(graded, no_solver=self._unusable[0].reason)
            if len(self._unusable) == len(self._sheet)
            else graded
        )
