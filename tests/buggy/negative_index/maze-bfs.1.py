from collections import deque


def passable(grid, r, c):
    try:
        return grid[r][c] != "#"
    except IndexError:
        return False


def solve(grid, start, goal):
    parents = {start: None}
    queue = deque([start])
    while queue:
        cell = queue.popleft()
        if cell == goal:
            path = []
            while cell:
                path.insert(0, cell)
                cell = parents[cell]
            return path
        r, c = cell
        for n in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
            if n not in parents and passable(grid, *n):
                parents[n] = cell
                queue.append(n)
    return None
