"""The three ways to write a path through a maze."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from grader.puzzle.base import Place
from grader.puzzle.kind import Form
from grader.puzzle.values import Malformed, is_whole, sequence, shown, tuples_on, whole_numbers

FORMS = {
    "cells": Form(
        "a list of (row, col) cells from the start to the goal, such as [(0, 0), (0, 1)]", "(0,0) (0,1) (1,1)"
    ),
    "moves": Form('moves such as "UDLR", or ["N", "E", "SW"]', "RRDL", lists_moves=True),
    "numbers": Form("a list of cell numbers, counted from 1 row by row, such as [1, 2, 7]", "1-6-11"),
}

_VERTICAL = {"": 0, "u": -1, "up": -1, "n": -1, "north": -1, "d": 1, "down": 1, "s": 1, "south": 1}
_SIDEWAYS = {"": 0, "l": -1, "left": -1, "w": -1, "west": -1, "r": 1, "right": 1, "e": 1, "east": 1}
DIRECTIONS = {
    first + second: (down, right)
    for first, down in _VERTICAL.items()
    for second, right in _SIDEWAYS.items()
    if first or second
}
COMPASS = {DIRECTIONS[name.lower()]: name for name in ("N", "S", "E", "W", "NE", "NW", "SE", "SW")}


def read(answer: object, form: str, start: Place, cols: int) -> list[Place]:
    if form == "moves":
        return _read_moves(answer, start)
    if form == "numbers":
        return _read_numbers(answer, cols)
    items = enumerate(sequence(answer, "the path"), 1)
    return [whole_numbers(_cell_of(item), (2,), f"item {position} of the path") for position, item in items]


def write(cells: Sequence[Place], form: str, cols: int) -> list[Any]:
    if form == "moves":
        return [COMPASS.get((b[0] - a[0], b[1] - a[1]), "?") for a, b in pairwise(cells)]
    if form == "numbers":
        return [row * cols + col + 1 for row, col in cells]
    return list(cells)


def read_line(line: str, form: str) -> list[Any] | None:
    if form == "cells":
        return tuples_on(line, (2,))
    if form == "numbers":
        return (
            [int(n) for n in line.split("-")] if re.fullmatch(r"[0-9]{1,9}( ?- ?[0-9]{1,9})*", line) else None
        )
    if re.fullmatch("[UDLR]+|[NSEW]+", line):
        return list(line)
    words = line.replace(",", " ").split()
    return words if all(word.lower() in DIRECTIONS for word in words) else None


def direction(move: object) -> tuple[int, int] | None:
    return DIRECTIONS.get(re.sub(r"[-_ ]", "", move.lower())) if isinstance(move, str) else None


def _cell_of(item: Any) -> Any:
    """Return the cell of a state, which also lists the goals where all must be visited."""
    match item:
        case [[_, _] as cell, list(reached)] if all(isinstance(goal, list) for goal in reached):
            return cell
    return item


def _read_numbers(answer: object, cols: int) -> list[Place]:
    if isinstance(answer, str) and re.fullmatch(r"\d{1,9}(-\d{1,9})*", answer.strip()):
        answer = [int(number) for number in answer.split("-")]
    cells: list[Place] = []
    for position, number in enumerate(sequence(answer, "the path"), 1):
        if isinstance(number, bool) or not is_whole(number):
            raise Malformed(f"item {position} of the path is {shown(number)}")
        cells.append(divmod(int(number) - 1, cols))
    return cells


def _read_moves(answer: object, start: Place) -> list[Place]:
    if isinstance(answer, str):
        words = answer.replace(",", " ").split()
        letters = len(words) == 1 and set(words[0].lower()) <= DIRECTIONS.keys()
        answer = list(words[0]) if letters else words
    cells = [start]
    for position, move in enumerate(sequence(answer, "the path"), 1):
        if (step := direction(move)) is None:
            raise Malformed(f"move {position} is {shown(move)}")
        cells.append((cells[-1][0] + step[0], cells[-1][1] + step[1]))
    return cells
