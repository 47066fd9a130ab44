from queue import PriorityQueue


def heuristic(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def solve(costs, start, goal):
    frontier = PriorityQueue()
    frontier.put((0, start))
    came_from = {start: None}
    cost_so_far = {start: 0}
    while not frontier.empty():
        current = frontier.get()[1]
        if current == goal:
            path = []
            while current is not None:
                path.append(current)
                current = came_from[current]
            return path[::-1]
        row, col = current
        for r, c in [(row, col + 1), (row, col - 1), (row - 1, col), (row + 1, col)]:
            if not (0 <= r < len(costs) and 0 <= c < len(costs[0])) or costs[r][c] is None:
                continue
            new_cost = cost_so_far[current] + costs[r][c]
            if (r, c) not in cost_so_far or new_cost < cost_so_far[r, c]:
                cost_so_far[r, c] = new_cost
                came_from[r, c] = current
                frontier.put((new_cost + heuristic((r, c), goal), (r, c)))
    return None
