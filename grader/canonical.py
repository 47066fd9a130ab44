"""Runs the reference on a puzzle, within stated limits."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import reference
from grader.exercise import Case, Exercise, Solution
from grader.puzzles.base import Puzzle
from grader.words import figure
from reference.problem import State, Step

MAX_STATES = 2_000_000
MAX_MOVES_TRIED = 5_000_000  # for puzzles whose states offer more than a maze's eight moves
MAX_PATHS = 10_000
MAX_LISTING_MOVES = 2_000_000
CHEAP_STATES = 300_000  # up to here, the optimum is found even if the task does not need it


class OutOfReach(Exception):
    """The puzzle is past a limit."""


class Budgeted:
    """A puzzle that refuses once a search has tried too many moves."""

    def __init__(self, puzzle: Puzzle, moves: int, refusal: str) -> None:
        self.initial, self.is_goal, self.h = puzzle.initial, puzzle.is_goal, puzzle.h
        self.tried = 0
        self._puzzle, self._moves, self._refusal = puzzle, moves, refusal

    def spend(self, moves: int) -> None:
        self.tried += moves
        if self.tried > self._moves:
            raise OutOfReach(self._refusal)

    def successors(self, state: State) -> Sequence[Step]:
        self.spend(self._puzzle.branching)
        return self._puzzle.successors(state)


def solve(puzzle: Puzzle, task: str = "optimal", need_optimum: bool = False) -> Solution:
    if task == "heuristic" and puzzle.size > CHEAP_STATES:
        raise OutOfReach(
            f"a heuristic is checked on every state, and the limit is {CHEAP_STATES:,}; make the puzzle smaller"
        )
    if task == "any" and not need_optimum:
        if puzzle.size * puzzle.branching > 8 * CHEAP_STATES:
            return _solution(puzzle, puzzle.any_path(bounded(puzzle)))._replace(optimal=False)
    elif puzzle.size > MAX_STATES:
        raise OutOfReach(
            f"the puzzle is too big to solve: it has over {MAX_STATES:,} states, the limit; "
            "make it smaller, or write `task: any` with no expected cost"
        )
    search = reference.breadth_first if puzzle.unit_costs else reference.uniform_cost
    solution = _solution(puzzle, search(bounded(puzzle)))
    if task != "all":
        return solution
    if solution.path is None:
        return solution._replace(paths=0)
    budgeted = _for_listing(puzzle)
    return solution._replace(paths=sum(1 for _ in _listed(budgeted)), listing_work=budgeted.tried)


def case_for(exercise: Exercise, puzzle: Puzzle) -> Case:
    """A puzzle of our own making, as the exercise would grade it."""
    solution = solve(puzzle, exercise.task)
    seconds = exercise.seconds or default_seconds(puzzle, solution)
    return Case(
        "counterexample",
        puzzle,
        solution,
        seconds,
        budgets=budgets(puzzle, exercise.strategy, exercise.max_expansions),
    )


@lru_cache(maxsize=256)
def fewest_states(puzzle: Puzzle) -> int:
    path = reference.breadth_first(puzzle)
    return len(path.states) if path else 0


def expansions(puzzle: Puzzle, strategy: str | None, h: Callable[[State], float] | None = None) -> int:
    """How many states a strategy expands with the least lucky tie-breaking, so that no right solver needs more."""
    estimate = h or (puzzle.h if strategy in (None, "astar") else lambda _: 0)
    expanded = []

    def successors(state: State) -> Sequence[Step]:
        expanded.append(state)
        steps = puzzle.successors(state)
        return [(child, action, 1) for child, action, _ in steps] if strategy in ("bfs", "iddfs") else steps

    def priority(state: State, paid: float) -> float:
        if not puzzle.is_goal(state):
            return paid + estimate(state)
        return math.inf if strategy == "dfs" else paid * (1 + 1e-9)

    problem = SimpleNamespace(
        initial=puzzle.initial, is_goal=puzzle.is_goal, h=estimate, successors=successors
    )
    reference.best_first(problem, priority)
    return len(expanded)


def budgets(puzzle: Puzzle, strategy: str | None, written: Sequence[int | str]) -> tuple[int, ...]:
    base = expansions(puzzle, strategy) if any(isinstance(each, str) for each in written) else 0
    return tuple(
        math.ceil(round(float(each[:-1]) * base, 6)) if isinstance(each, str) else each for each in written
    )


def every_path(puzzle: Puzzle) -> Iterator[reference.Path]:
    return _listed(_for_listing(puzzle))


def optimal_paths(puzzle: Puzzle) -> int:
    return reference.count_optimal_paths(bounded(puzzle))


def default_seconds(puzzle: Puzzle, solution: Solution) -> int:
    """A second for each 10,000 moves there are to try: some fifty times what a tidy solver needs."""
    moves = min(puzzle.size, MAX_STATES) * min(puzzle.branching, 10) + solution.listing_work // 5
    return min(60, max(1, math.ceil(moves / 10_000)))


def disagreements(puzzle: Puzzle, solution: Solution, expect: Any) -> Iterator[str]:
    """Where the reference differs from what the instructor wrote under `expect`."""
    cost = solution.cost
    if expect == "unsolvable":
        if cost is not None:
            yield f"expected unsolvable, but the reference finds a path of cost {figure(cost)}"
        return
    if "cost" in expect and (cost is None or not math.isclose(cost, expect["cost"], rel_tol=1e-5)):
        found = "no solution" if cost is None else figure(cost)
        yield f"expected cost {figure(expect['cost'])}, but the reference finds {found}"
    if "optimal_paths" in expect and (count := optimal_paths(puzzle)) != expect["optimal_paths"]:
        yield f"expected {expect['optimal_paths']} optimal paths, but the reference finds {count}"
    if "paths" in expect:
        total = solve(puzzle, "all").paths if solution.paths is None else solution.paths
        if total != expect["paths"]:
            yield f"expected {expect['paths']} paths, but the reference finds {total}"


def bounded(puzzle: Puzzle) -> reference.Problem:
    if puzzle.size <= MAX_STATES and puzzle.branching <= 8:
        return puzzle
    refusal = (
        f"the puzzle is too big to solve within {MAX_MOVES_TRIED:,} tried moves, the limit; make it smaller"
    )
    return Budgeted(puzzle, MAX_MOVES_TRIED, refusal)


def _solution(puzzle: Puzzle, path: reference.Path | None) -> Solution:
    return (
        Solution([puzzle.place(state) for state in path.states], path.cost) if path else Solution(None, None)
    )


def _for_listing(puzzle: Puzzle) -> Budgeted:
    refusal = (
        f"there are too many paths to list within the limits of {MAX_PATHS:,} paths and "
        f"{MAX_LISTING_MOVES:,} tried moves; make the puzzle smaller"
    )
    return Budgeted(puzzle, MAX_LISTING_MOVES, refusal)


def _listed(budgeted: Budgeted) -> Iterator[reference.Path]:
    for count, path in enumerate(reference.all_paths(budgeted), 1):
        budgeted.spend(len(path.states) if count <= MAX_PATHS else MAX_LISTING_MOVES)
        yield path
