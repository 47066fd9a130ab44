"""What a known bug is: a hint, the evidence that calls for it, and a solver that has it."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import Any

from grader import canonical
from grader.exercise import Case, Exercise, Solution
from grader.judge.answers import Walk, judge_answer, says_no_solution, traced, walk
from grader.judge.verdicts import Judgement
from grader.puzzles.base import Place, Puzzle
from reference import same_cost
from reference.problem import State, Step

Paths = list[list[Place]]  # what a faulty solver finds: none, one, or for `task: all` any number
Solver = Callable[[Exercise, Case], Paths]


class Fails(Exception):
    """A faulty solver would crash, or meet a limit."""


@dataclass(frozen=True, eq=False)
class Failure:
    """One failed case that the student may see."""

    exercise: Exercise
    case: Case
    judgement: Judgement
    habits: frozenset[str]  # what the source shows: see `habits_of`

    @property
    def verdict(self) -> str:
        return self.judgement.verdict

    @cached_property
    def answer(self) -> Any:
        return json.loads(self.judgement.answer or b"0")

    @cached_property
    def trace(self) -> tuple[list[Place], Walk] | None:
        return traced(self.exercise, self.case, self.judgement.answer)

    @property
    def places(self) -> list[Place]:
        return self.trace[0] if self.trace else []

    def is_legal(self, places: Sequence[Place], puzzle: Puzzle | None = None) -> bool:
        return bool(places) and not walk(puzzle or self.case.puzzle, places, self.exercise.answer).fault


class Bug:
    name: str
    hint: str
    tasks: tuple[str, ...] = ("any", "optimal", "all")
    # Some evidence also arises by chance. Then it counts only if it fits every failure of the same verdict.
    circumstantial = False
    is_in_the_order = False  # of expansions, which a `strategy` checks directly
    needs_contrast = False  # "no solution" everywhere is no evidence of it
    only_unsolvable = False  # it is told only to a solver that passes the solvable cases

    def fits(self, failure: Failure) -> bool:
        return False

    def would_fail(self, exercise: Exercise, case: Case) -> bool:
        """Whether any solver with this bug fails the case, so that a pass there rules the bug out."""
        return False

    def solvers(self) -> list[Solver]:
        """Ways to have this bug. `grader verify` wants each of them caught."""
        return []


def caught(solver: Solver, exercise: Exercise, case: Case) -> bool:
    try:
        paths = [case.puzzle.write(path, exercise.answer) for path in solver(exercise, case)]
    except (Fails, canonical.OutOfReach):
        return True
    answer = paths if exercise.task == "all" else paths[0] if paths else None
    return judge_answer(exercise, case, json.loads(json.dumps(answer))).verdict != "pass"


def aiming(puzzle: Puzzle, is_goal: Callable[[State], bool]) -> Any:
    """The puzzle as a problem with another goal."""
    return SimpleNamespace(initial=puzzle.initial, successors=puzzle.successors, h=puzzle.h, is_goal=is_goal)


def right_paths(exercise: Exercise, puzzle: Puzzle) -> Paths:
    if exercise.task == "all":
        return [[*map(puzzle.place, path.states)] for path in canonical.every_path(puzzle)]
    return [path] if (path := _solved(puzzle, exercise.task).path) else []


class Garbling(Bug):
    """The search is right, and the path is spoilt on its way out."""

    def __init__(
        self,
        name: str,
        hint: str,
        spoil: Callable[[list[Place]], list[Place]] | None,
        mend: Callable[[Failure], list[Place]],
    ) -> None:
        self.name, self.hint, self._spoil, self._mend = name, hint, spoil, mend

    def fits(self, failure: Failure) -> bool:
        return failure.verdict == "illegal" and bool(failure.places) and failure.is_legal(self._mend(failure))

    def solvers(self) -> list[Solver]:
        spoil = self._spoil
        return [lambda exercise, case: [*map(spoil, right_paths(exercise, case.puzzle))]] if spoil else []


Moves = Callable[[Any, State], Iterator[Step]]


class Misreading(Bug):
    """The search is right, for a puzzle with slightly different rules."""

    circumstantial = needs_contrast = True

    def __init__(self, name: str, hint: str, *rules: Moves) -> None:
        self.name, self.hint, self._rules = name, hint, rules

    def fits(self, failure: Failure) -> bool:
        return any(_right_for(failure, _misread(failure.case.puzzle, rule)) for rule in self._rules)

    def would_fail(self, exercise: Exercise, case: Case) -> bool:
        def differs(rule: Moves) -> bool:
            ours, theirs = case.solution.cost, _cost(_misread(case.puzzle, rule))
            if ours is None or theirs is None or exercise.task != "optimal":
                return (ours is None) != (theirs is None)
            return not same_cost(ours, theirs)

        return all(map(differs, self._rules))

    def solvers(self) -> list[Solver]:
        def solver(rule: Moves) -> Solver:
            return lambda exercise, case: right_paths(exercise, _misread(case.puzzle, rule))

        return [solver(rule) for rule in self._rules]


def _right_for(failure: Failure, puzzle: Puzzle) -> bool:
    if failure.verdict == "wrong" and says_no_solution(failure.answer):
        return "loops" in failure.habits and _cost(puzzle) is None
    if failure.verdict not in ("illegal", "suboptimal") or not failure.places:
        return False
    walked = walk(puzzle, failure.places, failure.exercise.answer)
    return not walked.fault and (failure.verdict == "illegal" or same_cost(walked.cost, _cost(puzzle) or 0))


@lru_cache(maxsize=1024)
def _misread(puzzle: Puzzle, rule: Moves) -> Puzzle:
    misread = copy(puzzle)
    misread.successors = lambda state: list(rule(puzzle, state))  # type: ignore[method-assign]
    return misread


@lru_cache(maxsize=1024)
def _solved(puzzle: Puzzle, task: str) -> Solution:
    return canonical.solve(puzzle, task)


def _cost(puzzle: Puzzle) -> float | None:
    try:
        return _solved(puzzle, "optimal").cost
    except canonical.OutOfReach:
        return math.inf
