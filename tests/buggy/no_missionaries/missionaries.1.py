from collections import deque


def solve(missionaries, cannibals, seats):
    def is_safe(m, c):
        return m >= c and missionaries - m >= cannibals - c

    start = (missionaries, cannibals, 1)
    parent = {start: None}
    frontier = deque([start])
    while frontier:
        state = frontier.popleft()
        if state == (0, 0, 0):
            plan = []
            while state is not None:
                plan.append(state)
                state = parent[state]
            return plan[::-1]
        direction = -1 if state[2] else 1
        for a in range(seats + 1):
            for b in range(0 if a else 1, seats - a + 1):
                m, c = state[0] + direction * a, state[1] + direction * b
                child = (m, c, 1 - state[2])
                if 0 <= m <= missionaries and 0 <= c <= cannibals and is_safe(m, c) and child not in parent:
                    parent[child] = state
                    frontier.append(child)
    return None
