from dataclasses import dataclass


@dataclass(frozen=True)
class Bank:
    monks: int
    eaters: int

    def eaten(self):
        return self.eaters > self.monks


def crossings(here, there, seats):
    for e in range(here.eaters + 1):
        for m in range(here.monks + 1):
            if 1 <= m + e <= seats:
                yield Bank(here.monks - m, here.eaters - e), Bank(there.monks + m, there.eaters + e)


def solve(missionaries, cannibals, seats):
    agenda = [(Bank(missionaries, cannibals), Bank(0, 0), 1, [])]
    expanded = []
    while agenda:
        here, there, boat, story = agenda.pop(0)
        near = here if boat else there
        now = (near.monks, near.eaters, boat)
        if now == (0, 0, 0):
            return [*story, now]
        if now in expanded:
            continue
        expanded.append(now)
        for behind, ahead in crossings(here, there, seats):
            if not behind.eaten() and not ahead.eaten():
                agenda.append((ahead, behind, 1 - boat, [*story, now]))
    return None
