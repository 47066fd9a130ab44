import heapq


def solve(costs, start, goal):
    dist = {start: 0}
    parent = {}
    heap = [(0, start)]
    while heap:
        d, node = heapq.heappop(heap)
        if node == goal:
            path = []
            while node in parent:
                path.append(node)
                node = parent[node]
            path.reverse()
            return path
        if d > dist[node]:
            continue
        for dr, dc in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            r, c = node[0] + dr, node[1] + dc
            if 0 <= r < len(costs) and 0 <= c < len(costs[0]) and costs[r][c] is not None:
                nd = d + costs[r][c]
                if nd < dist.get((r, c), float("inf")):
                    dist[r, c] = nd
                    parent[r, c] = node
                    heapq.heappush(heap, (nd, (r, c)))
    return None
