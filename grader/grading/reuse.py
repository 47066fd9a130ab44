"""Decides which cases may share a process, and which of their outcomes stand.

A path that the harness has checked is right whichever process it came from, so that pass stands in a used process.
So does a failure of self-contained code, which no earlier case can affect. Every other outcome stands only from a new one.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice, takewhile

from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement
from grader.sandbox.interface import MB, Clock, Program
from grader.sandbox.session import Session
from grader.tasks import request_for, task_of
from grader.tasks.base import recursion_depth

MOST_CASES = 50  # in a batch
MOST_BYTES = 4 * MB  # of a batch's requests; those that the worker does not reach are sent again
# A batch that takes longer is given up, and that time is lost.
BATCH_SECONDS, TRIAL_SECONDS = 0.5, 0.1


class Reuse:
    """What one student's cases have shown about sharing a process.

    A trial is a run on a puzzle of our own, for a hint. It is no part of a score, so any outcome of one stands.
    """

    def __init__(self, exercise: Exercise, program: Program) -> None:
        self._exercise, self._program = exercise, program
        self.kept: dict[Case, Judgement] = {}  # outcomes that stand, until they are asked for
        self._need_a_new_process: set[Case] = set()
        self._most_cases = MOST_CASES
        self._losses = 0  # batches in a row from which nothing stood
        self._pause = 0  # cases that get a new process before the next batch

    def batch(self, first: Case, following: Iterable[Case], depth: int, is_trial: bool) -> list[Case]:
        """Return the cases to run in a used process that has room for this much recursion."""
        if self._pause and not is_trial and first not in self.kept:
            self._pause -= 1
            return []
        if not self._suits(first, depth, is_trial):
            return []
        batch, room = [first], MOST_BYTES
        # A worker that asks questions runs one case at a time, or it would take the next request for a reply.
        if request_for(self._exercise, first).overhead.questions:
            return batch
        # A process that has seen a hidden case never meets a visible one, so those never share a batch.
        for case in takewhile(
            lambda case: case.hidden == first.hidden, islice(following, self._most_cases - 1)
        ):
            if self._suits(case, depth, is_trial):
                request = request_for(self._exercise, case)
                if (room := room - len(request.frame)) >= 0 and not request.overhead.questions:
                    batch.append(case)
        return batch

    def clock(self, batch: list[Case], allowed: Clock, is_trial: bool) -> Clock:
        """Return a batch's clock, which runs out well within the limit of any one of its cases."""
        limit = min(case.seconds for case in batch)
        seconds = min(limit / 2, TRIAL_SECONDS if is_trial else BATCH_SECONDS, allowed.patience)
        return allowed._replace(seconds=seconds, patience=seconds)

    def note(self, batch: list[Case], judgements: list[Judgement], session: Session, is_trial: bool) -> None:
        """Keep the outcomes of a batch that stand. There are none if it passed a limit or ended the process."""
        standing = {
            case: judgement
            for case, judgement in zip(batch, judgements, strict=False)
            if self._stands(judgement, is_trial)
        }
        self._need_a_new_process.update(case for case in batch[: len(judgements)] if case not in standing)
        failures = [case for case in standing if standing[case].verdict != "pass"]
        printed = session.printed() if failures else ""
        for case in failures if printed else ():
            if len(judgements) == 1 and session.keeps_order:
                standing[case] = standing[case]._replace(printed=printed)
            else:  # another case may have printed it, so this one runs again
                del standing[case]
        self.kept |= standing
        if printed or not judgements:
            self.stop_batching()
        self._losses = 0 if standing else self._losses + 1
        self._pause = 2**self._losses // 2

    def stop_batching(self) -> None:
        """Send one case at a time, so as to know which of them printed something, or ended the process."""
        self._most_cases = 1

    def _suits(self, case: Case, depth: int, is_trial: bool) -> bool:
        if case in self.kept or case in self._need_a_new_process:
            return False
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
