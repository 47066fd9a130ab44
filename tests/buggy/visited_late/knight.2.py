class Node:
    def __init__(self, row, col, parent=None):
        self.row = row
        self.col = col
        self.parent = parent

    def children(self):
        for a in (-2, -1, 1, 2):
            for b in (-2, -1, 1, 2):
                if abs(a) != abs(b):
                    yield Node(self.row + a, self.col + b, self)

    def route(self):
        before = self.parent.route() if self.parent else []
        return [*before, (self.row, self.col)]


def solve(grid, start, goal):
    closed = [[False for _ in line] for line in grid]
    fringe = [Node(*start)]
    while len(fringe) > 0:
        node = fringe.pop(0)
        closed[node.row][node.col] = True
        if (node.row, node.col) == goal:
            return node.route()
        for child in node.children():
            if child.row not in range(len(grid)) or child.col not in range(len(grid[0])):
                continue
            if grid[child.row][child.col] != "#" and not closed[child.row][child.col]:
                fringe.append(child)
    return None
