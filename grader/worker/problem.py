"""The `problem` that a solver is handed. It holds no rules: it asks the harness about any state that it does not know."""

import threading
from array import array
from collections.abc import Callable
from typing import Any

# For each state: its number, whether it is a goal, its estimate, and, once they are known, its steps and their numbers.
About = tuple[int, bool, float, Any, Any]
Known = dict[Any, About]


BOTH_ENDS = "<both ends>"  # the first state of a problem that stands for a search in each direction


class Problem:
    """Has `initial`, `is_goal(state)`, `successors(state)` and `h(state)`."""

    def __init__(self, known: Known, log: "array[int]", ask: Callable[[int], tuple[Any, Known]]) -> None:
        """Log 2n for a goal test of state n, and 2n + 1 for an expansion."""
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
        """Return an estimate of the cost still to pay."""
        return self._about(state)[2]

    def successors(self, state: Any) -> Any:
        """Return a list of (next state, action, cost). Each call is recorded as an expansion."""
        number, _, _, steps, children = self._about(state)
        entries, self._tested = [*self._tested, 2 * number + 1], {}
        if steps is None:
            return [*self._learn(state, entries)]
        self._log.fromlist(entries)
        self._shown.update(children)
        return [*steps]

    def _learn(self, state: Any, entries: list[int]) -> Any:
        """Ask for a state's steps, and keep them, so that a search that repeats itself asks only once."""
        with self._lock:  # so that threads log their questions in the order in which they are asked
            number, is_goal, estimate, steps, _ = self._about(state)
            if steps is None:
                steps, news = self._ask(number)
                self._known |= news
                self._shown.update([about[0] for about in news.values()])
            self._log.fromlist(entries)
            self._known[_frozen(state) if isinstance(state, (list, set)) else state] = (
                number,
                is_goal,
                estimate,
                steps,
                (),
            )
        return steps

    def _about(self, state: Any) -> About:
        try:
            if (about := self._known[state])[0] in self._shown:
                return about
        except (KeyError, TypeError):
            if isinstance(state, (list, set)):
                return self._about(_frozen(state))
        raise ValueError(f"{state!r:.80} is neither problem.initial nor a state from successors()") from None


class TwoWayProblem(Problem):
    """Also has `goal` and `predecessors(state)`. The harness knows each state with its direction."""

    def __init__(self, inner: Problem) -> None:
        self._inner = inner
        self.initial, self.goal = (state for (_, state), _, _ in inner.successors(BOTH_ENDS)[:2])

    def is_goal(self, state: Any) -> bool:
        return self._inner.is_goal((False, _frozen(state)))

    def h(self, state: Any) -> float:
        return self._inner.h((False, _frozen(state)))

    def successors(self, state: Any, is_backwards: bool = False) -> Any:
        steps = self._inner.successors((is_backwards, _frozen(state)))
        return [(other, action, cost) for (side, other), action, cost in steps if not side]

    def predecessors(self, state: Any) -> Any:
        """Return a list of (earlier state, action, cost). Each call is recorded as an expansion."""
        return self.successors(state, is_backwards=True)


def _frozen(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else value
