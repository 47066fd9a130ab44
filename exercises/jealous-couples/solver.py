def solve(puzzle):
    """Return a plan with the fewest crossings, or None."""
    raise NotImplementedError("write your search here")
