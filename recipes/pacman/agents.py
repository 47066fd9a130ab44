"""Runs the problems and heuristics of searchAgents.py on the course's own game states."""

from functools import cache
from itertools import islice

import layout
import pacman
import search
import searchAgents

MOVES = {"North": (-1, 0), "South": (1, 0), "East": (0, 1), "West": (0, -1)}


def game(grid):
    state = pacman.GameState()
    state.initialize(layout.Layout(list(grid)), 0)
    return state


def frozen(value):
    """Make a state hashable, since the course allows states that hold lists."""
    if isinstance(value, dict):
        return frozenset(frozen(item) for item in value.items())
    if isinstance(value, (list, tuple)):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


class Corners:
    """The student's CornersProblem, as `task: model` wants it."""

    def __init__(self, grid):
        self._problem, self._states = searchAgents.CornersProblem(game(grid)), {}
        self.initial = self._key(self._problem.getStartState())

    def _key(self, state):
        self._states.setdefault(key := frozen(state), state)
        return key

    def is_goal(self, key):
        return self._problem.isGoalState(self._states[key])

    def successors(self, key):
        return [
            (self._key(to), way, cost) for to, way, cost in self._problem.getSuccessors(self._states[key])
        ]


def corners_estimate(state, grid, start):
    return estimates("CornersProblem", "cornersHeuristic", tuple(grid), start)(state)


def food_estimate(state, grid, start):
    return estimates("FoodSearchProblem", "foodHeuristic", tuple(grid), start)(state)


@cache
def estimates(problem_name, heuristic_name, grid, start):
    """Return the heuristic's estimates. It takes the student's states, so find theirs by making the grader's moves."""
    problem, heuristic = set_up(problem_name, heuristic_name, grid)
    theirs = {(start, ()): problem.getStartState()}
    waiting = list(theirs)
    dots = "".join(grid).count(".")
    for (row, col), eaten in waiting:
        if (
            dots and len(eaten) == dots
        ):  # no search goes past a goal, so the student's states there may be anything
            continue
        for state, way, _ in problem.getSuccessors(theirs[(row, col), eaten]):
            cell = row + MOVES[way][0], col + MOVES[way][1]
            ours = cell, tuple(sorted({*eaten, cell})) if grid[cell[0]][cell[1]] == "." else eaten
            if ours not in theirs:
                theirs[ours] = state
                waiting.append(ours)
    if "." in "".join(grid) and heuristic(problem.getStartState(), problem) == 0:
        raise AssertionError(f"{heuristic_name} is 0 at the start, so it is no help to the search")

    def estimate(state):
        cell, eaten = state
        # A maze with no dot has the start for its goal.
        ours = cell, tuple(dot for dot in eaten if dot != start)
        if ours not in theirs and dots and len(ours[1]) == dots:
            return 0
        if ours not in theirs:
            raise AssertionError(f"{problem_name} never reaches {cell} with the dots {eaten} eaten")
        return heuristic(theirs[ours], problem)

    return estimate


def food_near_start(grid):
    """Return the estimates before and after each of the first moves, for a maze with too many states to check."""
    problem, heuristic = set_up("FoodSearchProblem", "foodHeuristic", grid)
    states, moves = [problem.getStartState()], []
    for state in islice(states, 25):
        here = heuristic(state, problem)
        for to, _, cost in problem.getSuccessors(state):
            moves.append((here, cost, heuristic(to, problem)))
            states += [to] * (to not in states)
    return moves


def corners_run(grid):
    return run("CornersProblem", "cornersHeuristic", grid)


def food_run(grid):
    return run("FoodSearchProblem", "foodHeuristic", grid)


def run(problem_name, heuristic_name, grid):
    """Run the student's own A* on their own problem. Return its path, and how often it asked for successors."""
    problem, heuristic = set_up(problem_name, heuristic_name, grid)
    calls, successors = [], problem.getSuccessors
    problem.getSuccessors = lambda state: calls.append(None) or successors(state)
    return search.aStarSearch(problem, heuristic), len(calls)


def set_up(problem_name, heuristic_name, grid):
    # The starter's mazeDistance searches anew on each call, which makes a right heuristic take minutes.
    if distance := getattr(searchAgents, "mazeDistance", None):
        known = {}

        def remembered(point1, point2, gameState):
            walls = gameState.getWalls()
            if (key := (frozen(point1), frozen(point2), id(walls))) not in known:
                known[key] = distance(point1, point2, gameState), walls  # kept, so that its id is too
            return known[key][0]

        searchAgents.mazeDistance = remembered
    return getattr(searchAgents, problem_name)(game(grid)), getattr(searchAgents, heuristic_name)


def closest_dot(grid):
    return searchAgents.ClosestDotSearchAgent().findPathToClosestDot(game(grid))
