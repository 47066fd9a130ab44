"""Draws a search, for `grader solve --svg`."""

from collections.abc import Iterable
from itertools import islice, pairwise, product
from typing import Any
from xml.sax.saxutils import escape

from grader.lessons import Run
from grader.puzzles.base import Puzzle
from grader.puzzles.maze import Maze

MOST_DRAWN = 2000  # states, where they are not cells


def svg(puzzle: Puzzle, search: Run) -> str:
    """Expanded states shade from yellow, the first, to blue, the last. The path is a red line."""
    order = list(dict.fromkeys(map(puzzle.place, search.order)))
    fills = {
        place: f"hsl({round(55 + 160 * index / len(order))},75%,70%)" for index, place in enumerate(order)
    }
    path = [puzzle.place(state) for state in search.path.states] if search.path else []
    (width, height), shapes = (
        _maze(puzzle, fills, path) if isinstance(puzzle, Maze) else _graph(puzzle, fills, path)
    )
    title = escape(f"{search.algorithm}: {len(search.order)} expansions")
    size = f'viewBox="0 0 {width} {height}" width="{min(1000, 28 * width)}"'
    text = 'font-family="sans-serif" text-anchor="middle" dominant-baseline="central"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {text}><title>{title}</title>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _line(points: Iterable[tuple[float, float]], colour: str, width: float) -> str:
    listed = " ".join(f"{x:g},{y:g}" for x, y in points)
    return f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>'


def _maze(maze: Maze, fills: dict[Any, str], path: list[Any]) -> tuple[tuple[int, int], list[str]]:
    shapes = [f'<rect width="{maze.cols}" height="{maze.rows}" fill="white"/>']
    for cell in product(range(maze.rows), range(maze.cols)):
        if fill := fills.get(cell, None if maze.entry_cost(cell) else "#39434f"):
            shapes.append(
                f'<rect x="{cell[1]}" y="{cell[0]}" width="1" height="1" fill="{fill}" shape-rendering="crispEdges"/>'
            )
    shapes.append(_line(((col + 0.5, row + 0.5) for row, col in path), "#c62828", 0.18))
    for (row, col), letter in [(maze.start, "S"), *((goal, "G") for goal in maze.goals)]:
        shapes.append(
            f'<text x="{col + 0.5}" y="{row + 0.5}" font-size="0.8" font-weight="bold">{letter}</text>'
        )
    return (maze.cols, maze.rows), shapes


def _graph(puzzle: Puzzle, fills: dict[Any, str], path: list[Any]) -> tuple[tuple[int, int], list[str]]:
    """The states that the search touched, in a row for each number of steps from the start."""
    drawn = {*islice(fills, MOST_DRAWN), *path, puzzle.initial}
    rows, seen = [[puzzle.initial]], {puzzle.initial}
    while row := sorted(
        {child for state in rows[-1] for child, _, _ in puzzle.successors(state)} & drawn - seen
    ):
        rows.append(row)
        seen.update(row)
    slot = len(str(puzzle.initial).replace(" ", "")) // 4 + 2
    width = slot * max(map(len, rows))
    at = {
        state: ((i + 0.5) * width / len(row), 2 * depth + 1)
        for depth, row in enumerate(rows)
        for i, state in enumerate(row)
    }
    shapes = [f'<rect width="{width}" height="{2 * len(rows)}" fill="white"/>']
    shapes += [
        _line([at[state], at[child]], "#bbb", 0.04)
        for state in at
        for child, _, _ in puzzle.successors(state)
        if child in at
    ]
    shapes += [_line([at[a], at[b]], "#c62828", 0.14) for a, b in pairwise(path)]
    for state, (x, y) in at.items():
        box = f'x="{x - slot / 2 + 0.3:g}" y="{y - 0.4}" width="{slot - 0.6}" height="0.8" rx="0.2"'
        label = escape(str(state).replace(" ", ""))
        shapes.append(
            f'<rect {box} fill="{fills.get(state, "#eee")}"/><text x="{x:g}" y="{y}" font-size="0.45">{label}</text>'
        )
    return (width, 2 * len(rows)), shapes
