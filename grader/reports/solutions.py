"""The canonical answers, as `grader solve` prints them."""

import json
import textwrap
from typing import Any, NamedTuple

from grader.reports.data import FORMAT
from grader.reports.text import as_csv, one_line, table
from grader.words import counted, figure


class Solved(NamedTuple):
    exercise: str
    name: str
    cost: float | None
    optimal_paths: int | None  # None where `task: any` puts the optimum out of reach
    path: list[Any] | None  # in the exercise's answer form


def written(path: list[Any] | None) -> str:
    if path is None:
        return "no solution"
    if all(isinstance(item, int) for item in path):
        return "-".join(map(str, path))
    if all(isinstance(item, list) for item in path):
        return ", ".join("+".join(names) for names in path)
    return " ".join(item if isinstance(item, str) else str(item).replace(" ", "") for item in path)


def formatted(cases: list[Solved], name: str) -> str:
    if name == "json":
        return json.dumps({"format": FORMAT, "cases": [case._asdict() for case in cases]}) + "\n"
    rows = [[*case[:-1], written(case.path)] for case in cases]
    if name == "csv":
        return as_csv([Solved._fields, *rows])
    if name == "markdown":
        cells = [["" if v is None else v if isinstance(v, str) else figure(v) for v in row] for row in rows]
        return table(cells, ["Exercise", "Case", "Cost", "Optimal paths", "Path"], (2, 3), "pipe") + "\n"
    several = len({case.exercise for case in cases}) > 1
    return "".join(_paragraph(case, f"{case.exercise}/" * several) for case in cases)


def _paragraph(case: Solved, prefix: str) -> str:
    if case.cost is None:
        return one_line(f"{prefix}{case.name}: no solution") + "\n"
    ways = "not proved optimal" if case.optimal_paths is None else counted(case.optimal_paths, "optimal path")
    path = textwrap.fill(one_line(written(case.path)), 80, initial_indent="  ", subsequent_indent="  ")
    return one_line(f"{prefix}{case.name}: cost {figure(case.cost)}, {ways}") + f"\n{path}\n"
