class Explorer:
    def __init__(self, grid):
        self.floor = {(x, y) for y, line in enumerate(grid) for x, ch in enumerate(line) if ch != "#"}
        self.trail = []

    def walk(self, x, y, target):
        if (x, y) not in self.floor:
            return False
        self.floor.remove((x, y))
        self.trail.append((x, y))
        if (x, y) == target:
            return True
        for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)):
            if self.walk(x + dx, y + dy, target):
                return True
        self.trail.pop()
        return False


def solve(grid, start, goal):
    explorer = Explorer(grid)
    if explorer.walk(start[1], start[0], (goal[1], goal[0])):
        return explorer.trail
    return None
