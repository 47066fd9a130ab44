"""Grades submissions: keeps every core busy, and holds only a few students' files at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from grader.errors import GraderError
from grader.exercise import Assignment, Case
from grader.grading.record import Record
from grader.grading.runner import Runner, Task
from grader.intake.staging import Unusable, stage
from grader.intake.submission import Submission
from grader.judge.verdicts import Judgement
from grader.results import CaseResult, Graded, Results
from grader.sandbox.box import Policy

if TYPE_CHECKING:
    from concurrent.futures import Future

# A task, and what takes the task and its outcome (or the exception that lost it) and returns further tasks.
Work = tuple[Task, Callable[[Any, Any], Iterable[Task]]]


class Executor(Protocol):
    width: int

    def submit(self, task: Task) -> "Future[Any]": ...

    def close(self, abandon: bool) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Grading:
    def __init__(self, assignment: Assignment, policy: Policy, jobs: int | None = None) -> None:
        self._assignment, self._policy, self._jobs = assignment, policy, jobs or cores()
        self._runner = Runner(assignment.exercises, policy)

    def __enter__(self) -> "Grading":
        return self

    def __exit__(self, *_: object) -> None:
        self._runner.close()

    def grade(
        self, submissions: Sequence[Submission], progress: Callable[[int], None] = lambda _: None
    ) -> Results:
        records = [Record(submission, self._assignment, progress) for submission in submissions]
        self._do(((job, record.enter) for record in records for job in record.jobs()), len(records))
        proofs = tuple(sorted(set().union(*(record.proofs for record in records))))
        return Results(self._assignment.exercises, [record.graded() for record in records], proofs)

    def explain(self, results: Results) -> Results:
        """Add a counterexample to each submission that fails."""
        explained = list(results.submissions)
        failing = [index for index, graded in enumerate(explained) if _worth_explaining(graded)]

        def enter(index: int, task: Any, found: tuple[Case, Judgement] | Exception | None) -> list[Task]:
            if isinstance(found, tuple):
                exercise = self._assignment.exercises[task.exercise]
                example = CaseResult(exercise, found[0].name, False, *found, 0, 0)
                explained[index] = replace(explained[index], counterexample=example)
            return []

        work = ((task, partial(enter, i)) for i in failing for task in self._inquiry(explained[i]))
        self._do(work, len(failing))
        return replace(results, submissions=explained)

    def _inquiry(self, graded: Graded) -> Iterator[Task]:
        from grader.grading.explain import Inquiry

        exercise = min(_worth_explaining(graded), key=lambda result: result.hidden).exercise
        index = self._assignment.exercises.index(exercise)
        own = [result for result in graded.cases if result.exercise is exercise]
        _, files = stage(graded.submission, self._assignment)[index]
        if not isinstance(files, Unusable):
            yield Inquiry(index, files, {i: r.judgement for i, r in enumerate(own) if not r.hidden})

    def _do(self, work: Iterator[Work], students: int) -> None:
        backlog: deque[Work] = deque()
        # One submission is quicker without lanes, unless it turns out to be slow.
        here = students <= 1 or self._jobs == 1
        while here and (item := backlog.popleft() if backlog and self._jobs == 1 else next(work, None)):
            task, enter = item
            backlog += [(further, enter) for further in enter(task, task.perform(self._runner))]
        if backlog or not here:
            from grader.grading.lanes import Lanes

            _spread(Lanes(self._assignment.exercises, self._policy, self._jobs), work, backlog)


def _worth_explaining(graded: Graded) -> list[CaseResult]:
    failed = [
        result for result in graded.cases if result.judgement.verdict not in ("pass", "ungraded", "missing")
    ]
    return [result for result in failed if not result.judgement.on_import]


def _spread(executor: Executor, work: Iterator[Work], backlog: deque[Work]) -> None:
    from queue import SimpleQueue

    running: dict[Future[Any], Work] = {}
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    retried: list[Work] = []
    try:
        while True:
            while len(running) < 4 * executor.width and (
                item := backlog.popleft() if backlog else next(work, None)
            ):
                future = executor.submit(item[0])
                running[future] = item
                future.add_done_callback(finished.put)
            if not running:
                break
            future = finished.get()
            task, enter = item = running.pop(future)
            try:
                outcome = future.result()
            except GraderError:
                raise
            except Exception as error:  # a lane was killed, say
                if item not in retried:
                    retried.append(item)
                    backlog.append(item)
                    continue
                outcome = error
            backlog += [(further, enter) for further in enter(task, outcome)]
    finally:
        executor.close(abandon=bool(running))
