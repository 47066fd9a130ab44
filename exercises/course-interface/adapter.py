"""Translates between the grader's (row, col) cells and the course's own classes."""

import solver
from course import Maze


def run(search, walls, start, goal):
    route = search(Maze(walls, start[::-1], goal[::-1]))
    return [(y, x) for x, y in route.points] if route.found else None


def bfs(walls, start, goal):
    return run(solver.bfs, walls, start, goal)


def dfs(walls, start, goal):
    return run(solver.dfs, walls, start, goal)
