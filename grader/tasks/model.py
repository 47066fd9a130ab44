"""`task: model`: the student's own states and successor function, walked beside the true puzzle."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import reference
from grader.model.exercise import Asks, Call, Case, Exercise
from grader.model.judgement import Judgement
from grader.puzzle.base import Puzzle
from grader.puzzle.kind import Form, Kind
from grader.puzzle.values import Malformed, from_json, shown, written
from grader.sandbox.interface import MB, Request
from grader.solving.limits import Bounded, OutOfReach
from grader.solving.space import Space, space_of
from grader.tasks.base import WholeSpace, arguments, recursion_depth
from grader.words import clipped, counted, figures, listed
from reference import same_cost
from reference.problem import Step

# A right model may tell apart more states than the puzzle needs: by the order in which goals were reached, say.
SPARE_FACTOR, SPARE_STATES = 20, 2000
Pair = tuple[int, int]  # the number of a state of the model's, and of the puzzle's


class Model(WholeSpace):
    has_counterexamples = False  # the shortest list of moves is one already
    asks = Asks.RULES

    def default_call(self, kind: Kind) -> str:
        return kind.call_without_problem

    def wanted(self, form: Form) -> str:
        return "an object with `initial`, `successors(state)` and `is_goal(state)`"

    def clashes(self, call: Call) -> Iterator[str]:
        if call.is_program or {"problem", "state"} & set(call.arguments):
            yield "`task: model` calls a function with the puzzle's own arguments, without `problem` or `state`"

    def needs(self) -> tuple[str, ...]:
        return ("actions",)

    def request(self, exercise: Exercise, case: Case) -> Request:
        values = arguments(case, exercise.call.arguments)
        return Request(values, 64 * MB, recursion_depth(case), model_states=_most_states(case))

    def judge_answer(self, exercise: Exercise, case: Case, answer: Any) -> Judgement:
        try:
            both = _SideBySide(case.puzzle, space_of(case.puzzle), answer["rows"])
            path = reference.breadth_first(Bounded(both))
            found, last = int(answer["states"]), str(answer["last"])
        except (TypeError, ValueError, LookupError, OverflowError, OutOfReach):
            raise Malformed("its states and moves cannot be followed") from None
        if path:
            return both.judgement(path.states)
        if len(answer["rows"]) >= found and not both.met_unexplored:
            return Judgement("pass", found_path=True)
        message = (
            f"the model's states do not run out: it had {found:,} when it was stopped, where the puzzle has "
            f"{case.solution.states:,}. The last was {clipped(last, 120)}. Equal situations must be equal states, "
            "so keep the path and its cost out of them, and give a class `__eq__` and `__hash__`"
        )
        return Judgement("wrong", message, cause="endless model")


def _most_states(case: Case) -> int:
    return SPARE_FACTOR * case.solution.states + SPARE_STATES


class _Difference(NamedTuple):
    detail: str
    words: str
    spot: tuple[Any, ...] = ()


class _SideBySide:
    """A problem whose states are pairs, and whose goals are those at which the two disagree."""

    initial = (0, 0)

    def __init__(self, puzzle: Puzzle, space: Space, rows: list[Any]) -> None:
        self._puzzle, self._space, self._rows = puzzle, space, rows
        self._meanings: dict[str, Any] = {}
        self.met_unexplored = False

    def h(self, pair: Pair) -> float:
        return 0

    def is_goal(self, pair: Pair) -> bool:
        return self._difference(pair) is not None

    def successors(self, pair: Pair) -> list[Step]:
        if pair[0] >= len(self._rows):
            self.met_unexplored = True
            return []
        true = self._true_moves(pair[1])
        return [((child, true[action][0]), action, 1) for child, action, _ in self._their_steps(pair[0])]

    def judgement(self, pairs: list[Pair]) -> Judgement:
        actions = [
            next(action for child, action, _ in self.successors(a) if child == b) for a, b in pairwise(pairs)
        ]
        moves = ", ".join(["...", *map(_named, actions[-12:])] if actions[12:] else map(_named, actions))
        when = f"after {counted(len(actions), 'move')} ({moves})" if actions else "at the start"
        detail, words, spot = self._difference(pairs[-1]) or _Difference("", "")
        trail = tuple(self._puzzle.place(self._space.states[true]) for _, true in pairs)
        return Judgement(
            "wrong", f"{when}, {words}", cause="model differs", detail=detail, spot=spot, trail=trail
        )

    def _true_moves(self, state: int) -> dict[Any, tuple[int, float]]:
        # The dearest come first, so that the cheapest counts.
        steps = sorted(self._space.successors(state), key=lambda step: -step[2])
        return {self._puzzle.meaning(action): (child, cost) for child, action, cost in steps}

    def _may_cost(self, state: int, meaning: Any, cost: float) -> bool:
        steps = self._space.successors(state)
        return any(
            self._puzzle.meaning(action) == meaning and same_cost(true, cost) for _, action, true in steps
        )

    def _their_steps(self, state: int) -> list[Step]:
        steps = []
        for child, action, cost in self._rows[state] or ():
            if (
                not isinstance(cost, (int, float))
                or math.isnan(cost)
                or not isinstance(child, int)
                or child < 0
            ):
                raise Malformed(f"the cost of the move {shown(action)} is {shown(cost)}")
            if (text := repr(action)) not in self._meanings:
                self._meanings[text] = self._puzzle.meaning(from_json(action, "an action"))
            steps.append((child, self._meanings[text], cost))
        return steps

    def _difference(self, pair: Pair) -> _Difference | None:
        if pair[0] >= len(self._rows):
            return None
        puzzle, state = self._puzzle, self._space.states[pair[1]]
        if (self._rows[pair[0]] is None) != self._space.is_goal(pair[1]):
            if self._space.is_goal(pair[1]):
                return _Difference("goal missed", "the goal is reached, but the model's `is_goal` says no")
            return _Difference(
                "false goal", f"the model's `is_goal` says yes, but the path {puzzle.shortfall(state, '')}"
            )
        if self._space.is_goal(pair[1]):
            return None
        true, theirs = self._true_moves(pair[1]), dict[Any, list[float]]()
        for _, action, cost in self._their_steps(pair[0]):
            theirs.setdefault(action, []).append(cost)
        for action in theirs:
            if action not in true:
                target = puzzle.aim(state, action)
                legal = (
                    f"the legal moves are {clipped(listed(map(_named, true)), 200)}"
                    if true
                    else "no move is legal"
                )
                why = f"it {puzzle.why_not(state, target[0], '').words}" if target else legal
                return _Difference("extra move", f"the model offers {_named(action)}, but {why}", target)
        for action, (child, cost) in true.items():
            spot = (puzzle.place(self._space.states[child]),)
            if action not in theirs:
                return _Difference(
                    "missing move", f"the model does not offer {_named(action)}, which is legal", spot
                )
            least, *others = sorted(theirs[action])
            wrong = [each for each in others if not self._may_cost(pair[1], action, each)]
            if wrong := wrong if same_cost(least, cost) else [least]:
                charged, due = figures(wrong[0], cost)
                words = f"the model charges {charged} for {_named(action)}, which costs {due}"
                return _Difference("wrong cost", words, spot)
        return None


def _named(action: Any) -> str:
    if isinstance(action, tuple) and action and all(isinstance(each, str) for each in action):
        action = "+".join(action)
    return clipped(action if isinstance(action, str) and action else written(action))
