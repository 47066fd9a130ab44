"""Runs solvers with known bugs. Where one earns full marks, looks for a fair puzzle that would catch it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from grader import kinds
from grader.authoring.mutants import mutants_for
from grader.authoring.mutants.answers import LOOKED_UP
from grader.authoring.mutants.base import FaultySolver, Mutant, caught
from grader.model.exercise import Asks, Case, Exercise
from grader.puzzle.base import Keys
from grader.solving.limits import OutOfReach
from grader.spec.write import as_yaml, case_entry
from grader.tasks import task_of
from grader.variants.shrink import first, shrinking
from grader.variants.similar import SimilarCases

SECONDS_A_BUG = 20


class Check(NamedTuple):
    sound: bool
    text: str
    case: Keys | None = None  # what to add to the spec
    is_advice: bool = False


class Holes:
    def __init__(self, parts: tuple[Exercise, ...]) -> None:
        self._parts = list(parts)  # they gain each suggested case, so that none is suggested twice
        self._names = {case.name for part in parts for case in part.cases}

    def checks(self) -> Iterator[Check]:
        for index, part in enumerate(self._parts):
            if part.asks is Asks.OTHER:
                yield Check(True, f"{part.name}: no known bugs are tried on such a task")
                continue
            similar = SimilarCases(part)
            bugs = dict.fromkeys(bug for case in part.cases for bug in mutants_for(case.puzzle, part))
            # Look-ups come last, so that their case differs from every visible one suggested before it.
            faulty = [
                (bug, solver)
                for bug in sorted(bugs, key=lambda bug: bug is LOOKED_UP)
                for solver in bug.solvers
            ]
            pool = cache(partial(_pool, similar))
            found = [each for pair in faulty if (each := self._check(index, *pair, similar, pool))]
            yield from found or [
                Check(True, f"{part.name}: no known bug earns full marks ({len(faulty)} solvers tried)")
            ]

    def _check(
        self,
        index: int,
        bug: Mutant,
        solver: FaultySolver,
        similar: SimilarCases,
        pool: Callable[[], list[Case]],
    ) -> Check | None:
        part = self._parts[index]

        def catches(case: Case, exercise: Exercise = part) -> bool:
            return (
                bool(case.points)
                and bug in mutants_for(case.puzzle, exercise)
                and caught(solver, exercise, case)
            )

        def would_do(case: Case) -> bool:
            return catches(case) and self._with(case, part) is not None

        # Parts of another kind that call the same function test the same code.
        siblings = [other for other in self._parts if other.call == part.call and other.kind is not part.kind]
        if any(
            catches(case, each)
            for each in (part, *siblings)
            for case in sorted(each.cases, key=lambda c: c.size)
        ):
            return None
        deadline = time.monotonic() + SECONDS_A_BUG
        if not (found := first(pool(), would_do, deadline)):
            return self._advice(part, bug, catches) if bug.is_classic else None
        name = next(name for number in count(1) if (name := f"extra-{number}") not in self._names)
        found = shrinking(similar, found, would_do, deadline)[-1]
        secrets = [case.puzzle.keys for each in self._parts for case in each.cases if case.hidden]
        gives_one_away = any(keys.items() <= found.puzzle.keys.items() for keys in secrets)
        found = replace(found, name=name, hidden=bug is LOOKED_UP or gives_one_away)
        self._names.add(name)
        self._parts[:] = self._with(found, part) or self._parts
        entry = case_entry(found, part.defaults) | ({"hidden": True} if found.hidden else {})
        return Check(False, f"{part.name}: a solver with this bug earns full marks: {bug.name}", entry)

    def _advice(self, part: Exercise, bug: Mutant, catches: Callable[[Case, Exercise], bool]) -> Check | None:
        """Suggest another kind of puzzle, if this exercise is on searching by cost and cannot show a classic bug."""
        costs = {
            cost
            for case in part.cases
            for steps in case.puzzle.steps_along(case.solution.path or ())
            for *_, cost in steps
        }
        is_by_cost = part.strategy in ("ucs", "astar") or len(costs) > 1
        if not is_by_cost or any(catches(case, other) for other in self._parts for case in other.cases):
            return None
        remedies = (
            {"kind": kind.name, "cases": [kind.traps]}
            for kind in map(kinds.built_in, kinds.BUILT_IN)
            if kind.traps
        )
        text = (
            f"{part.name}: no case like these can catch this bug: {bug.name}. That takes steps into one state that "
            f"differ in cost, as in a part such as {as_yaml(next(remedies), inline=True)}"
        )
        return Check(True, text, is_advice=True)

    def _with(self, case: Case, part: Exercise) -> list[Exercise] | None:
        """Return the parts, with a case added to all that share this one's list; None if one could not take it."""
        names = [each.name for each in part.cases]

        def extended(other: Exercise) -> Exercise:
            if other.kind is not part.kind or [each.name for each in other.cases] != names:
                return other
            solution = task_of(other).solve(case.puzzle, other.answer)
            return replace(other, cases=(*other.cases, replace(case, solution=solution)))

        try:
            return list(map(extended, self._parts))
        except OutOfReach:
            return None


def _pool(similar: SimilarCases) -> list[Case]:
    """Return many small puzzles, and some large ones for the bugs that only cost time."""
    return [*similar.fresh(600, 150), *similar.fresh(120, 4)]
