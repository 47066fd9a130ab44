def solve(times, seats):
    if len(times) <= seats:
        return [list(times)]
    if seats == 1:
        return None
    runner = min(times, key=lambda person: times[person])
    remaining = dict(times)
    party = []
    for _ in range(seats - 1):
        slowest = max((p for p in remaining if p != runner), key=lambda person: times[person])
        party.append(slowest)
        del remaining[slowest]
    return [[*party, runner], [runner], *solve(remaining, seats)]
