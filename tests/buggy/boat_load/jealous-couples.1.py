from itertools import combinations


def trouble(bank, rules):
    for rule in rules:
        if all(p in bank for p in rule["together"]) and not any(p in bank for p in rule["unless"]):
            return True
    return False


def solve(puzzle):
    everyone = list(puzzle["travellers"])
    todo = [([everyone, []], [])]
    known = {(tuple(sorted(everyone)), 0)}
    while todo:
        banks, trips = todo.pop(0)
        if not banks[0]:
            return trips
        side = len(trips) % 2
        for n in range(puzzle["boat"]["seats"] + 1):
            for group in combinations(banks[side], n):
                if group and not any(p in puzzle["boat"]["rowers"] for p in group):
                    continue
                stay = [p for p in banks[side] if p not in group]
                land = banks[1 - side] + list(group)
                new = [stay, land] if side == 0 else [land, stay]
                key = (tuple(sorted(new[0])), 1 - side)
                if key in known or trouble(stay, puzzle["unsafe"]) or trouble(land, puzzle["unsafe"]):
                    continue
                known.add(key)
                todo.append((new, [*trips, list(group)]))
    return None
