def solve(grid, start, goal):
    """Return the (row, col) cells of the knight's shortest route, or None."""
    raise NotImplementedError("write your search here")
