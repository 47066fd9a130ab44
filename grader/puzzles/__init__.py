"""The rules of each kind of puzzle. A kind is a Puzzle subclass and a schema of the same name."""

from grader.puzzles.base import Keys, Puzzle, Setting
from grader.puzzles.maze import Maze
from grader.puzzles.river import River

KINDS: dict[str, type[Puzzle]] = {"maze": Maze, "river": River}


def puzzle(kind: str, keys: Keys) -> Puzzle:
    """Build a puzzle from a case's keys. It is a `problem`, for trying a solver in a debugger."""
    return KINDS[kind].from_spec(keys, Setting(expect_unsolvable=True))
