"""What the reference, the judge and the reports need from a puzzle of any kind."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from grader.puzzles.dice import Dice
from grader.sandbox.inside.wire import OTHER
from grader.words import clipped
from reference import Path, Problem, greedy
from reference.problem import State, Step

Keys = dict[str, Any]  # a case's puzzle keys, in the spec's own format
Place = tuple[int, ...]  # the part of a state that an answer spells out

TUPLE = re.compile(r"\(([-\d, ]*)\)", re.ASCII)


class Flaw(NamedTuple):
    """A mistake in a puzzle's keys."""

    where: tuple[str | int, ...]
    message: str
    row: int | None = None  # the line within a block of text


class FlawedPuzzle(Exception):
    def __init__(self, *flaws: Flaw) -> None:
        super().__init__(*flaws)
        self.flaws = flaws


class Malformed(Exception):
    """An answer is not of the stated form."""


def _no_file(name: str) -> str:
    raise FileNotFoundError(name)


class Setting(NamedTuple):
    """What a puzzle may need to know of the spec around it."""

    read_file: Callable[[str], str] = _no_file
    expect_unsolvable: bool = False


class Puzzle(ABC):
    """A search problem that can also read, write and object to answers.

    `successors` alone decides what is legal. `objection` only puts a refusal into words.
    """

    default_call: ClassVar[str]
    answer_forms: ClassVar[dict[str, str]]  # each with a description; the first is the default
    state_form: ClassVar[str]  # the form that lists the states of a `problem`
    step_noun: ClassVar[str]
    alternatives: ClassVar[tuple[str, ...]] = ()  # keys of which a case's own displaces all the defaults'

    keys: Keys  # complete and free of file names: they rebuild this puzzle anywhere
    initial: State
    size: int  # no more states than this
    branching: int  # moves tried from each state
    unit_costs: bool

    @classmethod
    @abstractmethod
    def from_spec(cls, keys: Keys, setting: Setting) -> "Puzzle":
        """Build from keys that fit the schema, or raise FlawedPuzzle."""

    @classmethod
    def generate(cls, keys: Keys, dice: Dice) -> Keys:
        """Replace the key `generate`, which a kind's schema may offer, with a drawn puzzle."""
        raise NotImplementedError

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    @abstractmethod
    def successors(self, state: State) -> Sequence[Step]: ...

    @abstractmethod
    def h(self, state: State) -> float: ...

    @abstractmethod
    def arguments(self) -> dict[str, Callable[[], object]]:
        """What a `call` may ask for, by name."""

    @abstractmethod
    def read(self, answer: object, form: str) -> list[Place]:
        """The places that an answer claims to visit, legal or not. Raises Malformed."""

    @abstractmethod
    def write(self, places: Sequence[Place], form: str) -> list[Any]:
        """The inverse of `read`."""

    @abstractmethod
    def as_input(self) -> str:
        """What a whole program reads."""

    @abstractmethod
    def read_line(self, line: str, form: str) -> list[Any] | None:
        """The answer on a line that a program printed, if the line is in that form."""

    @abstractmethod
    def name(self, place: Place, form: str) -> str:
        """A place as the student would write it."""

    @abstractmethod
    def objection(self, place: Place, target: Place, form: str) -> str:
        """Why `successors` offers no step from a place to the target."""

    @abstractmethod
    def shortfall(self, state: State, form: str) -> str:
        """Why a path may not end in this state."""

    def place(self, state: State) -> Place:
        place: Place = state
        return place

    def as_case(self, defaults: Keys) -> Keys:
        """Keys that mean this puzzle when laid over a spec's defaults, or over none."""
        return self.keys

    def unfit(self, argument_or_form: str) -> str | None:
        """Why this puzzle cannot serve a `call` argument or an answer form that its kind has."""
        return None

    def any_path(self, budgeted: Problem) -> Path | None:
        """Some solution, where the best is out of reach. `budgeted` is this puzzle with a cap on work."""
        return greedy(budgeted)


def shown(value: object) -> str:
    """Part of an answer, for a message."""
    if isinstance(value, dict):
        return f"a {clipped(str(value.get(OTHER, 'dict')), 40)}"
    if isinstance(value, list):
        items = ["[...]" if isinstance(item, list) else shown(item) for item in value[:6]]
        return clipped(f"[{', '.join(items)}{', ...' * (len(value) > 6)}]")
    return clipped(repr(value))


def sequence(value: object, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise Malformed(f"{what} is {shown(value)}")
    return value


def collection(value: object, what: str) -> list[Any]:
    """Like `sequence`, where order does not matter and so a set will do."""
    return sequence(value.get("items", value) if isinstance(value, dict) and OTHER in value else value, what)


def whole_numbers(value: object, lengths: tuple[int, ...], what: str) -> Place:
    if isinstance(value, list) and len(value) in lengths and all(map(is_whole, value)):
        return tuple(map(int, value))
    raise Malformed(f"{what} is {shown(value)}")


def tuples_on(line: str, lengths: tuple[int, ...]) -> list[Any] | None:
    """The states on a line such as `(0 0) (0, 1)`."""
    groups = TUPLE.findall(line)
    if re.sub(r"[][,;\s]|->", "", TUPLE.sub("", line)):
        return None
    states = [[int(number) for number in re.findall(r"-?\d{1,9}", group)] for group in groups]
    return states if all(len(state) in lengths for state in states) else None


def is_whole(value: Any) -> bool:
    return isinstance(value, (int, float)) and abs(value) < 1e15 and value % 1 == 0
