def solve(times, seats):
    order = sorted(times, key=times.get)
    if len(order) <= seats:
        return [order]
    if seats < 2:
        return None
    first, rest = order[0], order[1:]
    plan = []
    while rest:
        plan.append([first, *rest[: seats - 1]])
        rest = rest[seats - 1 :]
        if rest:
            plan.append([first])
    return plan
