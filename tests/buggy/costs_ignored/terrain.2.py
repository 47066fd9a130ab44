from heapq import heappop, heappush


class AStar:
    def __init__(self, terrain, target):
        self.terrain = terrain
        self.target = target

    def h(self, p):
        return abs(p[0] - self.target[0]) + abs(p[1] - self.target[1])

    def successors(self, p):
        for dy, dx in ((0, 1), (-1, 0), (0, -1), (1, 0)):
            y, x = p[0] + dy, p[1] + dx
            if 0 <= y < len(self.terrain) and 0 <= x < len(self.terrain[0]) and self.terrain[y][x]:
                yield y, x

    def run(self, source):
        g, came_from = {source: 0}, {}
        open_set = [(self.h(source), source)]
        while open_set:
            _, p = heappop(open_set)
            if p == self.target:
                out = [p]
                while out[-1] in came_from:
                    out.append(came_from[out[-1]])
                return out[::-1]
            for q in self.successors(p):
                tentative = g[p] + 1
                if q not in g or tentative < g[q]:
                    g[q], came_from[q] = tentative, p
                    heappush(open_set, (tentative + self.h(q), q))
        return None


def solve(costs, start, goal):
    return AStar(costs, goal).run(start)
