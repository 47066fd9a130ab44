"""Draws a puzzle with a path in it, as lines of styled text."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Literal, NamedTuple

from grader.judge.answers import legal_part
from grader.puzzles.base import Place, Puzzle
from grader.puzzles.maze import Maze
from grader.puzzles.river import River
from grader.reports.text import one_line
from grader.results import CaseResult
from grader.words import clipped, figure

Style = Literal["", "wall", "path", "end", "bad"]
Line = list[tuple[str, Style]]

ARROWS = {(-1, 0): "^", (1, 0): "v", (0, -1): "<", (0, 1): ">"}
COLOURS = {"wall": "2", "path": "36", "end": "1;32", "bad": "1;31"}


class Room(NamedTuple):
    lines: int
    width: int


def picture(result: CaseResult, room: Room) -> list[Line]:
    """The failure: the student's path up to its first bad step, and a right one beside it if there is room."""
    if result.case is None:
        return []
    puzzle, best = result.case.puzzle, result.case.solution.path
    legal, bad = legal_part(result.exercise, result.case, result.judgement)
    stops_short = legal and result.judgement.verdict == "illegal"
    focus = bad or (legal[-1] if stops_short else _parting(legal, best or []))
    theirs = draw(puzzle, legal, bad, focus, room)
    if (
        best
        and isinstance(puzzle, Maze)
        and 4 * puzzle.cols + 8 <= room.width
        and result.judgement.verdict != "crash"
    ):
        left: Line = [("Your path" if result.judgement.answer and (legal or bad) else "The puzzle", "")]
        right: Line = [("A best path" if result.case.solution.optimal else "A path", "")]
        return beside([left, *theirs], [right, *draw(puzzle, best, None, focus, room)])
    return theirs


def _parting(places: Sequence[Place], best: Sequence[Place]) -> Place | None:
    return next((ours for ours, theirs in zip(places, best, strict=False) if ours != theirs), None)


def draw(
    puzzle: Puzzle, legal: Sequence[Place], bad: Place | None, focus: Place | None, room: Room
) -> list[Line]:
    if isinstance(puzzle, Maze):
        return _maze(puzzle, legal, bad, focus, room)
    return _river(puzzle, legal, bad, room) if isinstance(puzzle, River) else []


def _maze(
    maze: Maze, legal: Sequence[Place], bad: Place | None, focus: Place | None, room: Room
) -> list[Line]:
    marks: dict[Place, tuple[str, Style]] = dict.fromkeys(legal, ("*", "path"))
    marks |= {a: (ARROWS.get((b[0] - a[0], b[1] - a[1]), "*"), "path") for a, b in pairwise(legal)}
    marks |= dict.fromkeys(maze.goals, ("G", "end"))
    marks[maze.start] = ("S", "end")
    if bad:  # a step far outside is shown just past the edge
        bad = focus = max(-1, min(maze.rows, bad[0])), max(-1, min(maze.cols, bad[1]))
        marks[bad] = ("X", "bad")
    centre = focus or maze.start
    rows = _window(maze.rows, centre[0], room.lines)
    cols = _window(maze.cols, centre[1], room.width // 2)

    def cell(row: int, col: int) -> tuple[str, Style]:
        if not maze.inside((row, col)):
            return " ", ""
        cost = maze.entry_cost((row, col))
        return (
            ("#", "wall")
            if not cost
            else (".", "")
            if cost == 1
            else (one_line(maze.layout.grid[row][col])[0], "")
        )

    lines = [
        [(f"{text} ", style) for text, style in (marks.get((r, c)) or cell(r, c) for c in cols)] for r in rows
    ]
    if len(rows) < maze.rows or len(cols) < maze.cols:
        lines.append([(f"(rows {max(0, rows[0])}-{rows[-1]}, cols {max(0, cols[0])}-{cols[-1]})", "wall")])
    return lines


def _window(size: int, centre: int, most: int) -> range:
    low, high = min(0, centre), max(size, centre + 1)
    first = max(low, min(centre - most // 2, high - most))
    return range(first, min(high, first + most))


def _river(river: River, legal: Sequence[Place], bad: Place | None, room: Room) -> list[Line]:
    def who(group: Sequence[int]) -> str:
        pairs = zip(river.kinds, group, strict=True)
        return one_line(" ".join(kind if n == 1 else f"{n}×{kind}" for kind, n in pairs if n)) or "-"

    states = [*(legal or [river.initial]), *([bad] if bad and legal else [])]
    rows = [("", "Near bank", "Boat", "Far bank"), ("", who(river.everyone), "", "-")]
    for number, (before, after) in enumerate(pairwise(states), 1):
        near, far = river.banks(after)
        load = river.load(before, after)
        time = (
            f" ({figure(river.duration(load))})"
            if not river.unit_costs and min(load) >= 0 < sum(load) <= river.seats
            else ""
        )
        boat = f"<- {who(load)}{time}" if before[-1] else f"{who(load)}{time} ->"
        rows.append((str(number), who(near), boat, who(far)))
    if len(rows) > room.lines:
        rows[1 : len(rows) - room.lines + 2] = [("", "...", "", "")]
    widths = [max(len(row[i]) for row in rows) for i in range(4)]
    while sum(widths) + 8 > room.width:
        widths[widths.index(max(widths))] -= 1
    lines: list[Line] = []
    for row in rows:
        is_bad = row is rows[-1] and len(states) > max(1, len(legal))
        cells = [clipped(text, max(4, width)).ljust(width) for text, width in zip(row, widths, strict=True)]
        lines.append([(f"{'X' if is_bad else ' '} {'  '.join(cells)}", "bad" if is_bad else "")])
    return lines


def beside(left: list[Line], right: list[Line]) -> list[Line]:
    def width(line: Line) -> int:
        return sum(len(text) for text, _ in line)

    column = max(map(width, left)) + 4
    blank: Line = []
    return [[*a, (" " * (column - width(a)), ""), *b] for a, b in zip_longest(left, right, fillvalue=blank)]


def as_text(lines: list[Line], colour: bool = False) -> list[str]:
    def span(text: str, style: Style) -> str:
        return f"\x1b[{COLOURS[style]}m{text}\x1b[0m" if colour and style else text

    return ["".join(span(*each) for each in line).rstrip() for line in lines]
