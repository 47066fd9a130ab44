def search(maze, pos, end, marked, route):
    marked.add(pos)
    route.append(pos)
    if pos == end:
        return True
    for step in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
        y = pos[0] + step[0]
        x = pos[1] + step[1]
        if y < 0 or x < 0 or y >= len(maze) or x >= len(maze[0]):
            continue
        if maze[y][x] == "#" or (y, x) in marked:
            continue
        if search(maze, (y, x), end, marked, route):
            return True
    return False


def solve(grid, start, goal):
    route = []
    found = search(grid, start, goal, set(), route)
    return route if found else None
