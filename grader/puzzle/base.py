"""The protocol of a puzzle. Built-in kinds and instructors' rules files both go through it."""

import ast
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from grader.puzzle import pictures
from grader.puzzle.pictures import Drawing, Line, Room, Scene
from grader.puzzle.values import as_lists, from_json, sequence, to_json, written
from grader.words import clipped
from reference import Path, Problem
from reference.problem import State, Step

MOST_REMEMBERED = 5000  # states
MANY_STEPS, MOST_INDEXES = 16, 100

Keys = dict[str, Any]  # a case's puzzle keys, in the spec's own format
Place = Any  # the part of a state that an answer spells out


class Route(NamedTuple):
    """What an answer claims, legal or not."""

    places: list[Place]
    actions: list[Any] | None = None  # if it names them. The places then go only as far as those are possible


class Objection(NamedTuple):
    """Why a step is illegal."""

    rule: str  # a short name, for telling one fault from another
    words: str


class Puzzle(ABC):
    """`initial`, `successors` and `is_goal` decide what is legal. All else has a default that is built on them."""

    keys: Keys  # complete and free of file names: they rebuild this puzzle anywhere
    initial: State
    size = 0  # the states that its keys spell out, such as cells, all of which a solver may look at
    branching = 0  # the moves that it tries from each state, if that is more than it finds
    unit_costs = False  # whether every step is known to cost the same
    has_estimate = False
    has_map = False  # whether `scene` draws the whole puzzle, whichever states it is given
    has_pictures = False  # whether `show` draws a state, and does not only write it
    step_noun = "step"

    @abstractmethod
    def successors(self, state: State) -> Sequence[Step]: ...

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    def h(self, state: State) -> float:
        return 0

    def show(self, place: Place) -> str:
        """Draw a place as a small text picture."""
        return written(place)

    def why_not(self, state: State, target: Place, form: str) -> Objection:
        here, there = self.name(self.place(state), form), self.name(target, form)
        return Objection("no such step", f"goes from {here} to {there}, but no move does that")

    def arguments(self) -> dict[str, Callable[[], object]]:
        """Return what a `call` may ask for, by name."""
        return {"start": lambda: self.initial}

    def argument(self, name: str) -> object:
        return self.arguments()[name]()

    def named_states(self) -> Iterable[State]:
        """Return the states that its keys name, such as its goal, which may be out of the start's reach."""
        return ()

    def place(self, state: State) -> Place:
        return state

    def name(self, place: Place, form: str) -> str:
        """Write a place as the student would."""
        return clipped(written(place), 200)

    def shortfall(self, state: State, form: str) -> str:
        """Say why a path may not end in this state."""
        return f"ends at {self.name(self.place(state), form)}, which is not a goal"

    def meaning(self, action: Any) -> Any:
        """Return a value that is the same for any two ways of writing one action."""
        return action

    def aim(self, state: State, action: Any) -> tuple[Place, ...]:
        """Return where an action would lead if it were legal, if that can be told."""
        return ()

    def with_members(self, **members: Callable[[State], Any]) -> "Puzzle":
        """Copy the puzzle with another `successors`, say. `copy` would run a rules file's constructor again."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), **members, _indexes={})
        return other

    def as_written(self) -> Any:
        """Return the object that a rubric is given."""
        return self

    def read(self, answer: object, form: str) -> Route:
        """Read an answer in this form. Raise Malformed."""
        if form == "actions" and isinstance(answer, str):
            is_one_action = self._steps_with(self.initial, _action_of, answer)
            words = answer.replace(",", " ").split() if {" ", ","} & set(answer) else list(answer)
            answer = [answer] if is_one_action else words
        items = [from_json(item, f"item {n}") for n, item in enumerate(sequence(answer, "the path"), 1)]
        if form != "actions":
            return Route(items)
        states = [self.initial]
        for action in items:
            if not (steps := self._steps_with(states[-1], _action_of, action)):
                break
            states.append(cheapest(steps)[0])
        return Route([self.place(state) for state in states], items)

    def write(self, places: Sequence[Place], form: str) -> list[Any]:
        """Write a path in this form. In `actions`, stop where the places stop being legal."""
        return (
            [cheapest(steps)[1] for steps in self.steps_along(places)] if form == "actions" else list(places)
        )

    def steps_to(self, state: State, target: Place) -> list[Step]:
        return self._steps_with(state, _place_of, target)

    @cached_property
    def _indexes(self) -> dict[object, dict[Any, list[Step]]]:
        return {}

    def _steps_with(self, state: State, key: Callable[["Puzzle", Step], Any], wanted: Any) -> list[Step]:
        """Return some of a state's steps. A state with many is indexed, since paths may pass it again and again."""
        if not (self._indexes and (index := self._indexes.get((state, key)))):
            if len(steps := self.successors(state)) <= MANY_STEPS:
                return [step for step in steps if key(self, step) == wanted]
            index = {}
            for step in steps:
                index.setdefault(key(self, step), []).append(step)
            if len(self._indexes) < MOST_INDEXES:
                self._indexes[state, key] = index
        return index.get(wanted, [])

    def steps_along(self, places: Sequence[Place]) -> Iterator[list[Step]]:
        """Yield, for each legal move of a path from the start, all the steps that make it."""
        state = self.initial
        for _, target in pairwise(places):
            if not (steps := self.steps_to(state, target)):
                return
            yield steps
            state = steps[0][0]

    def as_input(self) -> str:
        """Return what a whole program reads."""
        return json.dumps({name: as_lists(value()) for name, value in self.arguments().items()}) + "\n"

    def read_line(self, line: str, form: str) -> list[Any] | None:
        """Return the answer on a line that a program printed, if the line is in that form."""
        for parse in (json.loads, _literal) if line.startswith("[") else ():
            try:
                return list(parse(line))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
        return None

    def as_case(self, defaults: Keys) -> Keys:
        """Return keys that mean this puzzle when laid over a spec's defaults, or over none."""
        return self.keys

    def identity(self) -> str:
        """Return text that is the same for any two ways of writing one puzzle."""
        return repr(sorted((name, value()) for name, value in self.arguments().items()))

    def unfit(self, argument_or_form: str) -> str | None:
        """Say why this puzzle cannot serve a `call` argument or an answer form that its kind has."""
        return None

    def shortcut(self, bound: Callable[[Problem], Problem], optimal: bool) -> Path | None:
        """Solve a puzzle that is too large for a plain search. `bound` puts a problem under the limits on work."""
        raise NotImplementedError

    def draw(self, drawing: Drawing, room: Room) -> list[Line]:
        """Draw the puzzle with a path in it, as text."""
        return pictures.strip([*(drawing.legal or [self.place(self.initial)])], drawing.bad, self.show, room)

    def scene(self, places: Iterable[Place]) -> Scene:
        """Draw the puzzle in SVG, with room for at least these places."""
        return pictures.network(self, set(places), lambda place: written(place).replace(" ", ""))


class Remembering(Puzzle):
    """A puzzle whose steps are slow to work out. A small one is searched many times over."""

    @cached_property
    def _remembered(self) -> dict[State, Sequence[Step]]:
        return {}

    def successors(self, state: State) -> Sequence[Step]:
        if (steps := self._remembered.get(state)) is None:
            steps = self.work_out(state)
            if len(self._remembered) < MOST_REMEMBERED and len(steps) < 50:
                self._remembered[state] = steps
        return steps

    @abstractmethod
    def work_out(self, state: State) -> Sequence[Step]: ...


def _place_of(puzzle: Puzzle, step: Step) -> Place:
    return puzzle.place(step[0])


def _action_of(puzzle: Puzzle, step: Step) -> Any:
    return step[1]


def share_an_action(steps: Sequence[Step]) -> bool:
    """Return whether one action leads to two states."""
    return len({action for _, action, _ in steps}) < len({step[:2] for step in steps})


def cheapest(steps: Iterable[Step]) -> Step:
    return min(steps, key=lambda step: step[2])


def _literal(line: str) -> Any:
    """Read a list as Python prints it."""
    tree = ast.parse(line.replace("frozenset()", "set()").replace("frozenset({", "({"), mode="eval")

    def data(value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return [data(item) for item in value]
        if isinstance(value, (bytes, complex, dict, type(...))):
            raise ValueError
        return to_json(frozenset(value)) if isinstance(value, set) else value

    return data(ast.literal_eval(tree))
