def build_graph(grid):
    label = {}
    for line in grid:
        for ch in line:
            label[len(label) + 1] = ch
    graph = {n: [] for n in label if label[n] != "0"}
    for n in graph:
        for m in (n + 1, n + len(grid[0])):
            if m in graph:
                graph[n].append(m)
                graph[m].append(n)
    return graph, label


def solve(grid):
    graph, label = build_graph(grid)
    waiting = [[n] for n in graph if label[n] == "s"]
    explored = []
    while waiting:
        route = waiting.pop(0)
        last = route[-1]
        if label[last] == "g":
            return route
        if last not in explored:
            explored.append(last)
            waiting.extend([*route, m] for m in graph[last])
    return None
