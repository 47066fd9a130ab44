"""The canonical answers: a puzzle's best path, all its paths, and what a strategy must expand."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

import reference
from grader.puzzle.base import Place, Puzzle, Route, cheapest
from grader.puzzle.values import written
from grader.solving.both_ends import two_way_expansions
from grader.solving.limits import Bounded, OutOfReach
from grader.solving.space import space_of
from grader.words import figure
from reference import Path, Problem, Variant, exceeds, same_cost
from reference.problem import TIE, State, Step

TYPED_PRECISION = 1e-5  # of `expect.cost`, which a person rounds
MAX_PATHS = 10_000
MAX_LISTING_MOVES = 2_000_000
# Past these, a quicker way than plain search is used if there is one.
PLAIN_STATES, PLAIN_MOVES = 75_000, 600_000


class Solution(NamedTuple):
    """What the reference found, and the work that a plain search needs for it."""

    path: list[Place] | None  # None where there is no solution
    cost: float | None
    states: int
    moves: int
    optimal: bool = True  # False where `task: any` settled for some path
    is_plain: bool = True  # whether a plain search could find it
    paths: int | None = None  # how many there are, for `task: all`


def solve(puzzle: Puzzle, optimal: bool = True, most_states: int | None = None) -> Solution:
    """Solve a puzzle. Without `optimal`, any path will do for a large puzzle."""
    bound = partial(Bounded, most_states=most_states)
    has_shortcut = type(puzzle).shortcut is not Puzzle.shortcut
    # At this size, a plain search costs no more than reading the puzzle.
    is_written_out = puzzle.size > 0 and not has_shortcut
    has_another_way = not is_written_out and (has_shortcut or puzzle.has_estimate or not optimal)
    plain = (
        Bounded(puzzle, min(most_states or PLAIN_STATES, PLAIN_STATES), PLAIN_MOVES)
        if has_another_way
        else bound(puzzle)
    )
    try:
        path = (reference.breadth_first if puzzle.unit_costs else reference.uniform_cost)(plain)
        return Solution(*_found(puzzle, path), plain.states + 1, plain.moves)
    except OutOfReach:
        if not has_another_way:
            raise
    if has_shortcut:
        path = puzzle.shortcut(bound, optimal)
    elif optimal:
        path = reference.astar(with_checked_estimate(bound(puzzle)))
    else:
        path = reference.greedy(bound(puzzle))
    return Solution(*_found(puzzle, path), 8 * PLAIN_STATES, PLAIN_MOVES, optimal, is_plain=False)


def _found(puzzle: Puzzle, path: Path | None) -> tuple[list[Place] | None, float | None]:
    return ([puzzle.place(state) for state in path.states], path.cost) if path else (None, None)


def check_estimate(puzzle: Puzzle, solution: Solution) -> None:
    """Raise OutOfReach unless A* with the puzzle's own estimate is right."""
    # A consistent estimate needs no look at the states that A* never meets.
    with contextlib.suppress(OutOfReach):
        path = reference.astar(with_checked_estimate(Bounded(puzzle)))
        if not (path and solution.optimal) or same_cost(path.cost, solution.cost or 0):
            return
    space = space_of(puzzle)
    for state, true in list(zip(space.states, space.costs_to_go, strict=True))[
        1:
    ]:  # the start's changes no search
        if exceeds(estimate := puzzle.h(state), true):
            if puzzle.is_goal(state):
                raise OutOfReach(f"`h` is {figure(estimate)} at the goal {written(state)}; it must be 0")
            raise OutOfReach(
                f"`h` is not admissible: it is {figure(estimate)} at {written(state)}, where the true cost is {figure(true)}"
            )


def with_checked_estimate(problem: Problem) -> Problem:
    """Refuse any step that shows the estimate to be inconsistent, so that A* can be trusted without a look at every state."""

    def successors(state: State) -> Sequence[Step]:
        steps, here = problem.successors(state), problem.h(state)
        for child, _, cost in steps:
            there = problem.h(child)
            if there and problem.is_goal(child):
                raise OutOfReach(f"`h` is {figure(there)} at the goal {written(child)}; it must be 0")
            if exceeds(here, cost + there):
                drop = f"from {figure(here)} at {written(state)} to {figure(there)} at {written(child)}"
                raise OutOfReach(
                    f"`h` is not consistent: it drops {drop}, in a step that costs {figure(cost)}"
                )
        return steps

    return Variant(problem, successors=successors)


@lru_cache(maxsize=256)
def fewest_states(puzzle: Puzzle, most_states: int | None = None) -> int:
    path = reference.breadth_first(Bounded(puzzle, most_states))
    return len(path.states) if path else 0


def expansions(problem: Problem, strategy: str | None) -> int:
    """Count how many states a strategy expands with the least lucky tie-breaking, so that no right solver needs more."""
    bounded = Bounded(problem)
    estimate = problem.h if strategy in (None, "astar") else lambda _: 0

    def in_steps(state: State) -> list[Step]:
        return [(child, action, 1) for child, action, _ in bounded.successors(state)]

    def priority(state: State, paid: float) -> float:
        if not problem.is_goal(state):
            return paid + estimate(state)
        return math.inf if strategy in ("dfs", "beam") else math.nextafter(paid * (1 + TIE), math.inf)

    reference.best_first(
        Variant(bounded, successors=in_steps) if strategy in ("bfs", "iddfs") else bounded,
        priority,
        reopens=strategy in (None, "astar"),
    )
    return bounded.states


def budgets(puzzle: Puzzle, strategy: str | None, given: Sequence[int | str]) -> tuple[int, ...]:
    count: Callable[[Puzzle], int] = (
        two_way_expansions if strategy == "bidirectional" else partial(expansions, strategy=strategy)
    )
    if strategy == "greedy":
        count = _greedy_expansions
    return resolved_budgets(given, count(puzzle) if any(isinstance(each, str) for each in given) else 0)


def _greedy_expansions(puzzle: Puzzle) -> int:
    """Count the states that can be reached with no higher estimate on the way than some path to a goal must pass."""
    bounded, highest = Bounded(puzzle), [0.0]

    def successors(state: State) -> Sequence[Step]:
        highest[0] = max(highest[0], puzzle.h(state) if state != puzzle.initial else 0)
        return bounded.successors(state)

    reference.greedy(Variant(bounded, successors=successors))
    low = Variant(
        puzzle,
        successors=lambda state: [s for s in bounded.successors(state) if puzzle.h(s[0]) <= highest[0]],
    )
    return sum(map(len, reference.layers(low)))


def resolved_budgets(given: Sequence[int | str], base: int) -> tuple[int, ...]:
    return tuple(
        math.ceil(round(float(each[:-1]) * base, 6)) if isinstance(each, str) else each for each in given
    )


def every_route(
    puzzle: Puzzle, form: str, spend: Callable[[int], object] = bool, most_states: int | None = None
) -> Iterator[tuple[Route, float]]:
    """Yield each path that repeats no state, with its cost. In `actions`, parallel steps make different paths."""
    bounded = Bounded(puzzle, most_states, MAX_LISTING_MOVES)
    listed = 0
    with contextlib.suppress(OutOfReach):
        for path in reference.all_paths(_distinct(bounded, lambda step: step[0])):
            places = [puzzle.place(state) for state in path.states]
            routes: Iterator[tuple[Route, float]] = iter([(Route(places), path.cost)])
            if form == "actions":
                choices = product(
                    *(_cheapest_by(steps, lambda step: step[1]) for steps in puzzle.steps_along(places))
                )
                routes = (
                    (Route(places, [s[1] for s in steps]), sum(s[2] for s in steps)) for steps in choices
                )
            for route in routes:
                listed, bounded.moves = listed + 1, bounded.moves + len(places)
                if listed > MAX_PATHS:
                    raise OutOfReach
                yield route
        spend(bounded.moves)
        return
    raise OutOfReach(
        f"there are too many paths to list within the limits of {MAX_PATHS:,} paths and "
        f"{MAX_LISTING_MOVES:,} tried moves; make the puzzle smaller"
    )


def optimal_paths(puzzle: Puzzle, form: str = "") -> int:
    bounded = Bounded(puzzle)

    def successors(state: State) -> Sequence[Step]:
        steps = bounded.successors(state)
        if not all(cost for _, _, cost in steps):
            raise OutOfReach("optimal paths cannot be counted where a step costs nothing")
        return steps

    key = (lambda step: step[:2]) if form == "actions" else (lambda step: step[0])
    return reference.count_optimal_paths(_distinct(Variant(bounded, successors=successors), key))


def _distinct(problem: Problem, key: Callable[[Step], object]) -> Problem:
    return Variant(problem, successors=lambda state: _cheapest_by(problem.successors(state), key))


def _cheapest_by(steps: Sequence[Step], key: Callable[[Step], object]) -> Sequence[Step]:
    """Keep the cheapest of any steps that an answer could not tell apart."""
    alike: dict[object, list[Step]] = {}
    for step in steps:
        alike.setdefault(key(step), []).append(step)
    return steps if len(alike) == len(steps) else list(map(cheapest, alike.values()))


def disagreements(puzzle: Puzzle, solution: Solution, form: str, expect: Any) -> Iterator[str]:
    """Say where the reference differs from what the instructor wrote under `expect`."""
    cost = solution.cost
    if expect == "unsolvable":
        if cost is not None:
            yield f"expected unsolvable, but the reference finds a path of cost {figure(cost)}"
        return
    if "cost" in expect and (cost is None or not math.isclose(cost, expect["cost"], rel_tol=TYPED_PRECISION)):
        found = "no solution" if cost is None else figure(cost)
        yield f"expected cost {figure(expect['cost'])}, but the reference finds {found}"
    if "optimal_paths" in expect and (count := optimal_paths(puzzle, form)) != expect["optimal_paths"]:
        yield f"expected {expect['optimal_paths']} optimal paths, but the reference finds {count}"
    if "paths" in expect:
        total = solution.paths or (0 if cost is None else sum(1 for _ in every_route(puzzle, form)))
        if total != expect["paths"]:
            yield f"expected {expect['paths']} paths, but the reference finds {total}"
