from collections import deque


def solve(grid, start, goal):
    visited = set()
    queue = deque([(start, [start])])
    while queue:
        (r, c), path = queue.popleft()
        visited.add((r, c))
        if (r, c) == goal:
            return path
        for dr, dc in [(0, 1), (0, -1), (1, 0), (-1, 0)]:
            nr, nc = r + dr, c + dc
            if (
                0 <= nr < len(grid)
                and 0 <= nc < len(grid[0])
                and grid[nr][nc] != "#"
                and (nr, nc) not in visited
            ):
                queue.append(((nr, nc), [*path, (nr, nc)]))
    return None
