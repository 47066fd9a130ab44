def solve(grid, start, goal):
    been = [[False] * len(line) for line in grid]

    def go(i, j):
        if not (0 <= i < len(grid) and 0 <= j < len(grid[i])):
            return None
        if been[i][j] or grid[i][j] == "#":
            return None
        been[i][j] = True
        if (i, j) == goal:
            return [(i, j)]
        rest = go(i, j + 1) or go(i + 1, j) or go(i, j - 1) or go(i - 1, j)
        if rest:
            rest.append((i, j))
        return rest

    return go(*start)
