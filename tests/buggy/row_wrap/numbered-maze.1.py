from collections import deque


def solve(grid):
    width = len(grid[0])
    flat = "".join(grid)
    source = flat.index("s")
    parent = {source: None}
    queue = deque([source])
    while queue:
        i = queue.popleft()
        if flat[i] == "g":
            numbers = []
            while i is not None:
                numbers.append(i + 1)
                i = parent[i]
            return numbers[::-1]
        for j in (i - width, i + width, i - 1, i + 1):
            if 0 <= j < len(flat) and flat[j] != "0" and j not in parent:
                parent[j] = i
                queue.append(j)
    return None
