def solve(grid, start, goal):
    height, width = len(grid), len(grid[0])
    stack = [[start]]
    used = set()
    way = []
    while stack:
        way = stack.pop()
        y, x = way[-1]
        if (y, x) == goal:
            break
        used.add((y, x))
        for j, i in ((y - 1, x), (y, x - 1), (y + 1, x), (y, x + 1)):
            if j in range(height) and i in range(width) and grid[j][i] != "#" and (j, i) not in used:
                used.add((j, i))
                stack.append([*way, (j, i)])
    return way
