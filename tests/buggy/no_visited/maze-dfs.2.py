def is_open(grid, y, x):
    return 0 <= y < len(grid) and 0 <= x < len(grid[y]) and grid[y][x] != "#"


def solve(grid, start, goal):
    if start == goal:
        return [goal]
    y, x = start
    for nxt in ((y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x)):
        if is_open(grid, *nxt):
            remainder = solve(grid, nxt, goal)
            if remainder is not None:
                return [start, *remainder]
    return None
