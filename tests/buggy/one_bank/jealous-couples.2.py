import itertools


def allowed(group, puzzle):
    return all(set(r["together"]) - group or set(r["unless"]) & group for r in puzzle["unsafe"])


def unwind(links, state):
    if links[state] is None:
        return []
    earlier, party = links[state]
    return [*unwind(links, earlier), list(party)]


def solve(puzzle):
    names = frozenset(puzzle["travellers"])
    level = [(frozenset(), "near")]
    links = {level[0]: None}
    while level:
        deeper = []
        for crossed, where in level:
            if crossed == names:
                return unwind(links, (crossed, where))
            here = names - crossed if where == "near" else crossed
            for k in range(puzzle["boat"]["seats"], 0, -1):
                for party in itertools.combinations(sorted(here), k):
                    if set(party).isdisjoint(puzzle["boat"]["rowers"]) or not allowed(
                        here - set(party), puzzle
                    ):
                        continue
                    state = (crossed ^ set(party), "far" if where == "near" else "near")
                    if state not in links:
                        links[state] = ((crossed, where), party)
                        deeper.append(state)
        level = deeper
    return None
