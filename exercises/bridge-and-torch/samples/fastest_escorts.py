# verdict: suboptimal
"""The fastest walks everyone over: 19 minutes, not 17."""


def solve(times, seats):
    fastest, *others = sorted(times, key=times.get)
    if others and seats == 1:
        return None
    plan = []
    while others:
        plan += [[fastest, *others[: seats - 1]], [fastest]]
        others = others[seats - 1 :]
    return plan[:-1] or [[fastest]]
