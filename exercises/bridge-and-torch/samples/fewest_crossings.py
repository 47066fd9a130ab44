# verdict: suboptimal
"""Counts crossings, not minutes."""

from heapq import heappop, heappush
from itertools import combinations


def solve(times, seats):
    frontier = [(0, (), False, [])]
    done = set()
    while frontier:
        elapsed, far, torch_across, plan = heappop(frontier)
        if len(far) == len(times):
            return plan
        if (far, torch_across) in done:
            continue
        done.add((far, torch_across))
        here = far if torch_across else [name for name in times if name not in far]
        for size in range(1, seats + 1):
            for group in combinations(here, size):
                after = tuple(sorted(set(far) ^ set(group)))
                heappush(frontier, (elapsed + 1, after, not torch_across, [*plan, group]))
    return None
