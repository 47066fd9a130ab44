"""The rules of each kind of puzzle. A kind is a Puzzle subclass and a schema of the same name."""

from grader.puzzles.base import Puzzle
from grader.puzzles.maze import Maze
from grader.puzzles.river import River

KINDS: dict[str, type[Puzzle]] = {"maze": Maze, "river": River}
