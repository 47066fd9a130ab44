def solve(times, seats):
    """Return who walks at each crossing, in the least total time, or None."""
    raise NotImplementedError("write your search here")
