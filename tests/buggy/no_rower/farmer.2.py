from collections import deque


class River:
    def __init__(self, puzzle):
        self.bit = {name: 1 << i for i, name in enumerate(puzzle["travellers"])}
        self.full = sum(self.bit.values())
        self.rules = [(self.mask(r["together"]), self.mask(r["unless"])) for r in puzzle["unsafe"]]
        self.loads = [m for m in range(self.full, 0, -1) if m.bit_count() <= puzzle["boat"]["seats"]]

    def mask(self, names):
        return sum(self.bit[name] for name in names)

    def calm(self, bank):
        return all(bank & pair != pair or bank & guard for pair, guard in self.rules)

    def plans(self, fewest):
        work = deque([(0, 0, [], {(0, 0)})])
        while work:
            far, side, trips, past = work.popleft()
            if far == self.full:
                yield [[name for name, b in self.bit.items() if b & load] for load in trips]
                continue
            ashore = far if side else self.full ^ far
            for load in self.loads:
                new = (far ^ load, 1 - side)
                if (
                    load & ashore == load
                    and new not in past
                    and self.calm(new[0])
                    and self.calm(self.full ^ new[0])
                ):
                    history = past if fewest else set(past)
                    history.add(new)
                    work.append((*new, [*trips, load], history))


def solve(puzzle):
    return next(River(puzzle).plans(True), None)


def solve_all(puzzle):
    return list(River(puzzle).plans(False))
