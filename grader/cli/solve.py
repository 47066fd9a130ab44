"""`grader solve`: the canonical answers to a spec, or to one maze."""

import sys
from argparse import Namespace
from typing import NamedTuple

from grader import canonical
from grader.errors import GraderError
from grader.exercise import Solution
from grader.puzzles.base import FlawedPuzzle, Keys, Puzzle, Setting
from grader.puzzles.maze import Maze
from grader.puzzles.maze_files import is_numbered
from grader.reports.solutions import Solved, formatted, written
from grader.spec.files import read_text

CS50_LEGEND = {"start": "A", "goal": "B"}


class Item(NamedTuple):
    exercise: str
    name: str
    puzzle: Puzzle
    solution: Solution
    form: str


def run(arguments: Namespace) -> int:
    is_spec = arguments.spec.is_dir() or arguments.spec.suffix.lower() in (".yaml", ".yml", ".json")
    try:
        items = _from_spec(arguments) if is_spec else [_from_maze_file(arguments)]
        if not is_spec and items[0].form == "numbers" and arguments.format == "table":
            print(written(_path(items[0])))
        else:
            sys.stdout.write(formatted([_solved(item) for item in items], arguments.format))
    except canonical.OutOfReach as error:
        raise GraderError(f"{arguments.spec}: {error}") from None
    return 0


def _path(item: Item) -> list[object] | None:
    return None if item.solution.path is None else item.puzzle.write(item.solution.path, item.form)


def _solved(item: Item) -> Solved:
    count = canonical.optimal_paths(item.puzzle) if item.solution.optimal else None
    return Solved(item.exercise, item.name, item.solution.cost, count, _path(item))


def _overrides(arguments: Namespace) -> Keys:
    return {key: value for key in ("start", "goal", "moves") if (value := getattr(arguments, key))}


def _from_spec(arguments: Namespace) -> list[Item]:
    from grader.spec.load import load

    if _overrides(arguments):
        raise GraderError("--start, --goal and --moves are for a maze file; a spec sets them for each case")
    exercises = load(arguments.spec, arguments.seed).exercises
    return [
        Item(e.name, case.name, case.puzzle, case.solution, e.answer) for e in exercises for case in e.cases
    ]


def _from_maze_file(arguments: Namespace) -> Item:
    path = arguments.spec
    try:
        text = read_text(sys.stdin.buffer if str(path) == "-" else path)
        legend = CS50_LEGEND if set(text) <= set("#. AB\n") and "A" in text else {}
        keys = {"file": path.name, "legend": legend} | _overrides(arguments)
        maze = Maze.from_spec(keys, Setting(lambda _: text))
    except OSError as error:
        raise GraderError(f"cannot read {path}: {error.strerror}") from None
    except FlawedPuzzle as error:
        lines = [f"{path}:{(flaw.row or 0) + 1}: {flaw.message}" for flaw in error.flaws]
        advice = (
            "A bare maze file uses # . S G, or takes --start and --goal. For another legend, write a spec."
        )
        raise GraderError("\n".join([*lines, advice])) from None
    return Item(
        path.stem, path.stem, maze, canonical.solve(maze), "numbers" if is_numbered(text) else "cells"
    )
