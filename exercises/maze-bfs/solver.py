def solve(grid, start, goal):
    """Return a shortest list of (row, col) cells from start to goal, or None."""
    raise NotImplementedError("write your search here")
