def solve(grid, start, goal):
    """Return a list of (row, col) cells from start to goal, or None."""
    raise NotImplementedError("write your search here")
