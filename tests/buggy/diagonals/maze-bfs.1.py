from collections import deque
from itertools import product


def solve(grid, start, goal):
    free = {(r, c) for r, row in enumerate(grid) for c, ch in enumerate(row) if ch != "#"}
    free.discard(start)
    queue = deque([(start,)])
    while queue:
        path = queue.popleft()
        if path[-1] == goal:
            return list(path)
        r, c = path[-1]
        for dr, dc in product((-1, 0, 1), repeat=2):
            cell = (r + dr, c + dc)
            if cell in free:
                free.remove(cell)
                queue.append((*path, cell))
    return None
