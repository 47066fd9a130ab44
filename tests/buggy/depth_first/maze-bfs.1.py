from collections import deque


def solve(grid, start, goal):
    queue = deque([[start]])
    seen = {start}
    while queue:
        path = queue.pop()
        r, c = path[-1]
        if (r, c) == goal:
            return path
        for cell in [(r, c - 1), (r, c + 1), (r - 1, c), (r + 1, c)]:
            inside = 0 <= cell[0] < len(grid) and 0 <= cell[1] < len(grid[0])
            if inside and cell not in seen and grid[cell[0]][cell[1]] != "#":
                seen.add(cell)
                queue.append([*path, cell])
    return None
