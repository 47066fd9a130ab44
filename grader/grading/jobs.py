"""The work that the scheduler hands out: some cases of one exercise, for one submission."""

import contextlib
import time
from typing import NamedTuple, Protocol

from grader.grading.solver import Solver
from grader.judge.failures import Skip
from grader.model.exercise import Exercise
from grader.model.judgement import Judgement, ungraded
from grader.sandbox.box import Sandboxes
from grader.sandbox.interface import Clock, Interrupted, Killed, Program
from grader.sandbox.probe import Proof

SLOW_SECONDS = 0.25  # once two cases in a row take this long, the rest are better spread over the cores


class Runner(NamedTuple):
    """What each lane, or each thread of a cluster, has to work with."""

    exercises: tuple[Exercise, ...]
    sandboxes: Sandboxes


class Work(Protocol):
    """For any runner of the same exercises, on this machine or another."""

    def perform(self, runner: Runner) -> object: ...


class Done(NamedTuple):
    judgements: dict[int, Judgement]
    proof: Proof | None = None
    skips: tuple[Skip, ...] = ()
    further: tuple["Job", ...] = ()  # for the cases that were not started
    interrupted: tuple["Job", ...] = ()


class Job(NamedTuple):
    exercise: int
    program: Program
    cases: tuple[int, ...]
    allowed: Clock  # the patience for each case, and the deadline
    skips: tuple[Skip, ...] = ()
    tries: int = 0  # how often its case has used up all the patience that it was given
    is_alone: bool = False  # after a kill, which may have been for the memory that others held

    def perform(self, runner: Runner) -> Done:
        exercise = runner.exercises[self.exercise]
        # Hidden cases go last, so that a process that has seen one never meets a visible one.
        pending = sorted(self.cases, key=lambda index: exercise.cases[index].hidden)[::-1]
        judgements: dict[int, Judgement] = {}
        interrupted, further, is_slow, last_seconds = [], list[int](), False, 0.0
        with contextlib.closing(Solver(exercise, self.program, self.skips)) as solver:
            while pending:
                index, start = pending.pop(), runner.sandboxes.clock()
                if is_slow and exercise.cases[index] not in solver.reuse.kept:
                    further.append(index)
                    continue
                try:
                    following = (exercise.cases[each] for each in reversed(pending))
                    judgement = solver.run(runner.sandboxes, exercise.cases[index], self.allowed, following)
                except Interrupted:
                    tries = self.tries + (time.monotonic() < self.allowed.deadline)
                    interrupted.append((index, tries, self.is_alone))
                    continue
                except Killed as fault:
                    if not self.is_alone:
                        interrupted.append((index, self.tries, True))
                        continue
                    judgement = ungraded(str(fault))
                if len(exercise.cases) == 1:
                    judgement = judgement._replace(printed=judgement.printed or solver.printed())
                elif judgement.verdict == "pass" and judgement.printed:
                    judgement = judgement._replace(printed="")
                judgements[index] = judgement
                if judgement.on_import:
                    judgements |= dict.fromkeys(pending, judgement)
                    pending = []
                seconds = runner.sandboxes.clock() - start
                is_slow, last_seconds = is_slow or last_seconds + seconds > SLOW_SECONDS, seconds
        learnt = self._replace(program=solver.program, skips=solver.skips)
        return Done(
            judgements,
            runner.sandboxes.proof,
            solver.skips,
            tuple(learnt._replace(cases=(index,)) for index in further),
            tuple(
                learnt._replace(cases=(index,), tries=tries, is_alone=alone)
                for index, tries, alone in interrupted
            ),
        )
