# verdict: missing
"""Only half is written."""

from collections import deque

from course import Route


def search(maze, take):
    frontier = deque([[maze.entrance]])
    seen = {maze.entrance}
    while frontier:
        points = take(frontier)
        if points[-1] == maze.exit:
            return Route(True, points)
        for point in maze.neighbours(*points[-1]):
            if point not in seen:
                seen.add(point)
                frontier.append([*points, point])
    return Route(False, [])


def bfs(maze):
    return search(maze, deque.popleft)
