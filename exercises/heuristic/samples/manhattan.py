# verdict: wrong
"""Overestimates a diagonal."""


def h(state, goal):
    down, across = abs(state[0] - goal[0]), abs(state[1] - goal[1])
    return down + across
