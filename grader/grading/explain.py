"""Runs a failing solver on many small puzzles, to find the smallest on which it fails in the same way."""

import contextlib
import re
import time
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from grader.diagnosis.answer_bugs import LOOKED_UP
from grader.diagnosis.hints import MOST_STATES, habits_of, hinted, suspects, with_hint
from grader.diagnosis.shrink import first, shrunk
from grader.diagnosis.variations import VARIATIONS, Workshop
from grader.exercise import Case, Exercise
from grader.grading import calls, programs
from grader.grading.runner import Runner
from grader.judge.verdicts import Judgement
from grader.sandbox.job import Ending, SandboxFault
from grader.sandbox.session import Session

SECONDS = 2
TRIAL_SECONDS = 0.05  # for one small puzzle
SMALL_ENOUGH = 16  # cells, or travellers
# What was wrong, without where: the kind of exception, or the verb of the objection.
MANNER = re.compile(
    r"(?:step|crossing) \d+ (\w+)|the path (\w+)|^(\w+Error)|(could not have|budget|admissible|consistent)"
)


class Inquiry(NamedTuple):
    exercise: int
    files: dict[str, bytes]
    visible: dict[int, Judgement]

    def perform(self, runner: Runner) -> tuple[Case, Judgement] | None:
        exercise = runner.exercises[self.exercise]
        if exercise.kind not in VARIATIONS:
            return None
        with (
            contextlib.suppress(SandboxFault),
            contextlib.closing(_Trials(runner, exercise, self.files)) as trials,
        ):
            judgements = {exercise.cases[index]: judgement for index, judgement in self.visible.items()}
            return _Search(exercise, trials, judgements, habits_of(exercise, self.files)).run()
        return None


class _Trials:
    """Calls a solver again and again, in processes that have seen no case of the exercise."""

    def __init__(self, runner: Runner, exercise: Exercise, files: dict[str, bytes]) -> None:
        self._runner, self._exercise = runner, exercise
        self._program = calls.program_for(exercise, files)
        self._open = contextlib.ExitStack()
        self._session: Session | None = None

    def close(self) -> None:
        self._open.close()
        self._session = None

    def run(self, case: Case) -> Judgement:
        sandbox = self._runner.sandbox(self._exercise)
        if self._exercise.call.is_program:
            program = programs.built(sandbox, self._exercise, self._program)
            if isinstance(program, Judgement):
                raise SandboxFault("the solver no longer builds")
            self._program = program
            return programs.run_case(sandbox, self._exercise, program, case, calls.answer_bytes(case))[0]
        if self._session is None:
            self._session = self._open.enter_context(sandbox.session(self._program))
            if self._session.load().ending is not Ending.ANSWERED:
                raise SandboxFault("the solver no longer loads")
        judgement, ending = calls.call(self._session, self._exercise, case)
        if ending not in (Ending.ANSWERED, Ending.RAISED):
            self.close()
        return judgement

    def run_afresh(self, case: Case) -> Judgement:
        self.close()
        return self.run(case)


class _Search:
    def __init__(
        self, exercise: Exercise, trials: _Trials, visible: dict[Case, Judgement], habits: frozenset[str]
    ) -> None:
        self._exercise, self._trials, self._visible, self._habits = exercise, trials, visible, habits
        self._workshop = Workshop(exercise)
        self._end = time.monotonic() + SECONDS
        self._deadline = self._end - 0.2
        self._model: Judgement | None = None  # the failure to reproduce

    def run(self) -> tuple[Case, Judgement] | None:
        workshop = self._workshop
        failed = [case for case, judgement in self._visible.items() if judgement.verdict != "pass"]
        origin = min(
            failed, key=lambda case: (not self._visible[case].hint, workshop.bulk(case)), default=None
        )
        found = None
        if origin:
            self._aim_at(self._visible[origin], origin.seconds)
            found = (
                shrunk(workshop, origin, self._fails, self._deadline)
                if origin.puzzle.size <= MOST_STATES
                else origin
            )
        if not found or workshop.bulk(found)[0] > SMALL_ENOUGH:
            draws = workshop.fresh(*((500, 170) if found else (3000, 100)))
            if other := first(draws, self._fails, self._deadline):
                other = shrunk(workshop, other, self._fails, self._deadline)
                found = min(found or other, other, key=workshop.bulk)
        if found and found is not origin and (judgement := self._confirmed(found)):
            return found, self._with_hint(found, judgement)
        return (replace(origin, name="counterexample"), self._visible[origin]) if origin else None

    def _aim_at(self, model: Judgement, seconds: float) -> None:
        self._model = model
        if model.verdict in ("timeout", "memory"):  # leave time to see it reach the real limit
            self._deadline = min(self._deadline, self._end - min(seconds, self._exercise.seconds or 1))

    def _fails(self, case: Case) -> bool:
        judgement = self._trials.run(replace(case, seconds=TRIAL_SECONDS))
        if judgement.verdict in ("pass", "ungraded"):
            return False
        if self._model is None:
            self._aim_at(judgement, case.seconds)
        return self._is_alike(case, judgement)

    def _is_alike(self, case: Case, judgement: Judgement) -> bool:
        if self._model is None or _manner(judgement) != _manner(self._model):
            return False
        if not self._model.bugs or judgement.verdict in ("timeout", "memory"):
            return True
        return any(
            bug.name in self._model.bugs for bug in suspects(self._exercise, case, judgement, self._habits)
        )

    def _confirmed(self, case: Case) -> Judgement | None:
        """It must fail as a real case would: in a new process, and at the real limit."""
        seconds = min(case.seconds, self._end - time.monotonic() + 0.3)
        judgement = self._trials.run_afresh(replace(case, seconds=max(seconds, TRIAL_SECONDS)))
        cut_short = judgement.verdict == "timeout" and seconds < case.seconds
        return judgement if not cut_short and self._is_alike(case, judgement) else None

    def _with_hint(self, case: Case, judgement: Judgement) -> Judgement:
        if any(other.hint for other in self._visible.values()):
            return judgement
        if (
            self._visible
            and all(other.verdict == "pass" for other in self._visible.values())
            and self._solves_nothing_new()
        ):
            return with_hint(judgement, [LOOKED_UP])
        return hinted(self._exercise, {case: judgement} | self._visible, self._habits).get(case, judgement)

    def _solves_nothing_new(self) -> bool:
        fresh = (case for case in self._workshop.fresh(200, 50) if len(case.solution.path or ()) > 3)
        cases = [replace(case, seconds=TRIAL_SECONDS) for case in islice(fresh, 12)]
        return len(cases) == 12 and sum(self._trials.run(case).verdict == "pass" for case in cases) <= 1


def _manner(judgement: Judgement) -> object:
    match = MANNER.search(judgement.message or "")
    return (
        "limit"
        if judgement.verdict in ("timeout", "memory")
        else (judgement.verdict, match and match.groups())
    )
