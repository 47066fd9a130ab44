"""Wraps the object that a rules file makes, and checks what it returns."""

import contextlib
import math
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from itertools import chain, islice, takewhile
from numbers import Real
from typing import Any

import reference
from grader.errors import StaffError
from grader.puzzle.base import Keys, Objection, Place, Remembering, share_an_action
from grader.puzzle.kind import BadKey, BadKeys, Setting
from grader.puzzle.values import SCALARS, as_lists, named_like, unnamed, written
from grader.solving.limits import Bounded
from grader.staff_code import FAULTS
from reference.problem import State, Step

BEGIN_AT = "begin_at"
MOST_STEPS = 50_000  # from one state
CHECKED_CALLS = 200  # of `successors`; what later ones return is checked only for what would break a search
PLAIN = "numbers, text, None, and tuples and frozensets of these"


class FilePuzzle(Remembering):
    def __init__(self, kind: Any, rules: Any, keys: Keys, values: Keys) -> None:
        """Build the puzzle. `values` are the keys, with the constructor's defaults filled in."""
        self.kind, self.keys, self._rules, self._values = kind, keys, rules, values
        self._call: Callable[..., Any] = kind.code.call
        self._calls_to_check = CHECKED_CALLS
        self.has_estimate, self.has_pictures = hasattr(rules, "h"), hasattr(rules, "show")
        if not hasattr(rules, "initial"):
            raise StaffError(
                kind.name, kind.code.line_of(rules.__init__), "`Puzzle` does not set `self.initial`"
            )
        self.initial = rules.initial
        self._checked(rules.__init__, _must_be_plain, self.initial, "`initial`")
        if self.has_pictures:  # so that an error there is found now, and not among a student's feedback
            self._call(rules.show, self.initial)
        if BEGIN_AT in keys:
            self.initial = self._reach(keys[BEGIN_AT])

    def __reduce__(self) -> tuple[Any, ...]:
        return self.kind.build, (self.keys, Setting())

    def work_out(self, state: State) -> Sequence[Step]:
        try:
            steps = list(islice(self._rules.successors(state), MOST_STEPS + 1))
            if self._calls_to_check or len(steps) > MOST_STEPS:
                self._calls_to_check = max(0, self._calls_to_check - 1)
                _check_steps(steps)
            hash(tuple(map(tuple, steps)))
            if self.kind.uses_sets:  # whose order differs from run to run, as grades then might
                is_tied = len({step[1] for step in steps}) < len(steps)
                steps.sort(key=lambda step: (written(step[1]), is_tied and written(step[0])))
            return [(child, action, _number(cost, "a step's cost")) for child, action, cost in steps]
        except FAULTS as error:
            raise self.kind.code.blamed(error, self._rules.successors) from None

    def is_goal(self, state: State) -> bool:
        return bool(self._call(self._rules.is_goal, state))

    def h(self, state: State) -> float:
        if not self.has_estimate:
            return 0
        estimate: float = self._call(self._rules.h, state)
        return math.inf if estimate == math.inf else self._checked(self._rules.h, _number, estimate, "`h`")

    def place(self, state: State) -> Place:
        return unnamed(state)

    def name(self, place: Place, form: str) -> str:
        return super().name(named_like(place, self.initial), form)

    def show(self, place: Place) -> str:
        state = named_like(place, self.initial)
        # There may be no `show`, and a student's state may be nonsense to it.
        with contextlib.suppress(*FAULTS):
            return str(self._rules.show(state))
        return written(state)

    def why_not(self, state: State, target: Place, form: str) -> Objection:
        objection = super().why_not(state, target, form)
        with contextlib.suppress(*FAULTS):  # as for `show`
            if words := self._rules.why_not(state, named_like(target, state)):
                here, there = self.name(state, form), self.name(target, form)
                return objection._replace(words=f"goes from {here} to {there}: {words}")
        return objection

    def as_written(self) -> Any:
        rules = copy(self._rules)
        rules.initial = self.initial
        return rules

    def smaller(self) -> Iterable[Keys]:
        if not hasattr(self._rules, "smaller"):
            return []
        found = self._call(lambda: list(islice(self._rules.smaller(), 1000)))
        own = {key: value for key, value in self.keys.items() if key != BEGIN_AT}
        return [own | self.kind.as_keys(keys, self._rules.smaller) for keys in found]

    def arguments(self) -> dict[str, Callable[[], object]]:
        return super().arguments() | {name: partial(self._values.get, name) for name in self._values}

    def as_case(self, defaults: Keys) -> Keys:
        return {name: as_lists(self._values[name]) for name in defaults if name in self._values} | self.keys

    def identity(self) -> str:
        return repr((self.kind.code.digest, sorted(self._values.items()), written(self.initial)))

    def unfit(self, argument_or_form: str) -> str | None:
        # Past the nearest goal, states may be too large or too slow to look at.
        nearest = takewhile(
            lambda state: not self.is_goal(state), chain.from_iterable(reference.layers(self))
        )
        states = islice(nearest, CHECKED_CALLS)
        for state in states if argument_or_form == "actions" else ():
            if share_an_action(self.successors(state)):
                return f"two steps from {written(state)} have one action; give each its own, or write `answer: states`"
        return None

    def _reach(self, wanted: Any) -> State:
        for layer in reference.layers(Bounded(self, 300_000)):
            for state in layer:
                if as_lists(state) == wanted:
                    return state
        raise BadKeys(BadKey((BEGIN_AT,), f"`{BEGIN_AT}` is not a state that can be reached"))

    def _checked(self, function: object, check: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return check(*arguments)
        except (TypeError, ValueError) as error:
            raise self.kind.code.blamed(error, function) from None


def _check_steps(steps: list[Any]) -> None:
    if len(steps) > MOST_STEPS:
        raise ValueError(f"`successors` gives over {MOST_STEPS:,} steps from one state, the limit")
    for step in steps:
        if not isinstance(step, (tuple, list)) or len(step) != 3:
            raise TypeError(f"`successors` must yield (next state, action, cost), not {step!r:.60}")
        _must_be_plain(step[0], "a state")
        _must_be_plain(step[1], "an action")


def _must_be_plain(value: Any, what: str) -> None:
    if isinstance(value, (tuple, frozenset)):
        for item in value:
            _must_be_plain(item, what)
    elif type(value) not in SCALARS:
        raise TypeError(f"{what} has a {type(value).__name__} in it; use only {PLAIN}")


def _number(value: Any, what: str) -> float:
    if type(value) not in (int, float) and isinstance(value, Real):
        value = float(value)
    if type(value) not in (int, float) or not 0 <= value < 1e300:
        raise ValueError(f"{what} is {value!r:.60}; it must be a number from 0 up")
    return value  # type: ignore[no-any-return]
