def solve(grid):
    """Return the cell numbers of a shortest path from s to g, or None."""
    raise NotImplementedError("write your search here")
