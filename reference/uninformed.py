"""Searches that look at neither costs nor estimates."""

import random
from collections import deque
from collections.abc import Iterator
from itertools import count

from reference.problem import NO_PARENT, Path, Problem, State, Watcher, path_to, unwatched


def breadth_first(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Find the fewest steps: always expand the state that has waited longest."""
    queue: deque[tuple[float, State]] = deque([(0, problem.initial)])
    parents: dict[State, State] = {problem.initial: NO_PARENT}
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


def layers(problem: Problem) -> Iterator[list[State]]:
    """Yield every state that can be reached, in a list for each number of steps from the start."""
    layer, seen = [problem.initial], {problem.initial}
    while layer:
        yield layer
        children = (child for state in layer for child, _, _ in problem.successors(state))
        layer = [child for child in dict.fromkeys(children) if child not in seen]
        seen.update(layer)


def depth_first(problem: Problem, watch: Watcher = unwatched) -> Path | None:
    """Find some path: always expand the newest state, and try its successors in their order."""
    stack: list[tuple[float, State, State]] = [(0, NO_PARENT, problem.initial)]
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
    """Find the fewest steps, by depth-first searches that are each allowed one step more."""
    reached = 0
    for limit in count():
        stack: list[tuple[int, float, State, State]] = [(0, 0, NO_PARENT, problem.initial)]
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
        parents: dict[State, State] = {state: NO_PARENT}
        while True:
            watch([(state,)])
            if problem.is_goal(state):
                return path_to(state, parents, paid)
            if not (steps := [step for step in problem.successors(state) if step[0] not in parents]):
                break
            child, _, cost = choose(steps)
            parents[child], state, paid = state, child, paid + cost
    return None
