from queue import Queue


def solve(grid, start, goal):
    q = Queue()
    q.put(start)
    prev = {start: None}
    while not q.empty():
        r, c = q.get()
        for dr, dc in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
            nr, nc = r + dr, c + dc
            if nr < 0 or nc < 0 or nr >= len(grid) or nc >= len(grid[0]):
                continue
            if grid[nr][nc] != "#" and (nr, nc) not in prev:
                prev[nr, nc] = (r, c)
                q.put((nr, nc))
    if goal not in prev:
        return None
    path = [goal]
    while path[-1] != start:
        path.append(prev[path[-1]])
    return path
