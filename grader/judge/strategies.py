"""Could a strategy have made these expansions, under some tie-breaking and some textbook variant?

Each check finds the first expansion that it could not. Goals are left out of the frontier, because variants
differ in when they notice one.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from grader.puzzles.base import Puzzle
from grader.words import figure
from reference import same_cost
from reference.problem import State

NAMES = {
    "bfs": "breadth-first search",
    "dfs": "depth-first search",
    "ucs": "uniform-cost search",
    "astar": "A*",
    "iddfs": "iterative deepening",
}


class Breach(NamedTuple):
    number: int  # of the expansion, from 1, not counting repeats
    state: State
    reason: str


def breach(strategy: str, puzzle: Puzzle, record: Sequence[State]) -> Breach | None:
    order = list(dict.fromkeys(record))
    if strategy == "dfs":
        breaches = [_depth_first(puzzle, order, marks_on_push) for marks_on_push in (False, True)]
        return max(filter(None, breaches)) if all(breaches) else None
    if strategy == "ucs":
        return _best_first(puzzle, order, "costs", lambda cost: cost, lambda _: 0)
    if strategy == "astar":
        return _best_first(puzzle, order, "has f =", lambda cost: cost, puzzle.h)
    if found := _best_first(puzzle, order, "is at depth", lambda _: 1, lambda _: 0):
        return found
    skipped, proof = _restarts(puzzle, record)
    return skipped if strategy == "iddfs" else None if skipped else proof


def _best_first(
    puzzle: Puzzle,
    order: list[State],
    verb: str,
    length: Callable[[float], float],
    h: Callable[[State], float],
) -> Breach | None:
    paid: dict[State, float] = {puzzle.initial: 0}
    frontier: list[tuple[float, int, State]] = []
    arrival, done = count(), set()
    for number, state in enumerate(order, 1):
        while frontier and frontier[0][2] in done:
            heappop(frontier)
        value = paid[state] + h(state)
        if frontier and value > (least := frontier[0][0]) and not same_cost(value, least):
            return Breach(
                number,
                state,
                f"it {verb} {figure(value)}, while {frontier[0][2]}, which {verb} {figure(least)}, was waiting",
            )
        done.add(state)
        for child, _, cost in puzzle.successors(state):
            if child not in done and (child not in paid or paid[state] + length(cost) < paid[child]):
                paid[child] = paid[state] + length(cost)
                if not puzzle.is_goal(child):
                    heappush(frontier, (paid[child] + h(child), next(arrival), child))
    return None


def _depth_first(puzzle: Puzzle, order: list[State], marks_on_push: bool) -> Breach | None:
    """Each expansion must come from the newest batch of successors that still has a state to offer."""
    batches: list[list[State]] = [[puzzle.initial]]
    marked = {puzzle.initial}
    done: set[State] = set()
    for number, state in enumerate(order, 1):
        while batches and state not in batches[-1]:
            if waiting := [
                other for other in batches.pop() if other not in done and not puzzle.is_goal(other)
            ]:
                return Breach(number, state, f"{waiting[0]} was found more recently, and was still waiting")
        done.add(state)
        batches.append([child for child, _, _ in puzzle.successors(state) if child not in marked])
        marked.update(batches[-1] if marks_on_push else [state])
    return None


def _restarts(puzzle: Puzzle, record: Sequence[State]) -> tuple[Breach | None, Breach | None]:
    """For a record that takes each depth in turn: the first expansion that shows it is not iterative
    deepening, and failing that, the first from which it can be nothing else.
    """
    depths, waiting = {puzzle.initial: 0}, Counter([0])  # how many at each depth are still to be expanded
    done: set[State] = set()
    # A round ends when a depth has been used up.
    last_round: set[State] = set()
    this_round: set[State] = set()
    reachable: set[State] = set()  # from the start, through states asked about again in this round
    proof, deepest, in_this_walk, most_in_one_walk = None, 0, 0, 0
    for state in record:
        depth, children = depths[state], [child for child, _, _ in puzzle.successors(state)]
        if state in done:
            this_round.add(state)
            in_this_walk *= depth > 0
            reachable.update(children if depth == 0 or state in reachable else ())
            continue
        done.add(state)
        if depth > 1 and state not in reachable:
            return Breach(
                len(done), state, f"it is at depth {depth}, and the search did not start again to reach it"
            ), None
        if depth > max(2, deepest):
            if skipped := [old for old in done - last_round - this_round if depths[old] < depth - 1]:
                return Breach(len(done), state, f"the last round left out {min(skipped)}"), None
            # A search that replays each path from the start looks the same, but finds one new state a walk.
            if depth > 3 and most_in_one_walk > 1 and not proof:
                proof = Breach(
                    len(done), state, "the search starts again for each depth, which is iterative deepening"
                )
        deepest, in_this_walk = depth, in_this_walk + (depth > 1)
        most_in_one_walk = max(most_in_one_walk, in_this_walk)
        for child in children:
            if child not in depths:
                depths[child] = depth + 1
                waiting[depth + 1] += not puzzle.is_goal(child)
        if not puzzle.is_goal(state):
            waiting[depth] -= 1
            if not waiting[depth]:
                last_round, this_round, reachable = this_round, set(), set()
    return None, proof
