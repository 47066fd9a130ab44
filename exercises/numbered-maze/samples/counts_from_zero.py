# verdict: illegal
"""Returns indices in place of numbers."""

from collections import deque


def solve(grid):
    rows, cols = len(grid), len(grid[0])
    cells = "".join(grid)
    frontier = deque([[cells.index("s")]])
    seen = {cells.index("s")}
    while frontier:
        path = frontier.popleft()
        here = path[-1]
        if cells[here] == "g":
            return path
        sideways = [there for there in (here - 1, here + 1) if there // cols == here // cols]
        for there in [here - cols, *sideways, here + cols]:
            if 0 <= there < rows * cols and cells[there] != "0" and there not in seen:
                seen.add(there)
                frontier.append([*path, there])
    return None
