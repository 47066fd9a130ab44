from itertools import combinations


def successors(puzzle, near, side):
    everyone = frozenset(puzzle["travellers"])
    for size in range(1, puzzle["boat"]["seats"] + 1):
        for crew in combinations(sorted(everyone - near if side else near), size):
            new = near.symmetric_difference(crew)
            bad = any(
                set(r["together"]) <= bank and not set(r["unless"]) & bank
                for r in puzzle["unsafe"]
                for bank in (new, everyone - new)
            )
            if not bad and set(crew) & set(puzzle["boat"]["rowers"]):
                yield list(crew), (new, 1 - side)


def solve(puzzle):
    queue = [(frozenset(puzzle["travellers"]), 0)]
    plans = {queue[0]: []}
    for state in queue:
        for crew, nxt in successors(puzzle, *state):
            if nxt not in plans:
                plans[nxt] = [*plans[state], crew]
                queue.append(nxt)
    return plans.get((frozenset(), 1))


def solve_all(puzzle):
    found, visited = [], set()

    def dfs(state, plan):
        if not state[0]:
            found.append(plan)
            return
        visited.add(state)
        for crew, nxt in successors(puzzle, *state):
            if nxt not in visited:
                dfs(nxt, [*plan, crew])

    dfs((frozenset(puzzle["travellers"]), 0), [])
    return found
