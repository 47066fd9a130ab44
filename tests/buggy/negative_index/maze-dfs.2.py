def solve(grid, start, goal):
    maze = [list(line) for line in grid]
    answer = []

    def visit(y, x):
        if y >= len(maze) or x >= len(maze[0]):
            return False
        if maze[y][x] in "#*":
            return False
        maze[y][x] = "*"
        answer.append((y, x))
        if (y, x) == goal or visit(y, x + 1) or visit(y - 1, x) or visit(y, x - 1) or visit(y + 1, x):
            return True
        answer.pop()
        return False

    return answer if visit(start[0], start[1]) else None
