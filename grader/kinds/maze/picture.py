"""Draws a maze."""

import re
from itertools import pairwise

from grader.kinds.maze.layout import Layout
from grader.puzzle.base import Place
from grader.puzzle.pictures import Drawing, Line, Room, Scene, Style, text_at
from grader.words import figure

MOST_PRICED_CELLS = 900  # in a larger maze, costs would be too small to read
ARROWS = {(-1, 0): "^", (1, 0): "v", (0, -1): "<", (0, 1): ">"}


def draw(layout: Layout, drawing: Drawing, room: Room) -> list[Line]:
    height, width, prices = len(layout.grid), len(layout.grid[0]), layout.prices()
    marks: dict[Place, tuple[str, Style]] = dict.fromkeys(drawing.legal, ("*", "path"))
    marks |= {a: (ARROWS.get((b[0] - a[0], b[1] - a[1]), "*"), "path") for a, b in pairwise(drawing.legal)}
    marks |= dict.fromkeys(layout.goals, ("G", "end"))
    marks[layout.start] = ("S", "end")
    marks |= {_near(layout, bad): ("X", "bad") for bad in drawing.bad}
    centre = _near(layout, drawing.focus[0]) if drawing.focus else layout.start
    rows, cols = _window(height, centre[0], room.lines), _window(width, centre[1], room.width // 2)

    def cell(row: int, col: int) -> tuple[str, Style]:
        if not (0 <= row < height and 0 <= col < width):
            return " ", ""
        mark = layout.grid[row][col]
        if not prices[mark]:
            return "#", "wall"
        return "." if prices[mark] == 1 else mark, ""

    lines = [
        [(f"{text} ", style) for text, style in (marks.get((r, c)) or cell(r, c) for c in cols)] for r in rows
    ]
    if len(rows) < height or len(cols) < width:
        lines.append([(f"(rows {max(0, rows[0])}-{rows[-1]}, cols {max(0, cols[0])}-{cols[-1]})", "wall")])
    return lines


def scene(layout: Layout) -> Scene:
    """Draw the maze with a margin of one cell, for the coordinates and for a step that leaves the maze."""
    height, width, prices = len(layout.grid), len(layout.grid[0]), layout.prices()
    under = [f'<rect x="1" y="1" width="{width}" height="{height}" fill="#eef1f4"/>']
    for mark, price in prices.items():
        if price != 1:
            runs = (
                (row, run)
                for row, text in enumerate(layout.grid)
                for run in re.finditer(f"{re.escape(mark)}+", text)
            )
            outline = "".join(
                f"M{run.start() + 1} {row + 1}h{len(run[0])}v1h-{len(run[0])}z" for row, run in runs
            )
            fill = f"hsl(205,60%,{90 - 25 * price / max(prices.values()):.0f}%)" if price else "#39434f"
            under += [f'<path d="{outline}" fill="{fill}"/>'] if outline else []

    def at(cell: Place) -> tuple[float, float]:
        row, col = _near(layout, cell)
        return col + 1.5, row + 1.5

    every = 1 if max(height, width) <= 16 else 5 if max(height, width) <= 60 else 50
    size, grey = 0.4 if every == 1 else 0.8, ' fill="#5d6b7b"'
    under += [text_at((0.5, row + 1.5), str(row), size, grey) for row in range(0, height, every)]
    under += [text_at((col + 1.5, 0.5), str(col), size, grey) for col in range(0, width, every)]
    if height * width <= MOST_PRICED_CELLS:
        cells = (
            (row, col, prices[mark]) for row, text in enumerate(layout.grid) for col, mark in enumerate(text)
        )
        under += [
            text_at((col + 1.78, row + 1.24), figure(price), 0.36)
            for row, col, price in cells
            if price not in (0, 1)
        ]
    ends = [(layout.start, "S"), *((goal, "G") for goal in layout.goals)]
    over = "".join(text_at(at(cell), letter, 0.8, ' font-weight="bold"') for cell, letter in ends)
    return Scene(width + 2, height + 2, "".join(under), over, at)


def _near(layout: Layout, cell: Place) -> Place:
    """Move a cell that lies far outside to just past the edge."""
    return max(-1, min(len(layout.grid), cell[0])), max(-1, min(len(layout.grid[0]), cell[1]))


def _window(size: int, centre: int, most: int) -> range:
    low, high = min(0, centre), max(size, centre + 1)
    first = max(low, min(centre - most // 2, high - most))
    return range(first, min(high, first + most))
