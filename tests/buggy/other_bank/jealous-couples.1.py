from collections import deque
from itertools import combinations


def solve(puzzle):
    people = frozenset(puzzle["travellers"])
    boat = puzzle["boat"]

    def safe(bank):
        return not any(bank >= set(r["together"]) and not bank & set(r["unless"]) for r in puzzle["unsafe"])

    queue = deque([(people, True, [])])
    seen = {(people, True)}
    while queue:
        near, boat_near, plan = queue.popleft()
        if not near:
            return plan
        for size in range(1, boat["seats"] + 1):
            for crew in combinations(sorted(people), size):
                if not set(crew) & set(boat["rowers"]):
                    continue
                after = near.symmetric_difference(crew)
                if safe(after) and safe(people - after) and (after, not boat_near) not in seen:
                    seen.add((after, not boat_near))
                    queue.append((after, not boat_near, [*plan, list(crew)]))
    return None
