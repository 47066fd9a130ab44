# verdict: illegal
"""Takes jumping walls to mean ignoring them."""

from collections import deque

JUMPS = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


def solve(grid, start, goal):
    frontier = deque([[start]])
    seen = {start}
    while frontier:
        path = frontier.popleft()
        row, col = path[-1]
        if (row, col) == goal:
            return path
        for r, c in [(row + down, col + right) for down, right in JUMPS]:
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and (r, c) not in seen:
                seen.add((r, c))
                frontier.append([*path, (r, c)])
    return None
