def solve(grid, start, goal):
    max_row = len(grid) - 1
    max_col = len(grid[0]) - 1
    routes = {start: [start]}
    layer = [start]
    while layer and goal not in routes:
        following = []
        for r, c in layer:
            for i, j in ((r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)):
                if 0 <= i < max_row and 0 <= j < max_col and grid[i][j] != "#" and (i, j) not in routes:
                    routes[i, j] = [*routes[r, c], (i, j)]
                    following.append((i, j))
        layer = following
    return routes.get(goal)
