"""Draws a search, for `grader solve --svg`."""

from html import escape
from itertools import islice

from grader.puzzle.base import Puzzle
from grader.solving.recorded import Run

MOST_DRAWN = 2000  # states, where the puzzle has no map of its own
TEXT = 'font-family="sans-serif" text-anchor="middle" dominant-baseline="central"'


def svg(puzzle: Puzzle, search: Run) -> str:
    """Draw the path as a red line, and the expanded states from yellow, the first, to blue, the last."""
    order = list(dict.fromkeys(map(puzzle.place, search.order)))
    path = [puzzle.place(state) for state in search.path.states] if search.path else []
    scene = puzzle.scene([*islice(order, MOST_DRAWN), *path, puzzle.place(puzzle.initial)])
    marks = [
        f'<circle cx="{at[0]:g}" cy="{at[1]:g}" r="0.42" fill="hsl({round(55 + 160 * index / len(order))},75%,70%)"/>'
        for index, place in enumerate(order)
        if (at := scene.at(place))
    ]
    points = " ".join(f"{at[0]:g},{at[1]:g}" for place in path if (at := scene.at(place)))
    size = f'viewBox="0 0 {scene.width:g} {scene.height:g}" width="{min(1000, 36 * scene.width):g}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {TEXT}>',
            f"<title>{escape(search.algorithm)}: {len(search.order)} expansions</title>",
            f'<rect width="100%" height="100%" fill="white"/>{scene.under}',
            *marks,
            f'<polyline points="{points}" fill="none" stroke="#c62828" stroke-width="0.16" stroke-linejoin="round" opacity="0.7"/>',
            f"{scene.over}</svg>\n",
        ]
    )
