"""Searches that look at neither costs nor estimates."""

import random
from collections import deque
from itertools import count

from reference.problem import Path, Problem, State, Watcher, path_to, unwatched


def breadth_first(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """The fewest steps: always expand the state that has waited longest."""
    queue: deque[tuple[float, State]] = deque([(0, problem.initial)])
    parents: dict[State, State] = {problem.initial: None}
    while queue:
        watch(queue)
        paid, state = queue.popleft()
        if problem.is_goal(state):
            return path_to(state, parents, paid)
        for child, _, cost in problem.successors(state):
            if child not in parents:
                parents[child] = state
                queue.append((paid + cost, child))
    return None


def depth_first(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Some path: always expand the newest state, and try its successors in their order."""
    stack: list[tuple[float, State, State]] = [(0, None, problem.initial)]
    parents: dict[State, State] = {}
    while stack:
        watch(reversed(stack))
        paid, parent, state = stack.pop()
        if state in parents:
            continue
        parents[state] = parent
        if problem.is_goal(state):
            return path_to(state, parents, paid)
        for child, _, cost in reversed(problem.successors(state)):
            if child not in parents:
                stack.append((paid + cost, state, child))
    return None


def iterative_deepening(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """The fewest steps, by depth-first searches that are each allowed one step more."""
    reached = 0
    for limit in count():
        stack: list[tuple[int, float, State, State]] = [(0, 0, None, problem.initial)]
        depths: dict[State, int] = {}
        parents: dict[State, State] = {}
        while stack:
            watch(reversed(stack))
            depth, paid, parent, state = stack.pop()
            if depths.get(state, limit + 1) <= depth:  # only a shorter way there is worth another look
                continue
            depths[state], parents[state] = depth, parent
            if problem.is_goal(state):
                return path_to(state, parents, paid)
            if depth < limit:
                stack += [
                    (depth + 1, paid + cost, state, child)
                    for child, _, cost in reversed(problem.successors(state))
                ]
        if len(depths) == reached:
            break
        reached = len(depths)
    return None


def random_walk(
    problem: Problem, watch: Watcher = unwatched, restarts: int = 1000, seed: int = 0
) -> Path | None:
    """Wander without going back, and start again at a dead end. Finding nothing proves nothing."""
    choose = random.Random(seed).choice
    for _ in range(restarts):
        state, paid = problem.initial, 0.0
        parents: dict[State, State] = {state: None}
        while True:
            watch([(state,)])
            if problem.is_goal(state):
                return path_to(state, parents, paid)
            if not (steps := [step for step in problem.successors(state) if step[0] not in parents]):
                break
            child, _, cost = choose(steps)
            parents[child], state, paid = state, child, paid + cost
    return None
