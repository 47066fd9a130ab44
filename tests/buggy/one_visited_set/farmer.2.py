from collections import deque
from itertools import product


def peaceful(where, rules):
    for rule, shore in product(rules, "LR"):
        if all(where[x] == shore for x in rule["together"]) and all(
            where[x] != shore for x in rule["unless"]
        ):
            return False
    return True


def solve_all(puzzle):
    names = list(puzzle["travellers"])
    boat = puzzle["boat"]
    line = deque([(dict.fromkeys(names, "L"), "L", [])])
    met = {"L" * (len(names) + 1)}
    answers = []
    while line:
        where, shore, trips = line.popleft()
        if "L" not in where.values():
            answers.append(trips)
            continue
        opposite = "R" if shore == "L" else "L"
        present = [x for x in names if where[x] == shore]
        for picks in product([True, False], repeat=len(present)):
            aboard = [x for i, x in enumerate(present) if picks[i]]
            if len(aboard) > boat["seats"] or not any(x in boat["rowers"] for x in aboard):
                continue
            after = where | dict.fromkeys(aboard, opposite)
            code = "".join(after.values()) + opposite
            if code not in met and peaceful(after, puzzle["unsafe"]):
                met.add(code)
                line.append((after, opposite, [*trips, aboard]))
    return answers


def solve(puzzle):
    return min(solve_all(puzzle), key=len, default=None)
