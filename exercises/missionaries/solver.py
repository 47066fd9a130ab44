def solve(missionaries, cannibals, seats):
    """Return the near bank's states, from (missionaries, cannibals, 1) to (0, 0, 0), or None."""
    raise NotImplementedError("write your search here")
