"""What every algorithm here is given, and what it gives back."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

State = Any  # anything hashable
Step = tuple[State, Any, float]  # next state, action, cost
# Shown the frontier before each step: tuples that end with a state. Used to trace a search.
Watcher = Callable[[Iterable[tuple[Any, ...]]], None]


class Problem(Protocol):
    @property
    def initial(self) -> State: ...

    def is_goal(self, state: State) -> bool: ...

    def successors(self, state: State) -> Sequence[Step]:
        """The legal steps from a state. Costs are positive."""

    def h(self, state: State) -> float:
        """A consistent estimate of the cost still to pay."""


class Path(NamedTuple):
    states: list[State]
    cost: float


def unwatched(frontier: object) -> None:
    """The watcher of a search that nobody is tracing."""


def same_cost(a: float, b: float) -> bool:
    """Sums of the same steps in another order differ in their last digits."""
    return math.isclose(a, b, rel_tol=1e-9)


def path_to(state: State, parents: Mapping[State, State], cost: float) -> Path:
    """Follow parents back to the initial state, whose parent is None."""
    states = [state]
    while (state := parents[state]) is not None:
        states.append(state)
    return Path(states[::-1], cost)
