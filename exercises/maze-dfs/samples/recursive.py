# verdict: pass
"""Backtracking."""


def solve(grid, start, goal):
    seen, path = set(), []

    def visit(row, col):
        inside = 0 <= row < len(grid) and 0 <= col < len(grid[0])
        if not inside or grid[row][col] == "#" or (row, col) in seen:
            return False
        seen.add((row, col))
        path.append((row, col))
        if (row, col) == goal:
            return True
        for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
            if visit(row + down, col + right):
                return True
        path.pop()
        return False

    return path if visit(*start) else None
