"""Searches that look at neither costs nor estimates."""

from collections import deque

from reference.problem import Path, Problem, State, path_to


def breadth_first(problem: Problem) -> Path | None:
    """The fewest steps: always expand the state that has waited longest."""
    queue: deque[tuple[State, float]] = deque([(problem.initial, 0)])
    parents: dict[State, State] = {problem.initial: None}
    while queue:
        state, paid = queue.popleft()
        if problem.is_goal(state):
            return path_to(state, parents, paid)
        for child, _, cost in problem.successors(state):
            if child not in parents:
                parents[child] = state
                queue.append((child, paid + cost))
    return None


def depth_first(problem: Problem) -> Path | None:
    """Some path: always expand the newest state, and try its successors in their order."""
    stack: list[tuple[State, State, float]] = [(problem.initial, None, 0)]
    parents: dict[State, State] = {}
    while stack:
        state, parent, paid = stack.pop()
        if state in parents:
            continue
        parents[state] = parent
        if problem.is_goal(state):
            return path_to(state, parents, paid)
        for child, _, cost in reversed(problem.successors(state)):
            if child not in parents:
                stack.append((child, state, paid + cost))
    return None
