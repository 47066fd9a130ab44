"""A search from both ends."""

import math
from heapq import heappop, heappush
from itertools import count
from typing import Any

from reference.problem import NO_PARENT, Path, State, Watcher, path_to, unwatched


def bidirectional(problem: Any, watch: Watcher = unwatched) -> Path | None:
    """Find the cheapest path, by uniform-cost search from each end. The problem also has `goal` and `predecessors`."""
    ends, arrival = (problem.initial, problem.goal), count()
    frontiers: list[list[tuple[float, int, State]]] = [[(0, next(arrival), end)] for end in ends]
    parents = [{end: NO_PARENT} for end in ends]
    paid: list[dict[State, float]] = [{end: 0} for end in ends]
    best, meeting = (0 if ends[0] == ends[1] else math.inf), problem.goal
    # The first meeting need not be the best. Stop only when no path through the frontiers could be cheaper.
    while all(frontiers) and frontiers[0][0][0] + frontiers[1][0][0] < best:
        side = 0 if frontiers[0][0][0] <= frontiers[1][0][0] else 1
        watch(frontiers[side])
        so_far, _, state = heappop(frontiers[side])
        if so_far > paid[side][state]:
            continue
        for other, _, cost in (problem.predecessors if side else problem.successors)(state):
            if so_far + cost < paid[side].get(other, math.inf):
                parents[side][other], paid[side][other] = state, so_far + cost
                heappush(frontiers[side], (so_far + cost, next(arrival), other))
                if (whole := so_far + cost + paid[1 - side].get(other, math.inf)) < best:
                    best, meeting = whole, other
    if best == math.inf:
        return None
    there, back = (path_to(meeting, each, best).states for each in parents)
    return Path(there + back[-2::-1], best)
