"""The rules of mazes."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

from grader.kinds.maze import answers, picture
from grader.kinds.maze.files import needs_a_format
from grader.kinds.maze.layout import DEFAULT_LEGEND, Layout
from grader.puzzle.base import Keys, Objection, Place, Puzzle, Route
from grader.puzzle.pictures import Drawing, Line, Room, Scene
from grader.words import clipped, listed
from reference.problem import State, Step

# Canonical answers try moves in these orders: up, left, right, down, as one reads a page.
ORTHOGONAL = [(-1, 0), (0, -1), (0, 1), (1, 0)]
DIAGONAL = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
KNIGHT = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
MOVES: dict[str, dict[tuple[int, int], float]] = {
    "orthogonal": dict.fromkeys(ORTHOGONAL, 1),
    "octile": dict.fromkeys(ORTHOGONAL, 1) | dict.fromkeys(DIAGONAL, math.sqrt(2)),
    "king": dict.fromkeys(ORTHOGONAL + DIAGONAL, 1),
    "knight": dict.fromkeys(KNIGHT, 1),
}
# A lower bound on the length of a path, from the longer and the shorter side of the box it spans.
DISTANCES: dict[str, Callable[[int, int], float]] = {
    "orthogonal": lambda long, short: long + short,
    "octile": lambda long, short: long + (math.sqrt(2) - 1) * short,
    "king": lambda long, short: long,
    "knight": lambda long, short: max((long + 1) // 2, (long + short + 2) // 3),
}
MOVE_RULES = {
    "orthogonal": "a move is one cell up, down, left or right",
    "octile": "a move is to one of the eight cells around",
    "king": "a move is to one of the eight cells around",
    "knight": "a knight goes two cells one way and one the other",
}


class Maze(Puzzle):
    """Reach any one goal. A state is a cell."""

    has_map = True

    def __init__(self, layout: Layout, moves: str, cut_corners: bool) -> None:
        self.layout, self.moves, self.cut_corners = layout, moves, cut_corners
        self.rows, self.cols = len(layout.grid), len(layout.grid[0])
        self.start, self.goals = layout.start, layout.goals
        self.keys = layout.as_keys() | {"moves": moves, "cut_corners": cut_corners}

        prices = layout.prices()
        # Two cells of wall end each row and the grid. Index -1 lands on them too, so no move needs bounds.
        self._entry = [[*map(prices.__getitem__, row), 0, 0] for row in layout.grid]
        self._entry += [[0] * (self.cols + 2)] * 2
        self._steps = [
            (*move, answers.COMPASS.get(move, move), length, move in DIAGONAL and not cut_corners)
            for move, length in MOVES[moves].items()
        ]
        self.open_goals = frozenset(filter(self.entry_cost, self.goals))
        used = {prices[mark] for mark in set().union(*layout.grid)} - {0}
        self._cheapest = min(used, default=1)
        self.initial = self.start
        self.size = sum(len(row) - row.count(0) for row in self._entry)
        self.branching = len(self._steps)
        self.unit_costs = len(used) <= 1 and moves != "octile"

    def inside(self, cell: Place) -> bool:
        return bool(0 <= cell[0] < self.rows and 0 <= cell[1] < self.cols)

    def entry_cost(self, cell: Place) -> float:
        """Return the cost of entering a cell: 0 for a wall, or outside."""
        return self._entry[cell[0]][cell[1]] if self.inside(cell) else 0

    def is_goal(self, state: State) -> bool:
        return state in self.open_goals

    def successors(self, state: State) -> Sequence[Step]:
        row, col = state
        entry = self._entry
        if not entry[row][col]:
            return []
        return [
            ((row + down, col + right), action, length * cost)
            for down, right, action, length, needs_corners in self._steps
            if (cost := entry[row + down][col + right])
            and (not needs_corners or (entry[row + down][col] and entry[row][col + right]))
        ]

    def h(self, state: State) -> float:
        return min(map(self.distance, repeat(state), self.goals))

    def distance(self, cell: Place, goal: Place) -> float:
        down, across = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
        sides = (down, across) if down > across else (across, down)
        return self._cheapest * DISTANCES[self.moves](*sides)

    def arguments(self) -> dict[str, Callable[[], object]]:
        def each_cell(value: Callable[[float], object]) -> Callable[[], object]:
            return lambda: [[value(cost) for cost in row[:-2]] for row in self._entry[:-2]]

        return {
            "grid": lambda: self.layout.grid,
            "cells": lambda: [list(row) for row in self.layout.grid],
            "walls": each_cell(lambda cost: int(not cost)),
            "passable": each_cell(lambda cost: int(bool(cost))),
            "costs": each_cell(lambda cost: cost or None),
            "start": lambda: self.start,
            "goal": lambda: self.goals[0],
            "goals": lambda: self.goals,
        }

    def named_states(self) -> list[State]:
        return list(self.goals) if self.initial == self.start else []

    def as_case(self, defaults: Keys) -> Keys:
        usual = {"legend": DEFAULT_LEGEND, "moves": "orthogonal", "cut_corners": self.moves == "king"}
        keys = {key: value for key, value in self.keys.items() if key in defaults or usual.get(key) != value}
        implied = {"start": list(self.start), "goal": [list(goal) for goal in self.goals], "visit": "any"}
        if "format" in defaults or needs_a_format(self.keys["grid"], self.layout.legend):
            keys["format"] = "plain"
        return keys | {key: keys.get(key, value) for key, value in implied.items() if key in defaults}

    def identity(self) -> str:
        return repr((self._entry, self.start, sorted(self.goals)))

    def unfit(self, argument_or_form: str) -> str | None:
        if argument_or_form == "goal" and len(self.goals) > 1:
            return f"the maze has {len(self.goals)} goals; write `goals` in `call`, in place of `goal`"
        if argument_or_form == "stdin" and self.keys.keys() & {"start", "goal"}:
            return "a program reads only the grid; mark the start and goal in it"
        if argument_or_form == "moves" and self.moves == "knight":
            return "a knight's moves have no letters; write `answer: cells`"
        return None

    def meaning(self, action: Any) -> Any:
        step = answers.direction(action) or action
        return answers.COMPASS.get(step, step)

    def aim(self, state: State, action: Any) -> tuple[Place, ...]:
        (row, col), step = self.place(state), answers.direction(action) or action
        is_step = isinstance(step, tuple) and len(step) == 2 and all(isinstance(n, int) for n in step)
        return ((row + step[0], col + step[1]),) if is_step else ()

    def read(self, answer: object, form: str) -> Route:
        return Route(answers.read(self._whole_move(answer, form), form, self.start, self.cols))

    def _whole_move(self, answer: Any, form: str) -> Any:
        """Return "NE" as one move where that is legal from the start. Otherwise it is two, which end in the same cell."""
        aimed = (
            self.aim(self.initial, answer)
            if form == "moves" and isinstance(answer, str) and len(answer) == 2
            else ()
        )
        return [answer] if aimed and self.steps_to(self.initial, aimed[0]) else answer

    def write(self, places: Sequence[Place], form: str) -> list[Any]:
        return answers.write(places, form, self.cols)

    def as_input(self) -> str:
        return f"{self.rows} {self.cols}\n{self.keys['grid']}"

    def read_line(self, line: str, form: str) -> list[Any] | None:
        whole = self._whole_move(line, form)
        return answers.read_line(line, form) if whole is line else whole

    def name(self, place: Place, form: str) -> str:
        return f"cell {self.write([place], form)[0]}" if form == "numbers" else str(place)

    def why_not(self, state: State, target: Place, form: str) -> Objection:
        place = self.place(state)
        here, there = self.name(place, form), self.name(target, form)
        if not self.entry_cost(place):
            return Objection("from a wall", f"leaves {here}, which is a wall")
        if not self.inside(target):
            return Objection(
                "outside", f"goes from {here} to {there}, outside the {self.rows}×{self.cols} maze"
            )
        if target == place:
            return Objection("stays", f"stays on {here}")
        if (target[0] - place[0], target[1] - place[1]) not in MOVES[self.moves]:
            return Objection("jump", f"jumps from {here} to {there}, but {MOVE_RULES[self.moves]}")
        if not self.entry_cost(target):
            return Objection("wall", f"goes from {here} into the wall at {there}")
        return Objection("corner", f"goes from {here} to {there}, cutting the corner of a wall")

    def shortfall(self, state: State, form: str) -> str:
        goals = clipped(listed((self.name(goal, form) for goal in self.goals), "or"))
        return f"ends at {self.name(self.place(state), form)}, not at the goal, {goals}"

    def draw(self, drawing: Drawing, room: Room) -> list[Line]:
        return picture.draw(self.layout, drawing, room)

    def scene(self, places: Iterable[Place]) -> Scene:
        return picture.scene(self.layout)
