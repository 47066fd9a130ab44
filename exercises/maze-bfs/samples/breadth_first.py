# verdict: pass
"""A queue of paths."""

from collections import deque


def solve(grid, start, goal):
    frontier = deque([[start]])
    seen = {start}
    while frontier:
        path = frontier.popleft()
        row, col = path[-1]
        if (row, col) == goal:
            return path
        for r, c in (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col):
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != "#" and (r, c) not in seen:
                seen.add((r, c))
                frontier.append([*path, (r, c)])
    return None
