"""What an exercise can ask for. Each task is one module, which makes a request and judges the reply."""

from functools import lru_cache

from grader.judge.strategies import WITHOUT_AN_OPTIMUM
from grader.model.exercise import Case, Exercise
from grader.puzzle.base import Puzzle
from grader.sandbox.interface import Request
from grader.solving import canonical
from grader.solving.both_ends import both_ends
from grader.tasks.all_paths import AllPaths
from grader.tasks.base import Task, default_seconds
from grader.tasks.heuristic import Heuristic
from grader.tasks.model import Model
from grader.tasks.path import OnePath
from grader.tasks.rubric import Rubric
from grader.tasks.value import Value

TASKS: dict[str, Task] = {
    "any": OnePath(optimal=False),
    "optimal": OnePath(optimal=True),
    "all": AllPaths(),
    "heuristic": Heuristic(),
    "model": Model(),
    "value": Value(),
}


def default_task(strategy: str | None) -> str:
    return "any" if strategy in WITHOUT_AN_OPTIMUM else "optimal"


def task_of(exercise: Exercise) -> Task:
    return Rubric(exercise.rubric) if exercise.rubric else TASKS[exercise.task]


def case_for(exercise: Exercise, puzzle: Puzzle, most_states: int | None = None) -> Case:
    """Make a case of a puzzle of our own, as the exercise would grade it."""
    if exercise.strategy == "bidirectional":
        both_ends(puzzle)  # which refuses one with several goals
    solution = task_of(exercise).solve(puzzle, exercise.answer, most_states=most_states)
    budgets = canonical.budgets(puzzle, exercise.strategy, exercise.max_expansions)
    seconds = exercise.seconds or default_seconds(puzzle, solution)
    return Case(
        "counterexample",
        puzzle,
        solution,
        seconds,
        budgets=budgets,
        given=next((each.given for each in exercise.cases if not each.hidden), {}),
    )


@lru_cache(maxsize=4096)
def request_for(exercise: Exercise, case: Case) -> Request:
    """Return what a worker is sent for a case. It is encoded once for all students."""
    return task_of(exercise).request(exercise, case)
