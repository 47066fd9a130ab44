"""The work of explaining one failing function: a counterexample, and a traced run."""

import contextlib
import time
import traceback
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import StaffOverrun
from grader.grading.jobs import Runner
from grader.grading.solver import Solver
from grader.hints.counterexample import SECONDS, Shrinker
from grader.hints.rebuild import crash_hint
from grader.hints.trace.run import SMALL_CASE, can_be_traced, trace_first
from grader.judge.failures import Skip
from grader.judge.guards import Runaway
from grader.model.exercise import Case
from grader.model.hint import Depth, Hint
from grader.model.judgement import Judgement
from grader.sandbox.interface import Clock, Interrupted, Program
from grader.variants.similar import SimilarCases


class Explanation(NamedTuple):
    example: tuple[Case, Judgement] | None = None
    hint: Hint | None = None
    case: int | None = None  # the visible one that the hint is about; None for the example
    replay: dict[str, Any] | None = None
    faults: tuple[str, ...] = ()  # of our own, each of which lost a hint


@contextlib.contextmanager
def noting(faults: list[str]) -> Iterator[None]:
    """Note an exception, so that it loses only the hint in hand. Its message may hold a solver's text, and is left out."""
    try:
        yield
    except (Interrupted, Runaway, StaffOverrun):
        # The time is up, or the solver's states are too large to follow.
        pass
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        faults.append(f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}")


class HintJob(NamedTuple):
    exercise: int
    program: Program
    skips: tuple[Skip, ...]
    visible: dict[int, Judgement]
    deadline: float
    depth: Depth

    def perform(self, runner: Runner) -> Explanation:
        exercise, found, faults = runner.exercises[self.exercise], Explanation(), list[str]()
        visible = {exercise.cases[index]: judgement for index, judgement in self.visible.items()}
        failed = sorted(_costliest(visible), key=lambda case: case.size)
        solver = Solver(exercise, self.program, self.skips)
        # Values that differ from case to case may belong to their puzzles, and fit no other.
        if (
            self.depth >= Depth.EXAMPLES
            and not exercise.has_solution
            and all(case.given == next(iter(visible)).given for case in visible)
        ):
            with noting(faults), contextlib.closing(solver):
                run = partial(solver.run, runner.sandboxes, allowed=Clock(deadline=self.deadline))
                secrets = [case for each in runner.exercises for case in each.cases if case.hidden]
                similar = SimilarCases(exercise, secrets, min(self.deadline, time.monotonic() + SECONDS))
                shrinker = Shrinker(exercise, similar, run, visible)
                if example := shrinker.smallest(failed[0] if failed else None):
                    found = Explanation(example, shrinker.hint(*example))
        with noting(faults):
            judged = visible | dict([found.example] if found.example else [])
            # A real case shows more, unless its search is too long to follow.
            firsts = sorted([*failed[:1], *(judged.keys() - visible)], key=lambda c: max(c.size, SMALL_CASE))
            crashed = [case for case in failed if visible[case].cause == "died"]
            has_time = time.monotonic() + SECONDS < self.deadline
            if (
                crashed
                and has_time
                and (hint := crash_hint(exercise, crashed[0], self.program, runner.sandboxes))
            ):
                found = Explanation(found.example, hint, exercise.cases.index(crashed[0]))
            elif can_be_traced(exercise, self.program, self.deadline):
                case, hint, replay = trace_first(
                    exercise,
                    solver,
                    runner.sandboxes,
                    firsts + failed[1:3],
                    judged,
                    self.depth >= Depth.REPLAYS,
                )
                index = exercise.cases.index(case) if case in visible else None
                found = Explanation(found.example, hint or found.hint, index if hint else None, replay)
        return found._replace(faults=tuple(faults))


def _costliest(judgements: dict[Case, Judgement]) -> list[Case]:
    """Return the cases that fail in the way that loses the most points."""
    alike: dict[object, list[Case]] = {}
    for case, judgement in judgements.items():
        if judgement.failed_the_case:
            alike.setdefault(judgement.manner, []).append(case)

    def lost(cases: list[Case]) -> float:
        return sum(case.points / (2 if judgements[case].credit else 1) for case in cases)

    return max(alike.values(), key=lost, default=[])
