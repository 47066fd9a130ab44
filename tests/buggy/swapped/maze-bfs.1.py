from collections import deque


def solve(grid, start, goal):
    width, height = len(grid[0]), len(grid)
    came_from = {start: None}
    frontier = deque([start])
    while frontier:
        current = frontier.popleft()
        if current == goal:
            path = []
            while current is not None:
                path.append(current)
                current = came_from[current]
            return path[::-1]
        x, y = current
        for nx, ny in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]:
            if 0 <= nx < width and 0 <= ny < height and grid[ny][nx] != "#" and (nx, ny) not in came_from:
                came_from[nx, ny] = current
                frontier.append((nx, ny))
    return None
