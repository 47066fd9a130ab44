# verdict: wrong
"""Its bfs is depth-first."""

from collections import deque


def search(problem, take):
    frontier = deque([[problem.initial]])
    expanded = set()
    while frontier:
        path = take(frontier)
        if problem.is_goal(path[-1]):
            return path
        if path[-1] not in expanded:
            expanded.add(path[-1])
            frontier.extend([*path, state] for state, _, _ in problem.successors(path[-1]))
    return None


def bfs(problem):
    return search(problem, deque.pop)


def dfs(problem):
    return search(problem, deque.pop)
