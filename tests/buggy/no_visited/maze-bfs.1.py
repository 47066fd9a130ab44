from collections import deque

DIRECTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def solve(grid, start, goal):
    paths = deque([[start]])
    while paths:
        path = paths.popleft()
        if path[-1] == goal:
            return path
        for dr, dc in DIRECTIONS:
            r, c = path[-1][0] + dr, path[-1][1] + dc
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != "#":
                paths.append([*path, (r, c)])
    return None
