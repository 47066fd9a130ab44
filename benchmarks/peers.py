"""The same exercise, written for each peer as its own docs suggest. None of them isolates the solver."""

import json
import subprocess
import sys
from pathlib import Path

import networkx

BIN = Path(sys.executable).parent

CHECKER = """
import json
CASES = json.load(open({mazes!r}))

class Problem:
    def __init__(self, grid, start, goal):
        self.grid, self.initial, self.goal, self.log = grid, start, goal, []
    def is_goal(self, state):
        return state == self.goal
    def successors(self, state):
        self.log.append(state)
        r, c = state
        steps = ((r - 1, c), "N", 1), ((r, c - 1), "W", 1), ((r, c + 1), "E", 1), ((r + 1, c), "S", 1)
        return [step for step in steps if self.grid[step[0][0]][step[0][1]] != "#"]

def check(solve, case):
    grid, start, goal = case["grid"], tuple(case["start"]), tuple(case["goal"])
    path = [tuple(cell) for cell in (solve(Problem(grid, start, goal)) if solve.__code__.co_argcount == 1 else solve(list(grid), start, goal))]
    assert path[0] == start and path[-1] == goal and len(path) - 1 == case["cost"]
    for (a, b), (r, c) in zip(path, path[1:]):
        assert abs(a - r) + abs(b - c) == 1 and r >= 0 and c >= 0 and grid[r][c] != "#"
"""
GRADESCOPE = """
import sys, unittest
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, ".")
results, sys.stdout = sys.stdout, sys.stderr
import solver

class Mazes(unittest.TestCase):
    pass

for case in CASES:
    setattr(Mazes, "test_" + case["name"], weight(1)(lambda self, case=case: check(solver.solve, case)))
JSONTestRunner(stream=results).run(unittest.defaultTestLoader.loadTestsFromTestCase(Mazes))
"""
PYTEST = """
import pytest, solver

@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_maze(case):
    check(solver.solve, case)
"""
CHECK50 = '''
@check50.check()
def {name}():
    """{name}"""
    check(check50.py.import_("solver.py").solve, CASES[{index}])
'''


class Peers:
    """Each method grades one student's folder, and returns how many cases passed."""

    def __init__(self, folder, cases):
        self.folder = folder
        checker = CHECKER.format(mazes=str(folder / "mazes.json"))
        (folder / "run_tests.py").write_text(checker + GRADESCOPE)
        (folder / "test_mazes.py").write_text(checker + PYTEST)
        (folder / "checks").mkdir()
        (folder / "checks/.cs50.yml").write_text("check50: true\n")
        checks = "".join(CHECK50.format(name=case["name"], index=i) for i, case in enumerate(cases))
        (folder / "checks/__init__.py").write_text("import check50, check50.py\n" + checker + checks)
        self.by_name = {"gradescope-utils": self.gradescope, "pytest": self.pytest, "check50": self.check50}

    def gradescope(self, student):
        return json.loads(output([sys.executable, self.folder / "run_tests.py"], student))["score"]

    def pytest(self, student):
        # Without the plugins that happen to be installed here, which would only slow it down.
        options = ["-q", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
        printed = output([sys.executable, "-m", "pytest", *options, self.folder / "test_mazes.py"], student)
        return int(printed.splitlines()[-1].split(" passed")[0])

    def check50(self, student):
        printed = output([BIN / "check50", "--dev", self.folder / "checks", "-o", "json"], student)
        return sum(result["passed"] is True for result in json.loads(printed)["results"])


def output(command, folder=None):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def networkx_cost(grid, start, goal, moves, costs):
    """Note the least cost by networkx. Each edge is added once, and the search is the quickest that networkx has for the job."""
    floor = {(r, c) for r, row in enumerate(grid) for c, mark in enumerate(row) if mark != "#"}
    graph = networkx.Graph()
    graph.add_edges_from(
        ((r, c), cell) for r, c in floor for cell in ((r + 1, c), (r, c + 1)) if cell in floor
    )
    if moves == "orthogonal":
        return costs.append(networkx.shortest_path_length(graph, start, goal))
    diagonals = [
        ((r, c), (r + 1, c + d))
        for r, c in floor
        for d in (-1, 1)
        if {(r + 1, c), (r, c + d), (r + 1, c + d)} <= floor
    ]
    graph.add_edges_from(diagonals, weight=2**0.5)
    costs.append(networkx.bidirectional_dijkstra(graph, start, goal)[0])
