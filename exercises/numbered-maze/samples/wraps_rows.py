# verdict: illegal
"""Steps from the end of one row to the start of the next."""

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
            return [index + 1 for index in path]
        sideways = [here - 1, here + 1]
        for there in [here - cols, *sideways, here + cols]:
            if 0 <= there < rows * cols and cells[there] != "0" and there not in seen:
                seen.add(there)
                frontier.append([*path, there])
    return None
