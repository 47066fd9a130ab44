"""Times actions on all of this machine's cores."""

import os
import statistics
import time

CORES = len(os.sched_getaffinity(0))


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians(actions, rounds):
    """Time the actions in turns, so that a drift in the machine's speed falls on all alike."""
    times = [{name: timed(action) for name, action in actions.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in times) for name in actions}
