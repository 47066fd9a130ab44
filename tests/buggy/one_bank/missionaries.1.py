from collections import deque


def solve(missionaries, cannibals, seats):
    start = (missionaries, cannibals, 1)
    queue = deque([[start]])
    visited = {start}
    while queue:
        path = queue.popleft()
        m, c, boat = path[-1]
        if (m, c, boat) == (0, 0, 0):
            return path
        for total in range(1, seats + 1):
            for dm in range(total + 1):
                dc = total - dm
                nm, nc = (m - dm, c - dc) if boat == 1 else (m + dm, c + dc)
                if not (0 <= nm <= missionaries and 0 <= nc <= cannibals):
                    continue
                if 0 < nm < nc:
                    continue
                state = (nm, nc, 1 - boat)
                if state not in visited:
                    visited.add(state)
                    queue.append([*path, state])
    return None
