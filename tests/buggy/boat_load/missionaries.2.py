from collections import deque


def solve(missionaries, cannibals, seats):
    loads = [(m, c) for m in range(seats + 1) for c in range(seats + 1) if m + c >= 1]

    def valid(m, c):
        far_m, far_c = missionaries - m, cannibals - c
        return min(m, c, far_m, far_c) >= 0 and (m == 0 or m >= c) and (far_m == 0 or far_m >= far_c)

    start = (missionaries, cannibals, 1)
    plans = {start: [start]}
    queue = deque([start])
    while queue:
        state = m, c, boat = queue.popleft()
        for dm, dc in loads:
            nxt = (m - dm, c - dc, 0) if boat else (m + dm, c + dc, 1)
            if nxt not in plans and valid(nxt[0], nxt[1]):
                plans[nxt] = [*plans[state], nxt]
                queue.append(nxt)
    return plans.get((0, 0, 0))
