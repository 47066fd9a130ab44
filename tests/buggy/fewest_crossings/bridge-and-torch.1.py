from collections import deque
from itertools import combinations


def solve(times, seats):
    everyone = frozenset(times)
    queue = deque([(everyone, True, [])])
    seen = {(everyone, True)}
    while queue:
        waiting, torch_here, plan = queue.popleft()
        if not waiting:
            return plan
        side = waiting if torch_here else everyone - waiting
        for size in range(1, seats + 1):
            for group in combinations(sorted(side), size):
                state = (waiting.symmetric_difference(group), not torch_here)
                if state not in seen:
                    seen.add(state)
                    queue.append((*state, [*plan, list(group)]))
    return None
