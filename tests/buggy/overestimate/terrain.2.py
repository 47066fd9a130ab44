def solve(costs, start, goal):
    land = {(y, x): v for y, line in enumerate(costs) for x, v in enumerate(line) if v is not None}
    scale = max(land.values())
    agenda = {start: (0, [start])}
    closed = set()

    def f(spot):
        return agenda[spot][0] + scale * (abs(spot[0] - goal[0]) + abs(spot[1] - goal[1]))

    while agenda:
        y, x = spot = min(agenda, key=f)
        paid, tour = agenda.pop(spot)
        if spot == goal:
            return tour
        closed.add(spot)
        for step in ((y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)):
            if step not in land or step in closed:
                continue
            if step not in agenda or paid + land[step] < agenda[step][0]:
                agenda[step] = (paid + land[step], [*tour, step])
    return None
