# verdict: wrong, suboptimal
"""Leaves out the cost so far."""

from heapq import heappop, heappush


def solve(problem):
    frontier = [(0, 0, [problem.initial])]
    expanded = set()
    while frontier:
        _, paid, path = heappop(frontier)
        if problem.is_goal(path[-1]):
            return path
        if path[-1] not in expanded:
            expanded.add(path[-1])
            for state, _, cost in problem.successors(path[-1]):
                heappush(frontier, (problem.h(state), paid + cost, [*path, state]))
    return None
