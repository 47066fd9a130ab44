from queue import PriorityQueue


def adjacent(costs, y, x):
    result = []
    if y > 0:
        result.append((y - 1, x))
    if x > 0:
        result.append((y, x - 1))
    if y + 1 < len(costs) - 1:
        result.append((y + 1, x))
    if x + 1 < len(costs[0]):
        result.append((y, x + 1))
    return [(a, b) for a, b in result if costs[a][b] is not None]


def solve(costs, start, goal):
    pq = PriorityQueue()
    pq.put((0, [start]))
    done = set()
    while not pq.empty():
        spent, trail = pq.get()
        here = trail[-1]
        if here == goal:
            return trail
        if here in done:
            continue
        done.add(here)
        for y, x in adjacent(costs, *here):
            pq.put((spent + costs[y][x], [*trail, (y, x)]))
    return None
