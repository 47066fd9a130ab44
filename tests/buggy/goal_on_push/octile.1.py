import heapq
import math


def solve(costs, start, goal):
    def free(r, c):
        return 0 <= r < len(costs) and 0 <= c < len(costs[0]) and costs[r][c] is not None

    if start == goal:
        return [start]
    best = {start: 0}
    heap = [(0, [start])]
    while heap:
        cost, path = heapq.heappop(heap)
        r, c = path[-1]
        if cost > best[r, c]:
            continue
        for dr in (-1, 0, 1):
            for dc in (-1, 0, 1):
                nxt = (r + dr, c + dc)
                if nxt == (r, c) or not (free(*nxt) and free(r + dr, c) and free(r, c + dc)):
                    continue
                if nxt == goal:
                    return [*path, nxt]
                new_cost = cost + costs[r + dr][c + dc] * math.hypot(dr, dc)
                if new_cost < best.get(nxt, math.inf):
                    best[nxt] = new_cost
                    heapq.heappush(heap, (new_cost, [*path, nxt]))
    return None
