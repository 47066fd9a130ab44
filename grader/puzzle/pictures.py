"""What a puzzle draws, as text and as SVG, and how any puzzle can be drawn from its states alone."""

from collections.abc import Callable, Collection, Iterable, Sequence
from html import escape
from itertools import zip_longest
from math import dist
from typing import Any, Literal, NamedTuple

import reference
from grader.words import clipped, figure
from reference.problem import Step

Style = Literal["", "wall", "path", "end", "bad"]
Line = list[tuple[str, Style]]
Point = tuple[float, float]


class Room(NamedTuple):
    lines: int
    width: int


class Drawing(NamedTuple):
    """What to draw in a puzzle. A place may be any value, so the last two hold one place or none."""

    legal: Sequence[Any] = ()
    bad: Sequence[Any] = ()  # the place that is to blame
    focus: Sequence[Any] = ()  # the one to keep in view


class Scene(NamedTuple):
    """A picture in which marks of radius 0.4 can be laid on places, between its two layers of SVG."""

    width: float
    height: float
    under: str
    over: str
    at: Callable[[Any], Point | None]


def beside(left: list[Line], right: list[Line], gap: int = 4) -> list[Line]:
    column = width_of(left) + gap
    blank: Line = []
    return [
        [*a, (" " * (column - width_of([a])), ""), *b] for a, b in zip_longest(left, right, fillvalue=blank)
    ]


def width_of(lines: list[Line]) -> int:
    return max((sum(len(text) for text, _ in line) for line in lines), default=0)


def strip(legal: Sequence[Any], bad: Sequence[Any], show: Callable[[Any], str], room: Room) -> list[Line]:
    """Draw the last states of a path that fit: in a row if they are pictures, and in a column if they are one line each."""
    last = [(str(number), place, False) for number, place in enumerate(legal)][-room.width :]
    last += [("X", place, True) for place in bad]
    shown = [
        (label, show(place).rstrip().split("\n")[: room.lines - 1], is_bad) for label, place, is_bad in last
    ]
    if all(len(rows) == 1 for _, rows, _ in shown):
        column: list[Line] = [
            [(clipped(f"{label:>3}  {rows[0]}", room.width), "bad" if is_bad else "")]
            for label, rows, is_bad in shown
        ]
        return column if len(column) <= room.lines else [[("  ...", "wall")], *column[1 - room.lines :]]
    row: list[Line] = []
    for label, rows, is_bad in reversed(shown):
        frame: list[Line] = [[(label, "bad" if is_bad else "wall")]]
        frame += [[(clipped(text, room.width), "bad" if is_bad else "")] for text in rows]
        if row and width_of(frame) + 3 + width_of(row) > room.width:
            break
        row = beside(frame, row, 3) if row else frame
    return row


def text_at(point: Point, text: str, size: float, more: str = "") -> str:
    return f'<text x="{point[0]:g}" y="{point[1]:g}" font-size="{size:g}"{more}>{escape(text)}</text>'


def network(
    puzzle: Any,
    places: Collection[Any],
    label: Callable[[Any], str],
    apart: Iterable[Any] = (),
    positions: dict[Any, list[float]] | None = None,
) -> Scene:
    """Draw some of a puzzle's states, in a row for each number of steps from the start. `apart` go in a last row.

    A step with no cost is not one of the puzzle's, and is dashed.
    """

    def successors(state: Any) -> list[Step]:
        return [step for step in puzzle.successors(state) if puzzle.place(step[0]) in places]

    rows = list(reference.layers(reference.Variant(puzzle, successors=successors)))
    reached = {state for row in rows for state in row}
    rows += filter(None, [[state for state in apart if state not in reached]])
    labels = {state: clipped(label(puzzle.place(state)), 40) for row in rows for state in row}
    width = (max(map(len, labels.values())) / 4 + 2.5) * max(2, *map(len, rows))
    at = {
        # Every other row is shifted, so that an edge that skips a row does not run through it.
        state: (
            round((index + 0.5) * width / len(row) + 0.6 * (-1) ** depth, 2),
            2.5 * depth + 1 + index % 2 * 0.5,
        )
        for depth, row in enumerate(rows)
        for index, state in enumerate(row)
    }
    height = 2.5 * len(rows)
    if positions:
        at, width, height = _to_scale({state: positions[state] for state in at})
    costs: dict[tuple[Any, Any], float | None] = {}
    for state in at:
        for child, _, cost in sorted(successors(state), key=lambda step: step[2] or 0):
            costs.setdefault((state, child), cost)
    is_weighted = len({*costs.values()} - {None}) > 1
    under = [
        _edge(
            at[a],
            at[b],
            costs[a, b] if is_weighted else None,
            costs.get((b, a), -1) != costs[a, b],
            is_legal=costs[a, b] is not None,
        )
        for a, b in costs
        if at[a] != at[b] and (costs.get((b, a), -1) != costs[a, b] or at[a] < at[b])
    ]
    for state, (x, y) in at.items():
        ring = "#1b6b3a" if puzzle.is_goal(state) else "#1f5a99" if state == puzzle.initial else "#bbb"
        under.append(
            f'<circle cx="{x:g}" cy="{y:g}" r="0.48" fill="#fff" stroke="{ring}" stroke-width="0.09"/>'
        )
    over = "".join(text_at(at[state], text, 0.45) for state, text in labels.items())
    return Scene(width, height, "".join(under), over, {puzzle.place(s): at[s] for s in at}.get)


def _to_scale(positions: dict[Any, list[float]]) -> tuple[dict[Any, Point], float, float]:
    """Return the points with y upwards and room between them, and the width and height of the whole."""
    xs, ys = zip(*positions.values(), strict=True)
    left, top, wide, high = min(xs), max(ys), max(xs) - min(xs), max(ys) - min(ys)
    scale = 5 * len(xs) ** 0.5 / (max(wide, high) or 1)
    at = {
        state: (round(2 + (x - left) * scale, 2), round(1 + (top - y) * scale, 2))
        for state, (x, y) in positions.items()
    }
    return at, wide * scale + 4, high * scale + 2


def _edge(start: Point, end: Point, cost: float | None, is_one_way: bool, is_legal: bool) -> str:
    length = dist(start, end)
    along, across = ((end[axis] - start[axis]) / length for axis in (0, 1))

    def point(back: float, aside: float = 0) -> Point:
        return round(end[0] - back * along - aside * across, 2), round(
            end[1] - back * across + aside * along, 2
        )

    points = [start, point(0.5), *((point(0.8, 0.13), point(0.5), point(0.8, -0.13)) if is_one_way else ())]
    pen = 'stroke="#999"' if is_legal else 'stroke="#c62828" stroke-dasharray="0.15 0.15"'
    line = f'<polyline points="{" ".join(f"{x:g},{y:g}" for x, y in points)}" fill="none" {pen} stroke-width="0.05"/>'
    return line + (
        ""
        if cost is None
        else text_at(point(0.42 * length, 0.25), figure(round(cost, 2)), 0.38, ' fill="#555"')
    )
