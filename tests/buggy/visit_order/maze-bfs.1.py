from collections import deque


def solve(grid, start, goal):
    rows, cols = len(grid), len(grid[0])
    queue = deque([start])
    visited = {start}
    path = []
    while queue:
        row, col = queue.popleft()
        path.append((row, col))
        if (row, col) == goal:
            return path
        for r, c in ((row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)):
            if 0 <= r < rows and 0 <= c < cols and grid[r][c] != "#" and (r, c) not in visited:
                visited.add((r, c))
                queue.append((r, c))
    return None
