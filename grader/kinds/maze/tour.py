"""Mazes with `visit: all`."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import reference
from grader.kinds.maze.layout import Layout
from grader.kinds.maze.rules import Maze
from grader.puzzle.base import Place
from grader.solving.limits import OutOfReach
from grader.words import clipped, listed
from reference import Path, Problem, Variant
from reference.problem import State, Step

TOLL_ROUNDS = 300
MOST_ORDERED_GOALS = 40


class Tour(Maze):
    """Visit every goal, in any order. A state is a cell and the goals reached, sorted."""

    def __init__(self, layout: Layout, moves: str, cut_corners: bool) -> None:
        super().__init__(layout, moves, cut_corners)
        self.keys["visit"] = "all"
        self.initial = self._arrive(self.start, ())

    def _arrive(self, cell: Place, reached: tuple[Place, ...]) -> State:
        if cell in self.open_goals and cell not in reached:
            reached = tuple(sorted((*reached, cell)))
        return cell, reached

    def place(self, state: State) -> Place:
        return state[0]

    def is_goal(self, state: State) -> bool:
        return len(state[1]) == len(self.goals) and state[0] in self.open_goals

    def successors(self, state: State) -> Sequence[Step]:
        steps = super().successors(state[0])
        return [(self._arrive(cell, state[1]), action, cost) for cell, action, cost in steps]

    def h(self, state: State) -> float:
        cell, reached = state
        return max((self.distance(cell, goal) for goal in self.goals if goal not in reached), default=0)

    def shortfall(self, state: State, form: str) -> str:
        missed = sorted(set(self.goals) - set(state[1]))
        if not missed:
            return super().shortfall(state, form)
        return f"never visits the goal at {clipped(listed(self.name(goal, form) for goal in missed))}"

    def shortcut(self, bound: Callable[[Problem], Problem], optimal: bool) -> Path | None:
        """Choose the order of the goals from the distances between them, and then walk from each to the next."""
        cells = Maze(self.layout, self.moves, self.cut_corners)
        left = [goal for goal in self.goals if goal != self.start]
        if not reference.costs_from(cells).keys() >= self.open_goals >= set(self.goals):
            return None
        if optimal and len(left) > MOST_ORDERED_GOALS:
            raise OutOfReach(
                f"the best order of over {MOST_ORDERED_GOALS} goals is past the limit; use fewer, or `task: any`"
            )
        if optimal:
            stops, shared = [self.start, *left], bound(cells)
            costs = (reference.costs_from(Variant(shared, initial=stop)) for stop in stops)
            orders = Orders([[each[stop] for stop in stops] for each in costs])
            best: Any = reference.astar(bound(orders))
            left = [stops[last] for last, _ in best.states[1:]]
        states, cost = [self.initial], 0.0
        while left:  # with no order to keep, each leg goes to the nearest goal that is left
            aims = frozenset(left[:1] if optimal else left)
            leg: Any = reference.uniform_cost(
                Variant(cells, initial=states[-1][0], is_goal=aims.__contains__)
            )
            for _, cell in pairwise(leg.states):
                states.append(self._arrive(cell, states[-1][1]))
            left, cost = [goal for goal in left if goal not in states[-1][1]], cost + leg.cost
        return Path(states, int(cost) if cost % 1 == 0 else cost)


class Orders:
    """The choice of an order for some stops, from the first. A state is the last stop and the bits of those left.

    The estimate is Held and Karp's: a path through the stops that are left is a tree that spans them. A toll on
    each stop changes every path's cost alike, and is chosen to make the cheapest tree look like a path.
    """

    def __init__(self, distances: list[list[float]]) -> None:
        self._distances, self._stops = distances, range(1, len(distances))
        self.initial = 0, sum(1 << stop for stop in self._stops)
        # Each step needs a tree, which costs several plain moves.
        self.branching = max(4 * len(distances), len(distances) ** 3 // 100)
        self._set_tolls(self._best_tolls())
        self._rest = cache(lambda left: self._tree([stop for stop in self._stops if left >> stop & 1])[0])

    def is_goal(self, state: State) -> bool:
        return not state[1]

    def successors(self, state: State) -> list[Step]:
        last, left = state
        return [
            ((stop, left ^ 1 << stop), stop, self._distances[last][stop])
            for stop in self._stops
            if left >> stop & 1
        ]

    def h(self, state: State) -> float:
        last, left = state
        if not left:
            return 0
        way_in: float = min(self._tolled[last][stop] for stop in self._stops if left >> stop & 1)
        # Ties go to the state that is nearer the end, or a maze of corridors would have countless to try.
        return float(way_in - self._tolls[last] + self._rest(left)) * (1 + 1e-11)

    def _set_tolls(self, tolls: list[float]) -> None:
        self._tolls, distances, every = tolls, self._distances, range(len(tolls))
        self._tolled = [
            [min(distances[a][b], distances[b][a]) + tolls[a] + tolls[b] for b in every] for a in every
        ]

    def _tree(self, stops: list[int]) -> tuple[float, list[int]]:
        """Return the cheapest tree over the stops with one of them as the path's end, less the tolls; and its edges' ends."""
        end = min(stops, key=self._tolls.__getitem__)
        total, ends = self._tolls[end] - 2 * sum(map(self._tolls.__getitem__, stops)), [end]
        nearest = {stop: (self._tolled[stops[0]][stop], stops[0]) for stop in stops[1:]}
        while nearest:
            joined = min(nearest, key=nearest.__getitem__)
            length, other = nearest.pop(joined)
            total, row = total + length, self._tolled[joined]
            ends += joined, other
            nearest.update(
                {stop: (row[stop], joined) for stop, (old, _) in nearest.items() if row[stop] < old}
            )
        return total, ends

    def _best_tolls(self) -> list[float]:
        """Raise the toll of each stop at which over two edges of the tree meet, and lower it at the leaves."""
        tolls = best = [0.0] * len(self._distances)
        highest, step = -math.inf, max(self._distances[0]) / 8
        for _ in range(TOLL_ROUNDS if len(self._stops) > 2 else 0):
            self._set_tolls(tolls)
            first = min(self._stops, key=self._tolled[0].__getitem__)
            total, ends = self._tree(list(self._stops))
            if total + self._tolled[0][first] > highest:
                highest, best = total + self._tolled[0][first], tolls
            tolls = [0.0, *(tolls[stop] + step * ([first, *ends].count(stop) - 2) for stop in self._stops)]
            step *= 0.98
        return best
