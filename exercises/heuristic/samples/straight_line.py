# verdict: wrong
"""Sound, but not as tight, so it earns part of the points."""

import math


def h(state, goal):
    down, across = abs(state[0] - goal[0]), abs(state[1] - goal[1])
    return math.hypot(down, across)
