"""Mazes: grids of walls and floor, with a start and goals."""

from collections.abc import Sequence
from typing import Any, ClassVar

from grader.kinds.maze import answers
from grader.kinds.maze.files import is_numbered
from grader.kinds.maze.generate import generate
from grader.kinds.maze.layout import lay_out
from grader.kinds.maze.rules import MOVES, Maze
from grader.kinds.maze.tour import Tour
from grader.puzzle.base import Keys, Puzzle
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKey, BadKeys, Kind, Setting, Variations
from grader.words import suggestion

ENDS = (("S", "G"), ("A", "B"), ("S", "E"))  # the marks of a bare file: ours, CS50's and mazelib's


class Mazes(Kind):
    name = "maze"
    forms: ClassVar = answers.FORMS
    state_form = "cells"
    default_call = "solve(grid, start, goal)"
    heuristic_call = "h(state, goal)"
    alternatives = ("grid", "file", "generate")
    merged = ("legend",)
    shared = ("legend", "moves", "cut_corners")

    def build(self, keys: Keys, setting: Setting) -> Maze:
        moves = keys.get("moves", "orthogonal")
        rules = Tour if keys.get("visit") == "all" else Maze
        return rules(lay_out(keys, setting), moves, keys.get("cut_corners", moves == "king"))

    def generate(self, keys: Keys, dice: Dice, typed: Sequence[Maze] = ()) -> Keys:
        """Draw a maze. Mark its ends in the grid, unless the typed mazes promise that they never are."""
        marked = not typed or any(maze.layout.is_marked for maze in typed)
        return generate(keys, dice, lambda drawn: self.build(drawn, Setting()), marked)

    def variations(
        self, puzzles: Sequence[Any], arguments: Sequence[str], recipes: Sequence[Keys]
    ) -> Variations:
        from grader.kinds.maze.variations import MazeVariations

        return MazeVariations(puzzles, arguments, recipes)

    def fitted(self, arguments: tuple[str, ...], puzzles: Sequence[Maze]) -> tuple[str, ...]:
        visits_several = any(isinstance(maze, Tour) and maze.goals[1:] for maze in puzzles)
        return tuple("goals" if name == "goal" and visits_several else name for name in arguments)

    def from_bare_file(self, name: str, text: str, overrides: Keys) -> tuple[Puzzle, str]:
        if (moves := overrides.get("moves", "orthogonal")) not in MOVES:
            raise BadKeys(BadKey((), f"--moves cannot be `{moves}`; {suggestion(moves, MOVES)}"))
        start, goal = next((ends for ends in ENDS if set(text) <= {*"#. \n", *ends}), ENDS[0])
        keys = {"file": name, "legend": {"start": start, "goal": goal}} | overrides
        try:
            return self.build(keys, Setting(lambda _: text, is_typed=True)), "numbers" if is_numbered(
                text
            ) else "cells"
        except BadKeys as error:
            advice = (
                "a bare maze file uses # . S G, or takes --start and --goal. For another legend, write a spec"
            )
            raise BadKeys(*error.mistakes, BadKey((), advice)) from None


KIND = Mazes()
