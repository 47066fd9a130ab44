"""Which bugs can occur in which puzzle."""

from grader.diagnosis import maze_bugs, river_bugs, search_bugs
from grader.diagnosis.bugs import Bug
from grader.puzzles.base import Puzzle
from grader.puzzles.maze import Maze, Tour
from grader.puzzles.river import River

BY_KIND: dict[type[Puzzle], list[Bug]] = {
    Maze: [*maze_bugs.IN_ANY_MAZE, *maze_bugs.IN_PLAIN_MAZES, *search_bugs.IN_LARGE_PUZZLES],
    Tour: maze_bugs.IN_ANY_MAZE,
    River: river_bugs.IN_RIVERS,
}


def bugs_in(puzzle: Puzzle, task: str) -> list[Bug]:
    return [bug for bug in (*search_bugs.IN_ANY_PUZZLE, *BY_KIND.get(type(puzzle), [])) if task in bug.tasks]
