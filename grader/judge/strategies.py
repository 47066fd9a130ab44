"""Could a strategy have made these expansions, under some tie-breaking and some textbook variant?

Each check finds the first expansion that it could not. Goals are left out of the frontier, because variants
differ in when they notice one.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from grader.judge.frontiers import Breach, beam, best_first, from_both_ends
from grader.puzzle.base import Puzzle
from grader.puzzle.values import written
from grader.solving.recorded import Visit
from reference.problem import State

NAMES = {
    "bfs": "breadth-first search",
    "dfs": "depth-first search",
    "ucs": "uniform-cost search",
    "astar": "A*",
    "iddfs": "iterative deepening",
    "greedy": "greedy best-first search",
    "beam": "beam search",
    "bidirectional": "bidirectional search",
}
WITHOUT_AN_OPTIMUM = ("dfs", "greedy", "beam")


def breach(
    strategy: str, puzzle: Puzzle, record: Sequence[Visit], best: float | None = None, width: int = 0
) -> Breach | None:
    """Return the first expansion that the strategy could not make before it finds a goal at the `best` cost."""
    if puzzle.is_goal(puzzle.initial):
        return None
    if strategy == "bidirectional":
        return from_both_ends(puzzle, record)
    if strategy == "beam":
        return beam(puzzle, record, width)
    if strategy in ("dfs", "bfs", "iddfs"):
        record = _until_a_goal_is_found(puzzle, record)
    expansions = [(state, True) for state, expands in record if expands]
    order = list(dict(expansions))
    if strategy == "dfs":
        # Goal tests show where a search went back in, if it keeps the successors that it has been told.
        readings = [(state, True) for state in order], expansions, record
        breaches = [
            _depth_first(puzzle, visits, marks_on_push)
            for visits in readings
            for marks_on_push in (False, True)
        ]
        return max(filter(None, breaches), key=lambda each: each.number) if all(breaches) else None
    again = [state for state, _ in expansions] if strategy == "astar" else order  # only A* reopens a state
    if strategy == "greedy":
        return best_first(puzzle, again, "has h =", lambda _: 0, puzzle.h, None)
    if strategy == "ucs":
        return best_first(puzzle, again, "costs", lambda cost: cost, lambda _: 0, best)
    if strategy == "astar":
        return best_first(puzzle, again, "has f =", lambda cost: cost, puzzle.h, best)
    if found := best_first(puzzle, again, "is at depth", lambda _: 1, lambda _: 0, None):
        return found
    skipped, proof = _restarts(puzzle, expansions)
    if skipped and not (by_tests := _restarts(puzzle, record))[0]:
        skipped, proof = by_tests
    return skipped if strategy == "iddfs" else proof


def _until_a_goal_is_found(puzzle: Puzzle, record: Sequence[Visit]) -> Sequence[Visit]:
    seen = set()
    for position, (state, expands) in enumerate(record):
        if expands and state not in seen:
            seen.add(state)
            for child, _, _ in puzzle.successors(state):
                if puzzle.is_goal(child):
                    return record[: position + 1]
    return record


class _Batch(NamedTuple):
    offered: Collection[State]  # all the successors of one state
    fresh: Collection[State]  # those that were put on the stack
    owed: list[State]  # those of them that must be expanded before the search goes back, the first last


def _depth_first(puzzle: Puzzle, visits: Sequence[Visit], marks_on_push: bool) -> Breach | None:
    """Check that each expansion comes from the newest batch of successors that still has a state to offer."""
    batches = [_Batch({puzzle.initial}, {puzzle.initial}, [])]
    marked = {puzzle.initial}
    done: dict[State, Collection[State]] = {}  # each expanded state's successors

    def waiting(batch: _Batch) -> list[State]:
        while batch.owed and (batch.owed[-1] in done or puzzle.is_goal(batch.owed[-1])):
            batch.owed.pop()
        return batch.owed[-1:]

    for state, expands in visits:
        if state in done:
            while batches[1:2] and state not in batches[-1].offered and not waiting(batches[-1]):
                batches.pop()
            if state in batches[-1].offered:  # it may have been entered again only to look at it
                batches.append(_Batch(done[state], done[state], []))
        elif expands:
            while batches and state not in batches[-1].fresh:
                if passed_over := waiting(batches.pop()):
                    reason = f"{written(passed_over[0])} was found more recently, and was still waiting"
                    return Breach(len(done) + 1, state, reason, (passed_over[0],))
            done[state] = children = dict.fromkeys(child for child, _, _ in puzzle.successors(state))
            fresh = [child for child in children if child not in marked]
            batches.append(_Batch(children, set(fresh), fresh[::-1]))
            marked.update(children if marks_on_push else [state])
    return None


def _restarts(puzzle: Puzzle, visits: Sequence[Visit]) -> tuple[Breach | None, Breach | None]:
    """Return, for a search that takes each depth in turn, the first expansion that shows it is not iterative
    deepening; and failing that, the first from which it can be nothing else.
    """
    depths, waiting = {puzzle.initial: 0}, Counter([0])  # how many at each depth are still to be expanded
    children: dict[State, list[State]] = {}  # of each state that has been expanded
    # A round ends when a depth has been used up.
    last_round: set[State] = set()
    this_round: set[State] = set()
    reachable: set[State] = set()  # in one step from the states visited again in this round
    revisited: set[State] = set()  # those whose steps are in `reachable`
    proof, deepest = None, 0
    new_in_this_walk, went_back, is_one_walk = 0, False, False
    for state, expands in visits:
        depth = depths.get(state, 0)
        if state in children:
            this_round.add(state)
            if depth == 1 and not expands:  # a search that tests on push never tests the start again
                this_round.add(puzzle.initial)
            new_in_this_walk *= depth > 0
            went_back |= depth < deepest
            if state not in revisited:
                revisited.add(state)
                reachable.update(children[state])
            continue
        if not expands:
            continue
        children[state] = [child for child, _, _ in puzzle.successors(state)]
        number = len(children)
        if depth > 1 and state not in reachable:
            reason = f"it is at depth {depth}, and the search did not start again to reach it"
            return Breach(number, state, reason), None
        if depth > max(2, deepest):
            if skipped := [
                old for old in children.keys() - last_round - this_round if depths[old] < depth - 1
            ]:
                return Breach(number, state, f"the last round left out {min(map(written, skipped))}"), None
            if depth > 3 and is_one_walk and not proof:
                proof = Breach(
                    number, state, "the search starts again for each depth, which is iterative deepening"
                )
        # Two searches look alike but are breadth-first: one replays each path from the start, and one looks
        # over all that it has seen before each layer. Neither goes part of the way back between new states.
        is_one_walk |= depth > 1 and depth == deepest and new_in_this_walk > 0 and went_back
        deepest, new_in_this_walk, went_back = depth, new_in_this_walk + (depth > 1), False
        for child in children[state]:
            if child not in depths:
                depths[child] = depth + 1
                waiting[depth + 1] += not puzzle.is_goal(child)
        if not puzzle.is_goal(state):
            waiting[depth] -= 1
            if not waiting[depth]:
                last_round, this_round, reachable, revisited = this_round, set(), set(), set()
    return None, proof
