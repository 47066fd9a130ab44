import heapq
import math

MOVES = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def solve(costs, start, goal):
    back = {}
    heap = [(0.0, start, start)]
    while heap:
        total, cell, origin = heapq.heappop(heap)
        if cell in back:
            continue
        back[cell] = origin
        if cell == goal:
            path = [goal]
            while path[0] != start:
                path.insert(0, back[path[0]])
            return path
        for dy, dx in MOVES:
            y, x = cell[0] + dy, cell[1] + dx
            if 0 <= y < len(costs) and 0 <= x < len(costs[0]) and costs[y][x] is not None:
                heapq.heappush(heap, (total + math.hypot(dy, dx) * costs[y][x], (y, x), cell))
    return None
