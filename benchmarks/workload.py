"""The work that every grader is given: seeded mazes, and solvers that differ as students' do."""

import itertools
import json
import random
import subprocess
import sys
import time

import networkx

MOVES = [(-1, 0), (0, -1), (0, 1), (1, 0)]

PARENTS = """
from collections import deque

STUDENT = {number}
MOVES = {moves}

def solve(grid, start, goal):
    rows, cols = len(grid), len(grid[0])
    {queue} = deque([start])
    parent = {{start: None}}
    while {queue}:
        cell = {queue}.popleft()
        if cell == goal:
            path = []
            while cell is not None:
                path.append(cell)
                cell = parent[cell]
            return path[::-1]
        for dr, dc in MOVES:
            r, c = cell[0] + dr, cell[1] + dc
            if 0 <= r < rows and 0 <= c < cols and grid[r][c] != "#" and (r, c) not in parent:
                parent[r, c] = cell
                {queue}.append((r, c))
    return None
"""
LAYERS = """
STUDENT = {number}

def solve(grid, start, goal):
    rows, cols = len(grid), len(grid[0])
    came_from, {queue} = {{goal: None}}, [goal]
    while {queue} and start not in came_from:
        following = []
        for row, col in {queue}:
            for dr, dc in {moves}:
                r, c = row + dr, col + dc
                if 0 <= r < rows and 0 <= c < cols and grid[r][c] != "#" and (r, c) not in came_from:
                    came_from[r, c] = row, col
                    following.append((r, c))
        {queue} = following
    if start not in came_from:
        return None
    path = [start]
    while path[-1] != goal:
        path.append(came_from[path[-1]])
    return path
"""
ON_A_PROBLEM = """
from collections import deque

def solve(problem):
    queue_{number}, parent = deque([problem.initial]), {{problem.initial: None}}
    while queue_{number}:
        state = queue_{number}.popleft()
        if problem.is_goal(state):
            path = []
            while state is not None:
                path.append(state)
                state = parent[state]
            return path[::-1]
        for child, _, _ in problem.successors(state):
            if child not in parent:
                parent[child] = state
                queue_{number}.append(child)
"""
WITH_NUMPY = """
from collections import deque
import numpy as np

STUDENT = {number}

def solve(grid, start, goal):
    walls = np.array([list(row) for row in grid]) == "#"
    {queue}, parent = deque([start]), {{start: None}}
    while {queue} and goal not in parent:
        row, col = {queue}.popleft()
        for dr, dc in {moves}:
            cell = row + dr, col + dc
            if cell not in parent and not walls[cell]:
                parent[cell] = row, col
                {queue}.append(cell)
    path = [goal]
    while parent[path[-1]]:
        path.append(parent[path[-1]])
    return path[::-1]
"""
HABITS = [
    "import csv",
    "from pathlib import Path",
    "print('Maze solver')",
    "import argparse",
    "import os, time",
]
BUGS = [
    (".popleft()", ".pop()"),
    ("path[::-1]", "path"),
    ("r < rows", "r < rows - 2"),
    ("0 <= c < cols", "c < cols - 2"),
]
LOOPER = "def solve(grid, start, goal):\n    while True:\n        pass\n"
GLUTTON = (
    "def solve(grid, start, goal):\n    paths = []\n    while True:\n        paths.append([start] * 10000)\n"
)
TO_THE_LIMIT = "import time; p = [[0] * 10000 for _ in range(2**29 // 80000)]; print(time.process_time())"


def solver(number, template=None):
    orders = list(itertools.permutations(MOVES))
    template = template or (PARENTS, LAYERS)[number // len(orders) % 2]
    return template.format(number=number, moves=list(orders[number % len(orders)]), queue=f"queue_{number}")


def solver_with_habits(number):
    """Return a right solver. A third of them begin with an ordinary import, or a line of output."""
    return solver(number) if number % 3 else f"{HABITS[number // 3 % len(HABITS)]}\n{solver(number)}"


def numpy_solver(number):
    return solver(number, WITH_NUMPY)


def realistic_solver(number):
    """Return a solver. A third of them have bugs, one in twenty loops, and one in fifty eats memory."""
    if number % 20 == 19:
        return f"STUDENT = {number}\n{LOOPER}"
    if number % 50 == 25:
        return f"STUDENT = {number}\n{GLUTTON}"
    return buggy_solver(number)


def buggy_solver(number, prints=False):
    """Return a solver. A third of them have bugs, and those may print a line."""
    if number % 3:
        return solver(number)
    source = solver(number, PARENTS).replace(*BUGS[number // 3 % 4])
    return (
        source.replace("    rows, cols =", "    print('solving', start)\n    rows, cols =")
        if prints
        else source
    )


def problem_solver(number):
    return (
        ON_A_PROBLEM
        if number % 2
        else ON_A_PROBLEM.replace("in problem.successors(state)", "in problem.successors(state)[::-1]")
    ).format(number=number)


def maze(rows, cols, rng):
    """Return a depth-first maze with a tenth of its inner walls knocked through."""
    grid = [["#"] * cols for _ in range(rows)]
    grid[1][1], trail = ".", [(1, 1)]
    while trail:
        row, col = trail[-1]
        ways = [(row + 2 * dr, col + 2 * dc) for dr, dc in MOVES]
        ways = [(r, c) for r, c in ways if 0 < r < rows and 0 < c < cols and grid[r][c] == "#"]
        if not ways:
            trail.pop()
            continue
        r, c = rng.choice(ways)
        grid[r][c] = grid[(r + row) // 2][(c + col) // 2] = "."
        trail.append((r, c))
    for r, c in itertools.product(range(1, rows - 1), range(1, cols - 1)):
        if (r + c) % 2 and rng.random() < 0.1:
            grid[r][c] = "."
    grid[1][1], grid[-2][-2] = "S", "G"
    return ["".join(row) for row in grid]


def graph_of(grid):
    graph = networkx.grid_2d_graph(len(grid), len(grid[0]))
    graph.remove_nodes_from([(r, c) for r, c in graph if grid[r][c] == "#"])
    return graph


def mazes(seed):
    """Return mazes from 5×9 to 41×45, each with its answer, which the peers are handed for nothing."""
    rng, cases = random.Random(seed), []
    for index in range(30):
        rows = 5 + 2 * round(18 * index / 29)
        grid, goal = maze(rows, rows + 4, rng), (rows - 2, rows + 2)
        cost = networkx.shortest_path_length(graph_of(grid), (1, 1), goal)
        cases.append({"name": f"maze{index}", "grid": grid, "start": (1, 1), "goal": goal, "cost": cost})
    return cases


def large_maze(seed):
    grid, goal = maze(401, 405, random.Random(seed)), (399, 403)
    cost = networkx.shortest_path_length(graph_of(grid), (1, 1), goal)
    return {"name": "large", "grid": grid, "start": (1, 1), "goal": goal, "cost": cost}


def write_spec(path, cases, *keys):
    lines = ["kind: maze", *keys, "cases:"]
    for case in cases:
        lines += [f"  - name: {case['name']}", "    grid: |", *(f"      {row}" for row in case["grid"])]
    path.write_text("\n".join(lines) + "\n")
    path.with_name("mazes.json").write_text(json.dumps(cases))


def write_class(folder, size, source=solver):
    for number in range(size):
        home = folder / f"student{number:04}"
        home.mkdir(parents=True)
        (home / "solver.py").write_text(source(number))
    return sorted(folder.iterdir())


def write_copies(folder, sample, size):
    folder.mkdir()
    for number in range(size):
        comment = "#" if sample.suffix == ".py" else "//"
        (folder / f"student{number:04}{sample.suffix}").write_text(
            f"{sample.read_text()}{comment} {number}\n"
        )
    return folder


def own_seconds(source, cases):
    """Return the CPU time of a solver on each case, once, under the default limits: 1 s and 512 MB."""
    if LOOPER in source:
        return len(cases)
    if GLUTTON in source:
        command = [sys.executable, "-c", TO_THE_LIMIT]
        return len(cases) * min(1, float(subprocess.check_output(command)))
    start = time.process_time()
    for case in cases:
        exec(source, module := {})
        module["solve"](case["grid"], case["start"], case["goal"])
    return time.process_time() - start
