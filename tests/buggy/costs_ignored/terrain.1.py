def solve(costs, start, goal):
    queue = [[start]]
    reached = {start}
    for path in queue:
        row, col = path[-1]
        if (row, col) == goal:
            return path
        for r, c in [(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)]:
            if r < 0 or c < 0 or r >= len(costs) or c >= len(costs[0]):
                continue
            if costs[r][c] is not None and (r, c) not in reached:
                reached.add((r, c))
                queue.append([*path, (r, c)])
    return None
