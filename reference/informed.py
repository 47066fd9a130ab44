"""One best-first loop, and the searches that are a choice of priority for it."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from reference.problem import NO_PARENT, Path, Problem, State, Variant, Watcher, exceeds, path_to, unwatched


def best_first(
    problem: Problem,
    priority: Callable[[State, float], float],
    watch: Watcher = unwatched,
    reopens: bool = False,
) -> Path | None:
    """Expand the state of lowest priority(state, cost so far) each time; the oldest wins a tie.

    If it `reopens`, a state that is reached more cheaply after its expansion is expanded again.
    """
    arrival = count()
    frontier: list[tuple[float, int, State]] = [
        (priority(problem.initial, 0), next(arrival), problem.initial)
    ]
    parents: dict[State, State] = {problem.initial: NO_PARENT}
    paid: dict[State, float] = {problem.initial: 0}
    expanded = set()
    while frontier:
        watch(frontier)
        _, _, state = heappop(frontier)
        if state in expanded:
            continue
        if problem.is_goal(state):
            return path_to(state, parents, paid[state])
        expanded.add(state)
        so_far = paid[state]
        for child, _, cost in problem.successors(state):
            if reopens and child in expanded and exceeds(paid[child], so_far + cost):
                expanded.remove(child)
            if child not in expanded and (child not in paid or so_far + cost < paid[child]):
                parents[child], paid[child] = state, so_far + cost
                heappush(frontier, (priority(child, so_far + cost), next(arrival), child))
    return None


def uniform_cost(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Find the cheapest path (Dijkstra's algorithm)."""
    return best_first(problem, lambda state, paid: paid, watch)


def astar(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Find the cheapest path, with less work the better the estimate is."""
    return best_first(problem, lambda state, paid: paid + problem.h(state), watch, reopens=True)


def greedy(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Find some path, often soon: head for whatever looks nearest to a goal."""
    return best_first(problem, lambda state, paid: problem.h(state), watch)


def costs_from(problem: Problem) -> dict[State, float]:
    """Return the least cost of reaching each state: uniform-cost search that never meets a goal."""
    costs: dict[State, float] = {}

    def priority(state: State, paid: float) -> float:
        costs[state] = paid
        return paid

    best_first(Variant(problem, is_goal=lambda state: False), priority)
    return costs
