# verdict: wrong
"""Takes a bank with no missionaries to be unsafe."""


def solve(missionaries, cannibals, seats):
    def safe(m, c):
        return m >= c

    start = (missionaries, cannibals, 1)
    queue, seen = [[start]], {start}
    for path in queue:
        m, c, boat = path[-1]
        if m == c == 0:
            return path
        sign = -1 if boat else 1
        for dm in range(seats + 1):
            for dc in range(seats + 1 - dm):
                state = near_m, near_c, _ = m + sign * dm, c + sign * dc, 1 - boat
                possible = dm + dc > 0 and 0 <= near_m <= missionaries and 0 <= near_c <= cannibals
                both_safe = safe(near_m, near_c) and safe(missionaries - near_m, cannibals - near_c)
                if possible and both_safe and state not in seen:
                    seen.add(state)
                    queue.append([*path, state])
    return None
