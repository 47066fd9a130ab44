def ok(m, c, total_m, total_c):
    if m > 0 and m < c:
        return False
    return not (total_m - m > 0 and total_m - m < total_c - c)


def solve(missionaries, cannibals, seats):
    first = (missionaries, cannibals, 1)
    before = {first: None}
    todo = [first]
    while todo:
        state = todo.pop(0)
        if state == (0, 0, 0):
            steps = []
            while state:
                steps.insert(0, state)
                state = before[state]
            return steps
        m, c, b = state
        sign = -1 if b else 1
        for i in range(seats + 1):
            for j in range(seats + 1 - i):
                new = (m + sign * i, c + sign * j, 1 - b)
                if i + j > 0 and new not in before and ok(new[0], new[1], missionaries, cannibals):
                    before[new] = state
                    todo.append(new)
    return None
