"""The `case` that a rubric, or the file that runs a program, is given."""

import json
from collections.abc import Sized
from copy import deepcopy
from typing import Any

from grader.judge.guards import Runaway, guarded
from grader.judge.paths import Walk, read_path, walk
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement
from grader.puzzle.values import Malformed, to_json
from grader.words import suggestion
from reference import exceeds, same_cost


class _Cost(float):
    """A cost that ties as the harness's own do, so that a rubric may write `case.cost(path) == case.best`."""

    __hash__ = float.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (int, float)) and abs(other) < 1e300 and same_cost(float(self), float(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __gt__(self, other: float) -> bool:
        return exceeds(float(self), float(other))

    def __lt__(self, other: float) -> bool:
        return exceeds(float(other), float(self))

    def __ge__(self, other: float) -> bool:
        return self > other or self == other

    def __le__(self, other: float) -> bool:
        return self < other or self == other


def _tying(cost: float) -> float:
    return cost if isinstance(cost, int) else _Cost(cost)


class BadPath(BaseException):
    """Ends the rubric with this judgement. A rubric's own `except Exception` does not stop it."""


class StaffCase:
    def __init__(self, exercise: Exercise, case: Case, expanded: int | None = None) -> None:
        self._exercise, self._case = exercise, case
        self.name, self.part, self.puzzle, self.expanded = (
            case.name,
            exercise.part,
            case.puzzle.as_written(),
            expanded,
        )
        self.best = case.optimal_cost and _tying(case.optimal_cost)
        self.solvable = case.solution.path is not None
        self.expected = deepcopy(case.expected[0]) if case.expected else None
        self.walks: list[Walk] = []

    def __getitem__(self, name: str) -> Any:
        # Not a KeyError, which could pass for a fault in the output.
        if name not in (known := self._case.arguments()):
            raise NameError(f"the case has no `{name}`; {suggestion(name, known)}")
        return known[name]()

    def cost(self, path: Any) -> float:
        form = self._exercise.answer
        if isinstance(path, str) and self._exercise.call.is_program:
            path = self._case.puzzle.read_line(path.strip(), form) or path
        puzzle = guarded(self._exercise, self._case, len(path) if isinstance(path, Sized) else 0).puzzle
        try:
            self.walks.append(walked := walk(puzzle, read_path(puzzle, to_json(path), form), form))
        except Runaway as error:
            raise BadPath(Judgement("wrong", f"the path {error}", cause="other limit")) from None
        except Malformed as error:
            reason = f"the answer cannot be read: {error}. A path is {self._exercise.form.description}"
            raise BadPath(Judgement("malformed", reason)) from None
        if walked.fault:
            raise BadPath(walked.fault.judgement()._replace(answer=json.dumps(to_json(path)).encode()))
        return _tying(walked.cost)
