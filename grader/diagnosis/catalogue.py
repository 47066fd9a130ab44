"""Which bugs can occur in which puzzle."""

from grader.diagnosis import answer_bugs, maze_bugs, river_bugs, search_bugs
from grader.diagnosis.bugs import Bug, Misreading
from grader.exercise import Exercise
from grader.puzzles.base import Puzzle
from grader.puzzles.maze import Maze, Tour
from grader.puzzles.river import River

BY_KIND: dict[type[Puzzle], list[Bug]] = {
    Maze: [*maze_bugs.IN_ANY_MAZE, *maze_bugs.IN_PLAIN_MAZES, *search_bugs.IN_LARGE_PUZZLES],
    Tour: maze_bugs.IN_ANY_MAZE,
    River: river_bugs.IN_RIVERS,
}


def bugs_in(puzzle: Puzzle, exercise: Exercise) -> list[Bug]:
    bugs = [*answer_bugs.IN_ANY_ANSWER, *search_bugs.IN_ANY_PUZZLE, *BY_KIND.get(type(puzzle), [])]
    if (
        exercise.call.has_problem
    ):  # the rules are not the student's to get wrong, and looking up does not work
        bugs = [bug for bug in bugs if not isinstance(bug, Misreading) and bug is not answer_bugs.LOOKED_UP]
    return [
        bug for bug in bugs if exercise.task in bug.tasks and not (exercise.strategy and bug.is_in_the_order)
    ]
