"""Bugs in the search itself, whatever the puzzle."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

import reference
from grader.canonical import fewest_states
from grader.diagnosis.bugs import Bug, Fails, Failure, Paths, Solver, aiming, right_paths
from grader.exercise import Case, Exercise
from grader.puzzles.base import Malformed, Puzzle, collection
from reference.problem import State

# Expansions a second: more than any Python solver makes, and fewer than the slowest does.
FASTEST, SLOWEST = 5_000_000, 20_000


def _found(puzzle: Puzzle, path: reference.Path | None) -> Paths:
    return [[*map(puzzle.place, path.states)]] if path else []


class DepthFirst(Bug):
    name = "depth-first where the shortest is asked"
    hint = (
        "Your search takes the newest state first, so it is depth-first and stops at the first path it meets. "
        "For a shortest path take the oldest (popleft), or the cheapest."
    )
    tasks = ("optimal",)
    is_in_the_order = True

    def fits(self, failure: Failure) -> bool:
        return (
            failure.verdict == "suboptimal" and "stack" in failure.habits and "priority" not in failure.habits
        )

    def solvers(self) -> list[Solver]:
        return [lambda _, case: _found(case.puzzle, reference.depth_first(case.puzzle))]


class CostsIgnored(Bug):
    name = "costs ignored"
    hint = "Your path has the fewest steps, but not the least cost. Order the frontier by the cost so far."
    tasks = ("optimal",)
    is_in_the_order = True
    circumstantial = True

    def fits(self, failure: Failure) -> bool:
        return failure.verdict == "suboptimal" and len(failure.places) == fewest_states(failure.case.puzzle)

    def would_fail(self, exercise: Exercise, case: Case) -> bool:
        return _shortest_is_never_cheapest(case.puzzle)

    def solvers(self) -> list[Solver]:
        return [lambda _, case: _found(case.puzzle, reference.breadth_first(case.puzzle))]


@lru_cache(maxsize=256)
def _shortest_is_never_cheapest(puzzle: Puzzle) -> bool:
    # A tiny toll on each step picks, of the cheapest paths, one with the fewest steps.
    tolled = aiming(puzzle, puzzle.is_goal)
    tolled.successors = lambda state: [
        (child, None, cost + 1e-7) for child, _, cost in puzzle.successors(state)
    ]
    path = reference.uniform_cost(tolled)
    return path is not None and len(path.states) > fewest_states(puzzle)


class GoalOnPush(Bug):
    name = "goal tested on push in a weighted search"
    hint = (
        "Your path is the cheapest up to its last step. Test for the goal when a state comes off the frontier, "
        "not when it goes on: a cheaper last step may still turn up."
    )
    tasks = ("optimal",)
    is_in_the_order = True
    circumstantial = True

    def fits(self, failure: Failure) -> bool:
        if failure.verdict != "suboptimal" or "priority" not in failure.habits or not failure.trace:
            return False
        puzzle, states = failure.case.puzzle, failure.trace[1].states
        paid = sum(
            cost for a, b in pairwise(states[:-1]) for child, _, cost in puzzle.successors(a) if child == b
        )
        best = reference.uniform_cost(aiming(puzzle, states[-2].__eq__))
        return (
            best is not None
            and reference.same_cost(paid, best.cost)
            and paid < (failure.case.optimal_cost or 0)
        )

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            puzzle = case.puzzle
            return _found(
                puzzle,
                reference.best_first(puzzle, lambda state, paid: -1 if puzzle.is_goal(state) else paid),
            )

        return [solver]


class Overestimate(Bug):
    name = "an overestimating heuristic"
    hint = (
        "The search is steered by an estimate and misses the cheapest path. Either the estimate can exceed the "
        "true remaining cost, or a state is closed before its cheapest route is known."
    )
    tasks = ("optimal",)
    is_in_the_order = True

    def fits(self, failure: Failure) -> bool:
        return failure.verdict == "suboptimal" and {"priority", "estimate"} <= failure.habits

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            puzzle = case.puzzle
            return _found(
                puzzle, reference.best_first(puzzle, lambda state, paid: paid + 3 * puzzle.h(state))
            )

        return [solver]


class Revisiting(Bug):
    """A search that expands states more than once. How often can be counted without doing it."""

    tasks = ("any", "optimal")
    circumstantial = True

    def __init__(self, name: str, hint: str, marks_late: bool) -> None:
        self.name, self.hint, self._marks_late = name, hint, marks_late

    def fits(self, failure: Failure) -> bool:
        message = failure.judgement.message or ""
        if message.startswith("RecursionError"):
            return not self._marks_late  # the limit is deeper than the puzzle has states
        if failure.verdict != "memory" and "still running" not in message:
            return False
        if not self._marks_late and {"no memory", "stack"} <= failure.habits:
            return True
        return self._expansions(failure.case) > SLOWEST * failure.case.seconds

    def would_fail(self, exercise: Exercise, case: Case) -> bool:
        return self._expansions(case) > FASTEST * case.seconds

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            if self.would_fail(exercise, case):
                raise Fails
            return right_paths(exercise, case.puzzle)

        return [solver]

    def _expansions(self, case: Case) -> float:
        return _expansions(case, self._marks_late)


@lru_cache(maxsize=256)
def _expansions(case: Case, marks_late: bool) -> float:
    """Cheapest-first search, with the copies of each frontier entry kept as a count."""
    puzzle, total, closed = case.puzzle, 0, set()
    frontier: list[tuple[float, State]] = [(0, puzzle.initial)]
    copies = Counter(frontier)
    if case.solution.path is None and not marks_late and puzzle.successors(puzzle.initial):
        return math.inf
    while frontier and total <= FASTEST * case.seconds and not puzzle.is_goal(frontier[0][1]):
        paid, state = entry = heappop(frontier)
        total += copies[entry]
        if marks_late:
            closed.add(state)
        for child, _, cost in puzzle.successors(state):
            if child not in closed:
                key = round(paid + cost, 9), child
                if key not in copies:
                    heappush(frontier, key)
                copies[key] += copies[entry]
    return total


class OneVisitedSet(Bug):
    name = "one visited set for the whole search"
    hint = (
        "No two of your solutions meet again once they part. Either the search stops at its first solution, or "
        "it shares one visited set among all paths: a state should be barred only while it is on the current path."
    )
    tasks = ("all",)
    circumstantial = True

    def fits(self, failure: Failure) -> bool:
        if failure.judgement.credit != "incomplete" or "repeats" in (failure.judgement.message or ""):
            return False
        try:
            paths = [
                failure.case.puzzle.read(path, failure.exercise.answer)
                for path in collection(failure.answer, "")
            ]
        except Malformed:
            return False
        steps = {step for path in paths for step in pairwise(path[:-1])}
        return len(steps) == len({later for _, later in steps})

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            puzzle, seen = case.puzzle, set()

            def unseen(state: State) -> Iterator[Any]:
                seen.add(state)
                return (step for step in puzzle.successors(state) if step[0] not in seen)

            problem = aiming(puzzle, puzzle.is_goal)
            problem.successors = unseen
            return [[*map(puzzle.place, path.states)] for path in reference.all_paths(problem)]

        return [solver]


IN_ANY_PUZZLE: list[Bug] = [
    DepthFirst(),
    CostsIgnored(),
    GoalOnPush(),
    OneVisitedSet(),
]
IN_LARGE_PUZZLES: list[Bug] = [
    Overestimate(),
    Revisiting(
        "no visited set",
        "The search keeps coming back to states that it has seen. Keep a set of those, and skip them.",
        marks_late=False,
    ),
    Revisiting(
        "visited marked too late",
        "A state can join the frontier many times before it is marked. Mark it as you add it, "
        "or skip it if it is already marked when you take it off.",
        marks_late=True,
    ),
]
