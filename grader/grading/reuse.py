"""Decides which cases may share a process, and which of their outcomes stand.

A path that the harness has checked is right whichever process it came from, so that pass stands in a used process.
So does a failure of self-contained code, which no earlier case can affect. Every other outcome stands only from a new one.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice, takewhile

from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement
from grader.sandbox.interface import MB, Clock, Program
from grader.tasks import request_for, task_of
from grader.tasks.base import recursion_depth

MOST_CASES = 50  # in a batch
MOST_BYTES = 4 * MB  # of a batch's requests; those that the worker does not reach are sent again
# A try that takes longer is given up, and that time is lost.
TRY_SECONDS, TRIAL_SECONDS = 0.5, 0.1


class Reuse:
    """What one student's cases have shown about sharing a process.

    A trial is no part of a score, so any outcome of one may come from a used process.
    """

    def __init__(self, exercise: Exercise, program: Program) -> None:
        self._exercise, self._program = exercise, program
        self.tried: dict[Case, Judgement | None] = {}  # with None where the outcome does not stand
        self._most_cases = MOST_CASES
        self._last: Judgement | None = None  # from a new process

    def batch(self, first: Case, following: Iterable[Case], depth: int, is_trial: bool) -> list[Case]:
        """Return the cases to try in a used process that has room for this much recursion."""
        is_promising = is_trial or (self._most_cases and self._last and self._stands(self._last, False))
        if first in self.tried or not (is_promising and self._suits(first, depth, is_trial)):
            return []
        batch, room = [first], MOST_BYTES
        if request_for(self._exercise, first).overhead.questions:
            return batch
        # A process that has seen a hidden case never meets a visible one, so those never share a batch.
        nearest = islice(following, max(0, self._most_cases - 1))
        for case in takewhile(lambda case: case.hidden == first.hidden, nearest):
            if case not in self.tried and self._suits(case, depth, False):
                request = request_for(self._exercise, case)
                if (room := room - len(request.frame)) >= 0 and not request.overhead.questions:
                    batch.append(case)
        return batch

    def clock(self, batch: list[Case], allowed: Clock, is_trial: bool) -> Clock:
        """Return a batch's clock, which runs out well within the limit of any one of its cases."""
        seconds = min(case.seconds for case in batch)
        patience = min(seconds / 2, TRIAL_SECONDS if is_trial else TRY_SECONDS, allowed.patience)
        return Clock(patience, patience, allowed.deadline)

    def note_new(self, judgement: Judgement) -> None:
        """Note the outcome of a case in a new process."""
        self._last = judgement
        if judgement.printed:
            self._one_at_a_time()

    def note_used(
        self, batch: list[Case], judgements: list[Judgement], printed: Callable[[], str], is_trial: bool
    ) -> None:
        """Keep the outcomes of a batch that stand. There may be fewer judgements than cases."""
        if not judgements:  # any one of the cases may have ended the process
            self._most_cases = min(1, len(batch) - 1)
        has_failures = any(each.verdict != "pass" and self._stands(each, is_trial) for each in judgements)
        if output := printed() if has_failures else "":
            self._one_at_a_time()
        for case, judgement in zip(batch, judgements, strict=False):
            if judgement.verdict == "pass":
                self.tried[case] = judgement
            elif not self._stands(judgement, is_trial):
                self.tried[case] = None
            elif not (output and judgements[1:]):
                self.tried[case] = judgement._replace(printed=output)

    def _one_at_a_time(self) -> None:
        """Send no more batches, since we could not tell which of the cases printed what."""
        self._most_cases = min(1, self._most_cases)

    def _suits(self, case: Case, depth: int, is_trial: bool) -> bool:
        is_checked = task_of(self._exercise).checks_paths and case.solution.path and not case.budgets
        return bool(is_checked or is_trial) and recursion_depth(case) <= depth

    def _stands(self, judgement: Judgement, is_trial: bool) -> bool:
        if judgement.verdict in ("pass", "memory", "ungraded"):
            return judgement.verdict == "pass"
        return is_trial or self._is_self_contained

    @cached_property
    def _is_self_contained(self) -> bool:
        from grader.grading.self_contained import is_self_contained

        return is_self_contained(self._program)
