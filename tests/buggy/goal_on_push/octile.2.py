STRAIGHT = [(-1, 0), (0, 1), (1, 0), (0, -1)]
SLANTED = [(-1, 1), (1, 1), (1, -1), (-1, -1)]


def edges(price, y, x):
    out = [((y + a, x + b), 1) for a, b in STRAIGHT]
    out += [((y + a, x + b), 2**0.5) for a, b in SLANTED if (y + a, x) in price and (y, x + b) in price]
    return [(v, length * price[v]) for v, length in out if v in price]


def solve(costs, start, goal):
    price = {(y, x): p for y, line in enumerate(costs) for x, p in enumerate(line) if p is not None}
    distance = {start: 0}
    previous = {start: None}
    pending = [start]
    while goal not in distance:
        if not pending:
            return None
        u = min(pending, key=distance.get)
        pending.remove(u)
        for v, weight in edges(price, *u):
            if v not in distance:
                pending.append(v)
            elif distance[v] <= distance[u] + weight:
                continue
            distance[v] = distance[u] + weight
            previous[v] = u
    route = []
    at = goal
    while at is not None:
        route.append(at)
        at = previous[at]
    return route[::-1]
