"""What every algorithm here is given, and what it gives back."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

State = Any  # anything hashable
Step = tuple[State, Any, float]  # next state, action, cost
# Shown the frontier before each step: tuples that end with a state. Used to trace a search.
Watcher = Callable[[Iterable[tuple[Any, ...]]], None]
NO_PARENT = object()
TIE = 1e-9  # the share by which two fractions may differ, and still tie


class Problem(Protocol):
    @property
    def initial(self) -> State: ...

    def is_goal(self, state: State) -> bool: ...

    def successors(self, state: State) -> Sequence[Step]:
        """Return the legal steps from a state. No cost is negative."""

    def h(self, state: State) -> float:
        """Estimate the cost still to pay, and never too high."""


class Variant:
    """A problem with some of its members replaced: `Variant(problem, initial=elsewhere)`."""

    def __init__(self, problem: Problem, **changes: Any) -> None:
        self.initial, self.h = problem.initial, problem.h
        self.is_goal, self.successors = problem.is_goal, problem.successors
        vars(self).update(changes)


class Path(NamedTuple):
    states: list[State]
    cost: float


def unwatched(frontier: object) -> None:
    """Do nothing, for a search that nobody is tracing."""


def same_cost(a: float, b: float) -> bool:
    """Return whether two numbers tie. Whole ones are exact; sums of fractions differ with their order."""
    return a == b or (math.isclose(a, b, rel_tol=TIE) and bool(a % 1 or b % 1 or a > 2**53))


def exceeds(a: float, b: float) -> bool:
    """Return whether one number is more than another, and does not tie with it."""
    return a > b and not same_cost(a, b)


def path_to(state: State, parents: Mapping[State, State], cost: float) -> Path:
    """Follow parents back to the initial state, which has NO_PARENT."""
    states = [state]
    while (state := parents[state]) is not NO_PARENT:
        states.append(state)
    return Path(states[::-1], cost)
