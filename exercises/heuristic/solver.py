def h(state, goal):
    """Return an estimate of the cost from state to goal."""
    raise NotImplementedError("write your search here")
