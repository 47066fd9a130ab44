"""Grades submissions: keeps every core busy, and holds only a few students' files at a time."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol

from grader.errors import GraderError
from grader.exercise import Assignment, Case
from grader.grading.record import Record
from grader.grading.runner import Done, Job, Runner, Task
from grader.intake.staging import Unusable, stage
from grader.intake.submission import Submission
from grader.judge.verdicts import Judgement
from grader.results import CaseResult, Graded, Results
from grader.sandbox.box import Policy

if TYPE_CHECKING:
    from concurrent.futures import Future

    from grader.grading.cache import Cache

# A task, and what takes the task and its outcome (or the exception that lost it) and returns further tasks.
Work = tuple[Task, Callable[[Any, Any], Iterable[Task]]]

WALL_A_CPU_SECOND = 3  # Gradescope gives half a CPU, and a failure may be run twice


class Executor(Protocol):
    width: int

    def submit(self, task: Task) -> "Future[Any]": ...

    def close(self, abandon: bool) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Grading:
    def __init__(
        self,
        assignment: Assignment,
        policy: Policy,
        jobs: int | None = None,
        cache: "Cache | None" = None,
        cluster: str | None = None,
        deadline: float | None = None,
    ) -> None:
        self._assignment, self._policy, self._jobs = assignment, policy, jobs or cores()
        self._cache, self._cluster, self._deadline = cache, cluster, deadline
        self._runner = Runner(assignment.exercises, policy)

    def __enter__(self) -> "Grading":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._runner.close()
        if self._cache:
            self._cache.close(finished=error is None)

    def grade(
        self, submissions: Sequence[Submission], progress: Callable[[int], None] = lambda _: None
    ) -> Results:
        # The members of a group have the same files, which are run once.
        records = {
            each.entries: Record(each, self._assignment, self._cache, progress) for each in submissions
        }
        start = time.monotonic()
        work = ((job, record.enter) for record in records.values() for job in record.jobs())
        if self._deadline:
            self._do_in_time(deque(work), self._deadline)
        else:
            self._do(work, len(records))
        proofs = tuple(sorted(set().union(*(record.proofs for record in records.values()))))
        graded = [records[each.entries].graded(each) for each in submissions]
        return Results(self._assignment.exercises, graded, proofs, seconds=time.monotonic() - start)

    def explain(self, results: Results) -> Results:
        """Add a counterexample to each submission that fails."""
        explained = list(results.submissions)
        failing = [index for index, graded in enumerate(explained) if _worth_explaining(graded)]
        self._do((work for index in failing for work in self._inquiry(explained, index)), len(failing))
        return replace(results, submissions=explained)

    def _inquiry(self, explained: list[Graded], position: int) -> Iterator[Work]:
        from grader.grading.explain import Inquiry

        graded = explained[position]
        exercise = min(_worth_explaining(graded), key=lambda result: result.hidden).exercise
        index = self._assignment.exercises.index(exercise)
        _, files = stage(graded.submission, self._assignment)[index]
        if isinstance(files, Unusable):
            return

        def enter(task: Task | None, found: tuple[Case, Judgement] | Exception | None) -> list[Task]:
            if task and self._cache and not isinstance(found, Exception):
                self._cache.remember_example(exercise, files, found)
            if isinstance(found, tuple):
                example = CaseResult(exercise, found[0].name, False, *found, 0, 0)
                explained[position] = replace(graded, counterexample=example)
            return []

        known = self._cache.recall_example(exercise, files) if self._cache else False
        if isinstance(known, bool):
            own = [result for result in graded.cases if result.exercise is exercise]
            yield Inquiry(index, files, {i: r.judgement for i, r in enumerate(own) if not r.hidden}), enter
        else:
            enter(None, known)

    def _do(self, work: Iterator[Work], students: int) -> None:
        backlog: deque[Work] = deque()
        # One submission is quicker without lanes, unless it turns out to be slow.
        here = (students <= 1 or self._jobs == 1) and not self._cluster
        while here and (item := backlog.popleft() if backlog and self._jobs == 1 else next(work, None)):
            task, enter = item
            backlog += [
                (further, enter) for further in enter(task, _outcome(partial(task.perform, self._runner)))
            ]
        backlog += islice(work, 1)
        if backlog:
            _spread(self._executor(), work, backlog)

    def _do_in_time(
        self, work: "deque[tuple[Job, Callable[[Job, Done], list[Job]]]]", deadline: float
    ) -> None:
        """Share what time is left among the jobs that are left, so that loops in some cases cannot cost the others."""
        while work:
            job, enter = work.popleft()
            share = (deadline - time.monotonic()) / (WALL_A_CPU_SECOND * (len(work) + 1))
            done = job._replace(most_seconds=max(0.0, share)).perform(self._runner)
            work += [(further, enter) for further in enter(job, done)]

    def _executor(self) -> Executor:
        if self._cluster:
            from grader.grading.cluster import Cluster

            return Cluster(self._cluster, self._assignment.exercises, self._policy)
        from grader.grading.lanes import Lanes

        return Lanes(self._assignment.exercises, self._policy, self._jobs)


def _worth_explaining(graded: Graded) -> list[CaseResult]:
    return [result for result in graded.cases if result.judgement.failed_the_case]


def _outcome(result: Callable[[], object]) -> object:
    """A task's result, or what went wrong with it. Only what stops all grading is raised."""
    try:
        return result()
    except GraderError:
        raise
    except Exception as error:  # a lane was killed, say
        return error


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
            outcome = _outcome(future.result)
            if isinstance(outcome, Exception) and item not in retried:
                retried.append(item)
                backlog.append(item)
            else:
                backlog += [(further, enter) for further in enter(task, outcome)]
    finally:
        executor.close(abandon=bool(running))
