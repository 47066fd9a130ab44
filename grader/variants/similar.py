"""Puzzles like an exercise's own: smaller ones, and fresh ones, all within what the exercise promises.

An exercise promises whatever holds in all of its cases. If none is unsolvable, say, a solver may count on that.
"""

import contextlib
import math
import time
from collections.abc import Iterable, Iterator
from functools import cached_property

from grader.errors import StaffError
from grader.model.exercise import Case, Exercise
from grader.puzzle.base import Keys, Puzzle
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKeys, Setting
from grader.solving.limits import OutOfReach
from grader.tasks import case_for, task_of

MOST_STATES = 20_000  # in one puzzle
STATES_A_SERIES = 60_000  # in all that one call makes


class SimilarCases:
    def __init__(
        self, exercise: Exercise, secrets: Iterable[Case] | None = None, deadline: float = math.inf
    ) -> None:
        """Learn what the cases promise. Nothing made will equal one of the `secrets`, or take a trait from one."""
        self._exercise, self._deadline = exercise, deadline
        self._cases = [case for case in exercise.cases if secrets is None or not case.hidden]
        self._cases.sort(key=lambda case: case.size)
        self._secrets = {case.puzzle.identity() for case in secrets or ()}
        recipes = [case.recipe.keys for case in self._cases if case.recipe]
        self._variations = exercise.kind.variations(
            [case.puzzle for case in self._cases], exercise.call.needs, recipes
        )
        self._promised = set().union(*map(self._traits, self._cases))

    def bulk(self, case: Case) -> tuple[float, ...]:
        return (
            *self._variations.bulk(case.puzzle),
            len(case.solution.path or ()) or case.size,
            case.size,
            len(repr(case.puzzle.keys)),
        )

    def smaller(self, case: Case) -> Iterator[Case]:
        bulk, drafts = self.bulk(case), self._variations.smaller(case.puzzle, case.solution.path or ())
        return (other for other in self._made(drafts) if self.bulk(other) < bulk)

    def fresh(self, draws: int, each_scale: int) -> Iterator[Case]:
        dice = Dice("fresh")
        scales = (1 + index // each_scale for index in range(draws if self._cases else 0))
        return self._made(self._variations.fresh(dice, scale) for scale in scales)

    def _traits(self, case: Case) -> set[object]:
        return self._variations.traits(case.puzzle) | {("path", min(2, len(case.solution.path or ())))}

    def _made(self, drafts: Iterable[Keys | None]) -> Iterator[Case]:
        seen, spent = set(), 0
        for keys in drafts:
            if spent > STATES_A_SERIES or time.monotonic() > self._deadline:
                return
            if keys is None or (text := repr(keys)) in seen:
                continue
            seen.add(text)
            with contextlib.suppress(BadKeys, OutOfReach, StaffError):
                puzzle = self._exercise.kind.build(keys, Setting())
                if self._is_fair(puzzle):
                    spent += MOST_STATES  # unless it is solved sooner
                    case = case_for(self._exercise, puzzle, MOST_STATES)
                    spent += min(0, case.solution.states - MOST_STATES)
                    if self._traits(case) <= self._promised:
                        yield case

    @cached_property
    def _asked(self) -> set[str]:
        """Return the call's arguments that a puzzle must give."""
        given = {name for case in self._exercise.cases for name in case.puzzle.arguments()}
        return given.intersection(self._exercise.call.arguments)

    def _is_fair(self, puzzle: Puzzle) -> bool:
        call, form = self._exercise.call, self._exercise.answer
        return (
            self._variations.traits(puzzle) <= self._promised
            and self._asked <= puzzle.arguments().keys()
            and not any(map(puzzle.unfit, (*call.needs, form, *task_of(self._exercise).needs())))
            and puzzle.identity() not in self._secrets
        )
