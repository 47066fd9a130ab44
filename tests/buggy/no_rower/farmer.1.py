from itertools import combinations


def moves(puzzle, state):
    near, at_near = state
    everyone = frozenset(puzzle["travellers"])
    for n in range(1, puzzle["boat"]["seats"] + 1):
        for crew in combinations(sorted(near if at_near else everyone - near), n):
            left = near.symmetric_difference(crew)
            if not any(
                bank.issuperset(rule["together"]) and bank.isdisjoint(rule["unless"])
                for bank in (left, everyone - left)
                for rule in puzzle["unsafe"]
            ):
                yield list(crew), (left, not at_near)


def solve(puzzle):
    start = (frozenset(puzzle["travellers"]), True)
    queue, seen = [(start, [])], {start}
    for state, plan in queue:
        if not state[0]:
            return plan
        for crew, nxt in moves(puzzle, state):
            if nxt not in seen:
                seen.add(nxt)
                queue.append((nxt, [*plan, crew]))
    return None


def solve_all(puzzle):
    def extend(states, plan):
        if not states[-1][0]:
            yield plan
            return
        for crew, nxt in moves(puzzle, states[-1]):
            if nxt not in states:
                yield from extend([*states, nxt], [*plan, crew])

    return list(extend([(frozenset(puzzle["travellers"]), True)], []))
