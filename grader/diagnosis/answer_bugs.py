"""Bugs in what is returned, whatever the puzzle and the search."""

import reference
from grader.diagnosis.bugs import Bug, Fails, Failure, Garbling, Paths, Solver, aiming, right_paths
from grader.exercise import Case, Exercise
from grader.puzzles.base import Place
from reference.problem import State


def _backwards(failure: Failure) -> list[Place]:
    puzzle, form = failure.case.puzzle, failure.exercise.answer
    if form in ("moves", "crossings"):
        return puzzle.read(puzzle.write(failure.places, form)[::-1], form)
    return failure.places[::-1]


def _with_start(failure: Failure) -> list[Place]:
    puzzle = failure.case.puzzle
    return [puzzle.place(puzzle.initial), *failure.places]


def _with_goal(failure: Failure) -> list[Place]:
    puzzle, places = failure.case.puzzle, failure.places
    states = failure.trace[1].states if failure.trace else []
    ends = [
        child for state in states[-1:] for child, _, _ in puzzle.successors(state) if puzzle.is_goal(child)
    ]
    return [*places, puzzle.place(ends[0])] if ends else []


class VisitOrder(Bug):
    name = "visit order or dead ends returned"
    hint = (
        "The answer lists the states that the search explored, dead ends included. Record each state's parent "
        "and follow those back from the goal, or take a dead end off the path when you leave it."
    )
    tasks = ("any", "optimal")

    def fits(self, failure: Failure) -> bool:
        puzzle = failure.case.puzzle
        if (
            failure.verdict != "illegal"
            or len(failure.places) < 3
            or puzzle.place(puzzle.initial) != puzzle.initial
        ):
            return False
        reached = {puzzle.initial}
        for place in failure.places:
            if place not in reached:
                return False
            reached.update(child for child, _, _ in puzzle.successors(place))
        return failure.trace is not None and len(failure.trace[1].states) < len(failure.places)

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            order: list[Place] = []
            puzzle = case.puzzle

            def is_goal(state: State) -> bool:
                order.append(puzzle.place(state))
                return puzzle.is_goal(state)

            return [order] if reference.breadth_first(aiming(puzzle, is_goal)) else []

        return [solver]


class NoWayOut(Bug):
    name = "no answer for an unsolvable puzzle"
    hint = "This puzzle has no solution. When the frontier runs empty, stop and return None."
    circumstantial = only_unsolvable = True

    def fits(self, failure: Failure) -> bool:
        # A path that breaks a rule on the way has a cause of its own.
        stops_short = not failure.trace or len(failure.places) == max(1, len(failure.trace[1].states))
        return failure.case.solution.path is None and stops_short

    def would_fail(self, exercise: Exercise, case: Case) -> bool:
        return case.solution.path is None

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            if case.solution.path is None:
                raise Fails
            return right_paths(exercise, case.puzzle)

        return [solver]


class LookedUp(Bug):
    """Its evidence comes from the search for a counterexample, not from any one failure."""

    name = "answers looked up from the visible cases"
    hint = (
        "Every visible case passes, yet hardly any new puzzle does. Either the answers are stored, or the solver "
        "counts on something that only the visible cases share."
    )

    def solvers(self) -> list[Solver]:
        def solver(exercise: Exercise, case: Case) -> Paths:
            known = any(other.puzzle.keys == case.puzzle.keys for other in exercise.cases if not other.hidden)
            return right_paths(exercise, case.puzzle) if known else []

        return [solver]


LOOKED_UP = LookedUp()
IN_ANY_ANSWER: list[Bug] = [
    Garbling(
        "path reversed",
        "Your path is right backwards. Following parents leads from the goal to the start, so reverse it.",
        spoil=lambda path: path[::-1],
        mend=_backwards,
    ),
    Garbling(
        "start left out",
        "Your path is right but for its first item: it must begin with the start itself.",
        spoil=lambda path: path[1:],
        mend=_with_start,
    ),
    Garbling(
        "goal left out",
        "Your path stops one step short: it must end with the goal itself.",
        spoil=lambda path: path[:-1],
        mend=_with_goal,
    ),
    VisitOrder(),
    NoWayOut(),
    LOOKED_UP,
]
