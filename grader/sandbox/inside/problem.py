"""The `problem` that a solver is handed. It holds no rules: it is told what follows each state, or else asks."""

import threading
from array import array
from collections.abc import Callable
from typing import Any

# For each state: its number, whether it is a goal, its estimate, and, if they were sent ahead, its steps and their numbers.
Known = dict[Any, tuple[int, bool, float, Any, Any]]


class Problem:
    """Has `initial`, `is_goal(state)`, `successors(state)` and `h(state)`."""

    def __init__(
        self, known: Known, log: "array[int]", ask: Callable[[list[int]], tuple[Any, Known]]
    ) -> None:
        """The log takes twice the number of each state that is tested, and one more for one that is expanded."""
        self.initial = next(iter(known))
        self._known, self._shown = known, {0}
        self._log, self._ask, self._lock = log, ask, threading.Lock()
        self._tested: dict[int, None] = {}  # since the last expansion

    def __deepcopy__(self, memo: object) -> "Problem":
        return self

    def is_goal(self, state: Any) -> bool:
        about = self._about(state)
        self._tested[2 * about[0]] = None
        return about[1]

    def h(self, state: Any) -> float:
        """An estimate of the cost still to pay. It is consistent."""
        return self._about(state)[2]

    def successors(self, state: Any) -> Any:
        """A list of (next state, action, cost). Each call is recorded as an expansion."""
        number, _, _, steps, children = self._about(state)
        entries, self._tested = [*self._tested, 2 * number + 1], {}
        if steps is None:
            with self._lock:
                steps, news = self._ask(entries)
                self._known |= news
                self._shown.update([about[0] for about in news.values()])
        else:
            self._log.fromlist(entries)
            self._shown.update(children)
        return [*steps]

    def _about(self, state: Any) -> tuple[int, bool, float, Any, Any]:
        try:
            if (about := self._known[state])[0] in self._shown:
                return about
        except (KeyError, TypeError):
            if isinstance(state, (list, set)):
                return self._about(_frozen(state))
        raise ValueError(f"{state!r:.80} is neither problem.initial nor a state from successors()") from None


def _frozen(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else value
