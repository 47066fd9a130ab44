"""Grades submissions: keeps every core busy, and holds only a few students' files at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Protocol

from grader.errors import GraderError
from grader.exercise import Assignment
from grader.grading.runner import Done, Job, Runner
from grader.intake.staging import Unusable, stage
from grader.intake.submission import Submission
from grader.judge.verdicts import Judgement
from grader.results import Graded, Results
from grader.sandbox.box import Policy
from grader.sandbox.probe import Proof
from grader.score import scored

Sheet = list[dict[int, Judgement]]  # one student's judgements, by exercise and case


class Executor(Protocol):
    width: int

    def submit(self, job: Job) -> "Future[Done]": ...

    def close(self, abandon: bool) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Grading:
    def __init__(self, assignment: Assignment, policy: Policy, jobs: int | None = None) -> None:
        self._assignment, self._policy, self._jobs = assignment, policy, jobs or cores()
        self.runner = Runner(assignment.exercises, policy)

    def __enter__(self) -> "Grading":
        return self

    def __exit__(self, *_: object) -> None:
        self.runner.close()

    def grade(
        self, submissions: Sequence[Submission], progress: Callable[[int], None] = lambda _: None
    ) -> Results:
        records = [_Record(submission, progress) for submission in submissions]
        jobs = (pair for record in records for pair in record.jobs(self._assignment))
        backlog: deque[tuple[_Record, Job]] = deque()
        # One submission is quicker without lanes, unless it turns out to be slow.
        if len(records) == 1 or self._jobs == 1:
            for record, job in jobs:
                backlog += record.enter(job, self.runner.run(job))
                while backlog and self._jobs == 1:
                    record, job = backlog.popleft()
                    backlog += record.enter(job, self.runner.run(job))
        if backlog or (len(records) > 1 and self._jobs > 1):
            from grader.grading.lanes import Lanes

            _spread(Lanes(self._assignment.exercises, self._policy, self._jobs), jobs, backlog)
        proofs = tuple(sorted(set().union(*(record.proofs for record in records))))
        return Results(
            self._assignment.exercises, [record.graded(self._assignment) for record in records], proofs
        )


class _Record:
    """One submission's judgements, as they come in."""

    def __init__(self, submission: Submission, progress: Callable[[int], None]) -> None:
        self._submission, self._progress = submission, progress
        self._sheet: Sheet = []
        self._held: str | None = None
        self.proofs: set[Proof] = set()

    def jobs(self, assignment: Assignment) -> list[tuple["_Record", Job]]:
        jobs = []
        for index, (exercise, staged) in enumerate(stage(self._submission, assignment)):
            cases = tuple(range(len(exercise.cases)))
            if isinstance(staged, Unusable):
                self._sheet.append(dict.fromkeys(cases, Judgement("missing", staged.reason, on_import=True)))
                self._held = staged.reason if staged.held else self._held
                self._progress(len(cases))
            else:
                self._sheet.append({})
                jobs.append((self, Job(index, staged, cases)))
        return jobs

    def enter(self, job: Job, done: Done) -> list[tuple["_Record", Job]]:
        """Note a job's outcome, and return the jobs that follow from it."""
        self._sheet[job.exercise] |= done.judgements
        self.proofs.update(filter(None, [done.proof]))
        self._progress(len(done.judgements))
        return [(self, job._replace(cases=(case,))) for case in done.handed_back]

    def graded(self, assignment: Assignment) -> Graded:
        pairs = zip(assignment.exercises, self._sheet, strict=True)
        cases = [result for exercise, judgements in pairs for result in scored(exercise, judgements)]
        return Graded(self._submission, cases, self._held)


def _spread(
    executor: Executor, jobs: Iterator[tuple[_Record, Job]], backlog: deque[tuple[_Record, Job]]
) -> None:
    running: dict[Future[Done], tuple[_Record, Job]] = {}
    finished: SimpleQueue[Future[Done]] = SimpleQueue()
    retried = set()
    try:
        while True:
            while len(running) < 4 * executor.width and (
                pair := backlog.popleft() if backlog else next(jobs, None)
            ):
                future = executor.submit(pair[1])
                running[future] = pair
                future.add_done_callback(finished.put)
            if not running:
                break
            future = finished.get()
            record, job = running.pop(future)
            try:
                done = future.result()
            except GraderError:
                raise
            except Exception as error:  # a lane was killed, say
                if (identity := (record, job.exercise, job.cases)) not in retried:
                    retried.add(identity)
                    backlog.append((record, job))
                    continue
                fault = Judgement("ungraded", f"the grader failed ({error!r}); it is not the student's fault")
                done = Done(dict.fromkeys(job.cases, fault))
            backlog += record.enter(job, done)
    finally:
        executor.close(abandon=bool(running))
