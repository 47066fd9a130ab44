"""Puts the course's own tests in place of this spec's cases.

Usage: python convert.py PATH/TO/test_cases > course.yaml
"""

import re
import sys
from pathlib import Path

import yaml

# The parts that take each question's tests: those on graphs, and those on mazes.
PARTS = {
    "q1": "dfs",
    "q2": "bfs",
    "q3": "ucs",
    "q4": "astar",
    "q5": "corners",
    "q6": "corners-estimate",
    "q7": "food-estimate",
    "q8": "closest-dot",
}
CLASSES = {
    "GraphSearchTest", "PacmanSearchTest", "CornerProblemTest", "CornerHeuristicSanity", "CornerHeuristicPacman",
    "HeuristicTest", "HeuristicGrade", "ClosestDotTest",
}  # fmt: skip
RUNS = {"CornerHeuristicPacman": "corners", "HeuristicGrade": "food"}
MOST_DOTS = 13  # with more, there may be too many states to check them all
STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}


def fields(file):
    pairs = re.findall(r'(?ms)^(\w+):\s*(?:"""\s*\n(.*?)\n\s*"""|"([^"\n]*)")', file.read_text("utf-8"))
    return {key: block or line for key, block, line in pairs}


def graph(test):
    (_, start), (_, *goals), *edges = map(str.split, test["graph"].splitlines())
    estimates = {node: float(h) for node, h in map(str.split, test.get("heuristic", "").splitlines())}
    edges = [[here, there, float(cost[0]) if cost else 1, action] for here, action, there, *cost in edges]
    return {"edges": edges, "start": start, "goal": goals} | ({"h": estimates} if estimates else {})


def priced_maze(rows, price):
    """Write a priced maze as a graph, since a maze's legend would need a mark for each price."""
    cells = {(x, y): mark for y, row in enumerate(rows[::-1]) for x, mark in enumerate(row) if mark != "%"}
    edges = [
        [f"{x},{y}", f"{x + dx},{y + dy}", price((x + dx, y + dy)), way]
        for x, y in cells
        for way, (dx, dy) in STEPS.items()
        if (x + dx, y + dy) in cells
    ]
    start = next(f"{x},{y}" for (x, y), mark in cells.items() if mark == "P")
    return {"edges": edges, "start": start, "goal": "1,1"}


def maze(rows, test):
    case = {"grid": "\n".join(rows) + "\n"}
    if "." not in case["grid"]:
        case["goal"] = next([row, line.index("P")] for row, line in enumerate(rows) if "P" in line)
    return case | ({"visit": "all"} if test.get("searchProblemClass") == "FoodSearchProblem" else {})


def cases(file):
    """Yield each part that a test belongs in, with the case that it becomes."""
    test, part, name = fields(file), PARTS.get(file.parent.name), {"name": file.stem}
    if not part or test.get("class") not in CLASSES:
        sys.exit(f"{file} is a kind of test that cannot be carried over; move it away to convert the rest")
    rows = [row.strip() for row in test.get("layout", "").splitlines()]
    if "graph" in test:
        yield f"{part}-graphs", name | graph(test)
    elif "costFn" in test:
        yield f"{part}-graphs", name | priced_maze(rows, eval(test["costFn"]))
    elif part == "food-estimate" and test["layout"].count(".") > MOST_DOTS:
        yield "food-start", name | maze(rows, test)
    else:
        yield part, name | maze(rows, test)
    if run := RUNS.get(test["class"]):
        yield f"{run}-run", {"name": run} | maze(rows, test)


def main(folder):
    spec = yaml.safe_load(Path(__file__).with_name("exercise.yaml").read_text("utf-8"))
    for part in spec["parts"].values():
        part["cases"] = []
    # One edition asks only that an estimate be admissible. The code of its tests, beside their folder, tells which.
    checks = Path(folder).resolve().with_name("searchTestClasses.py")
    if any(Path(folder).glob("q[67]/*.test")):
        if not checks.is_file():
            sys.exit(f"{checks} is needed, to tell whether the tests of q6 and q7 ask for consistency")
        for part in ("corners-estimate", "food-estimate", "food-start"):
            spec["parts"][part]["with"] = {"consistent": "inconsistent" in checks.read_text("utf-8").lower()}
    for file in sorted(Path(folder).glob("q*/*.test")):
        for part, case in cases(file):
            spec["parts"][part]["cases"].append(case)
    yaml.SafeDumper.add_representer(
        str,
        lambda dumper, text: dumper.represent_scalar(
            "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
        ),
    )
    print(yaml.safe_dump(spec, sort_keys=False, default_flow_style=None))


if __name__ == "__main__":
    main(sys.argv[1])
