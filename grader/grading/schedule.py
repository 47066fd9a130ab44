"""Runs work here, on a lane for each core, or on a cluster, and holds only a few students' files at a time."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Protocol

from grader import machine
from grader.errors import GraderError
from grader.grading.jobs import Runner, Work
from grader.model.exercise import Exercise
from grader.sandbox.box import Policy, Sandboxes

if TYPE_CHECKING:
    from concurrent.futures import Future

# Work, and what takes it with its outcome (or the exception that lost it) and returns further work.
Item = tuple[Work, Callable[[Any, Any], Iterable[Work]]]


class Executor(Protocol):
    width: int

    def submit(self, work: Work) -> "Future[Any]": ...

    def close(self, abandon: bool) -> None: ...


class Scheduler:
    def __init__(
        self, exercises: tuple[Exercise, ...], policy: Policy, jobs: int | None, cluster: str | None
    ) -> None:
        self._jobs = jobs or machine.jobs(max((each.memory_mb for each in exercises), default=0))
        self._exercises, self._policy, self._cluster = exercises, policy, cluster
        self._runner = Runner(exercises, Sandboxes(policy))
        self._executor: Executor | None = None
        self._running: dict[Future[Any], Item] = {}

    def close(self) -> None:
        with contextlib.closing(self._runner.sandboxes):
            if self._executor:
                self._executor.close(abandon=bool(self._running))

    def stop_spreading(self) -> None:
        """Run all further work on this machine one piece at a time, and free the lanes' memory for it."""
        self._jobs = 1
        if self._executor and not self._cluster:
            self._executor.close(abandon=False)
            self._executor = None

    def run(self, items: Iterator[Item], spread: bool) -> None:
        """Run the items, and the work that they hand back. Without `spread`, start lanes only for the latter."""
        backlog: deque[Item] = deque()
        finished: SimpleQueue[Future[Any]] = SimpleQueue()
        retried: list[Item] = []
        running, executor = self._running, self._executor
        while True:
            backlog += islice(items, 0 if backlog else 1)
            if not (backlog or running):
                return
            if not executor and (self._cluster or (self._jobs > 1 and (spread or len(backlog) > 1))):
                executor = self._executor = self._new_executor()
            if executor and backlog and len(running) < 4 * executor.width:
                future = executor.submit(backlog[0][0])
                running[future] = backlog.popleft()
                future.add_done_callback(finished.put)
                continue
            item = running.pop(future := finished.get()) if executor else backlog.popleft()
            work, enter = item
            try:
                outcome = future.result() if executor else work.perform(self._runner)
            except GraderError:  # it stops all grading
                raise
            except Exception as error:  # a lane was killed, say
                outcome = error
            if isinstance(outcome, Exception) and item not in retried:
                retried.append(item)
                backlog.append(item)
            else:
                backlog += [(further, enter) for further in enter(work, outcome)]

    def _new_executor(self) -> Executor:
        if self._cluster:
            from grader.grading.cluster import Cluster

            return Cluster(self._cluster, self._exercises, self._policy)
        from grader.grading.lanes import Lanes

        return Lanes(self._exercises, self._policy, self._jobs)
