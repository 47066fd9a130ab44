def solve(puzzle):
    """Return a plan with the fewest crossings, or None."""
    raise NotImplementedError("write your search here")


def solve_all(puzzle):
    """Return every plan that never repeats a state."""
    raise NotImplementedError("write your search here")
