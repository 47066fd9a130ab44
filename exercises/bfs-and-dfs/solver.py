def bfs(problem):
    """Return the states of a path with the fewest steps, or None."""
    raise NotImplementedError("write your search here")


def dfs(problem):
    """Return the states of some path, or None."""
    raise NotImplementedError("write your search here")
