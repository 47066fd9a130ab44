import heapq


def solve(times, seats):
    names = list(times)
    n = len(names)
    heap = [(0, (0,) * n, 0, [])]
    settled = set()
    while heap:
        cost, places, torch, walks = heapq.heappop(heap)
        if all(places):
            return walks
        if (places, torch) in settled:
            continue
        settled.add((places, torch))
        for bits in range(1, 2**n):
            chosen = [i for i in range(n) if bits >> i & 1]
            if len(chosen) > seats or any(places[i] != torch for i in chosen):
                continue
            moved = tuple(1 - p if i in chosen else p for i, p in enumerate(places))
            heapq.heappush(heap, (cost + 1, moved, 1 - torch, [*walks, [names[i] for i in chosen]]))
    return None
