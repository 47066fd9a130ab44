"""Every solution, and how many of them are cheapest."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

from reference.problem import Path, Problem, State, same_cost


def all_paths(problem: Problem) -> Iterator[Path]:
    """Yield each path that repeats no state and stops at its first goal, by backtracking."""
    trail: dict[State, float] = {}  # the path so far, in order, with the cost of reaching each state
    choices = [iter([(problem.initial, None, 0.0)])]
    while choices:
        for state, _, cost in choices[-1]:
            if state in trail:
                continue
            paid = next(reversed(trail.values())) + cost if trail else 0
            if problem.is_goal(state):
                yield Path([*trail, state], paid)
            else:
                trail[state] = paid
                choices.append(iter(problem.successors(state)))
                break
        else:
            choices.pop()
            if trail:
                trail.popitem()


def count_optimal_paths(problem: Problem) -> int:
    """Count the cheapest paths, by a uniform-cost search that adds up the ways into each state.

    Every step must cost something.
    """
    arrival = count()
    frontier: list[tuple[float, int, State]] = [(0, next(arrival), problem.initial)]
    paid: dict[State, float] = {problem.initial: 0}
    ways = {problem.initial: 1}
    best, total = None, 0
    while frontier:
        so_far, _, state = heappop(frontier)
        if best is not None and not same_cost(so_far, best):
            break
        if so_far > paid[state]:
            continue
        ways_here = ways.pop(state)
        if problem.is_goal(state):
            best, total = so_far, total + ways_here
            continue
        for child, _, cost in problem.successors(state):
            if child in ways and same_cost(so_far + cost, paid[child]):
                ways[child] += ways_here
            elif child not in paid or (child in ways and so_far + cost < paid[child]):
                paid[child], ways[child] = so_far + cost, ways_here
                heappush(frontier, (so_far + cost, next(arrival), child))
    return total
