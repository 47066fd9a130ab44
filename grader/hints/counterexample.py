"""Runs a failing solver on many small puzzles, to find the smallest on which it fails in the same way."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from grader.hints.from_answer import bugs_shown, suspect
from grader.model.exercise import Case, Exercise
from grader.model.hint import Hint
from grader.model.judgement import Judgement
from grader.variants.shrink import first, shrinking
from grader.variants.similar import MOST_STATES, SimilarCases

SECONDS = 2
TRIAL_SECONDS = 0.05  # for one small puzzle
SMALL_ENOUGH = 16  # states
GROWTH = 1.3  # from one puzzle that turns out to pass to the next that is tried
LOOKED_UP = Hint(
    "answers looked up from the visible cases",
    "Every visible case passes, yet hardly any new puzzle does: the solver counts on something that only the "
    "visible cases share.",
)


class Shrinker:
    def __init__(
        self,
        exercise: Exercise,
        similar: SimilarCases,
        run: Callable[..., Judgement],
        visible: dict[Case, Judgement],
    ) -> None:
        self._exercise, self._similar, self._run, self._visible = exercise, similar, run, visible
        self._end = time.monotonic() + SECONDS
        self._deadline = self._end - 0.2
        self._model: Judgement | None = None  # the failure to reproduce
        self._bugs = bugs_shown(exercise, visible)

    def smallest(self, origin: Case | None) -> tuple[Case, Judgement] | None:
        """Return the smallest puzzle found that fails as `origin` does, or in any way if no visible case fails."""
        self._bug = self._bugs.get(origin) if origin else None
        for tried, case in enumerate(self._candidates(origin)):
            if case is origin or (tried and time.monotonic() > self._end):
                break
            if judgement := self._confirmed(case):
                return case, judgement
        return (replace(origin, name="counterexample"), self._visible[origin]) if origin else None

    def hint(self, case: Case, judgement: Judgement) -> Hint | None:
        """Return a hint for the counterexample, if no visible failure could carry one."""
        if any(other.verdict != "pass" for other in self._visible.values()):
            return None
        if self._visible and self._solves_nothing_new():
            return LOOKED_UP
        return next((bug.hint for bug in bugs_shown(self._exercise, {case: judgement}).values()), None)

    def _candidates(self, origin: Case | None) -> Iterator[Case]:
        """Yield the smallest puzzle that fails a short trial, then larger ones: a slow search may pass in its real time."""
        similar, found = self._similar, list[Case]()
        if origin:
            self._aim_at(self._visible[origin], origin.seconds)
            found += (
                shrinking(similar, origin, self._fails, self._deadline)
                if origin.size <= MOST_STATES
                else [origin]
            )
        draws = similar.fresh(*((500, 170) if found else (3000, 100)))
        if not (found and found[-1].size <= SMALL_ENOUGH) and (
            drawn := first(draws, self._fails, self._deadline)
        ):
            found += shrinking(similar, drawn, self._fails, self._deadline)
        least = 0.0
        for case in sorted(found, key=similar.bulk):
            if case.size >= least:
                least = GROWTH * case.size
                yield case
        if found:
            yield from (case for case in draws if case.size >= least)

    def _aim_at(self, model: Judgement, seconds: float) -> None:
        self._model = model
        if model.verdict in ("timeout", "memory"):  # leave time to see it reach the real limit
            self._deadline = min(self._deadline, self._end - min(seconds, self._exercise.seconds or 1))

    def _fails(self, case: Case) -> bool:
        judgement = self._run(replace(case, seconds=TRIAL_SECONDS), is_trial=True)
        if judgement.verdict in ("pass", "ungraded"):
            return False
        if self._model is None:
            self._aim_at(judgement, case.seconds)
        return self._is_alike(case, judgement)

    def _is_alike(self, case: Case, judgement: Judgement) -> bool:
        if self._model is None or judgement.manner != self._model.manner:
            return False
        return not self._bug or suspect(self._exercise, case, judgement) is self._bug

    def _confirmed(self, case: Case) -> Judgement | None:
        """Return the failure, if it also happens at the real time limit."""
        seconds = min(case.seconds, SECONDS)
        judgement = self._run(replace(case, seconds=max(seconds, TRIAL_SECONDS)))
        cut_short = judgement.verdict == "timeout" and seconds < case.seconds
        return judgement if not cut_short and self._is_alike(case, judgement) else None

    def _solves_nothing_new(self) -> bool:
        fresh = (case for case in self._similar.fresh(200, 50) if len(case.solution.path or ()) > 3)
        cases = [replace(case, seconds=TRIAL_SECONDS) for case in islice(fresh, 12)]
        return (
            len(cases) == 12 and sum(self._run(case, is_trial=True).verdict == "pass" for case in cases) <= 1
        )
