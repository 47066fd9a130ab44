# verdict: crash
"""Walks in circles until the stack runs out."""


def solve(grid, start, goal):
    path = []

    def visit(row, col):
        inside = 0 <= row < len(grid) and 0 <= col < len(grid[0])
        if not inside or grid[row][col] == "#":
            return False
        path.append((row, col))
        if (row, col) == goal:
            return True
        for down, right in (-1, 0), (0, -1), (0, 1), (1, 0):
            if visit(row + down, col + right):
                return True
        path.pop()
        return False

    return path if visit(*start) else None
