"""A kind of puzzle: how its cases are written, drawn at random, and varied."""

import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from grader.puzzle.base import Keys, Puzzle
from grader.puzzle.dice import Dice


class BadKey(NamedTuple):
    """A mistake in a puzzle's keys."""

    where: tuple[str | int, ...]
    message: str
    row: int | None = None  # the line within a block of text
    file: str = ""  # that the row is in, if it is not the key `file`'s


class BadKeys(Exception):
    def __init__(self, *mistakes: BadKey) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes


def _no_file(name: str) -> str:
    raise FileNotFoundError(name)


class Setting(NamedTuple):
    """What a puzzle may need to know of the spec around it."""

    read_file: Callable[[str], str] = _no_file
    expect_unsolvable: bool = False
    is_typed: bool = False  # a person wrote the keys, perhaps in a form that could be read two ways


class Form(NamedTuple):
    """A way to write an answer."""

    description: str
    example: str  # as a program prints it
    lists_moves: bool = False  # or else it lists places, from the start on


class Variations(ABC):
    """Makes puzzles like some given ones, for counterexamples and for `verify`."""

    def __init__(self, puzzles: Sequence[Any], arguments: Sequence[str], recipes: Sequence[Keys]) -> None:
        """Take the exercise's puzzles, the smallest first. `arguments` are those of the call,
        and `recipes` the keys of the entries that have `generate`."""
        self.puzzles, self.arguments, self.recipes = puzzles, set(arguments), recipes

    def traits(self, puzzle: Any) -> set[object]:
        """Return what a solver must cope with here. A variation may have only traits that some case has."""
        return set()

    def bulk(self, puzzle: Any) -> tuple[float, ...]:
        """Return a key that orders puzzles from the simplest. Ties go to the one that the reference solves sooner."""
        return ()

    @abstractmethod
    def smaller(self, puzzle: Any, solution: Sequence[Any]) -> Iterable[Keys]:
        """Return smaller puzzles, the boldest cuts first. `solution` is a best path, if there is one."""

    @abstractmethod
    def fresh(self, dice: Dice, scale: int) -> Keys | None:
        """Draw a new puzzle, whose size grows with the scale, from 1."""


class Kind(ABC):
    name: str
    forms: ClassVar[dict[str, Form]] = {  # the first is the default
        "states": Form("a list of the states from the start to a goal", "a JSON list"),
        "actions": Form("a list of the actions to take", "a JSON list", lists_moves=True),
    }
    state_form = "states"  # the form that lists the states of a `problem`
    default_call = "solve(problem)"
    heuristic_call = "h(state)"
    alternatives: tuple[str, ...] = ()  # keys of which a case's own displaces all the defaults'
    merged: tuple[str, ...] = ()  # mappings with fixed entries, so that overriding one entry keeps the others
    shared: tuple[
        str, ...
    ] = ()  # keys that a written spec moves to `defaults`, if all its cases agree on them
    traps: ClassVar[
        Keys
    ] = {}  # a case that catches the classic bugs of searches by cost, if the kind has one
    source: bytes | None = None  # of a rules file

    @property
    def call_without_problem(self) -> str:
        return self.default_call

    @cached_property
    def schema(self) -> dict[str, Any]:
        """Return the JSON Schema of each of its keys."""
        file = Path(str(sys.modules[type(self).__module__].__file__)).with_name("schema.json")
        properties: dict[str, Any] = json.loads(file.read_bytes())
        return properties

    @abstractmethod
    def build(self, keys: Keys, setting: Setting) -> Puzzle:
        """Build a puzzle from keys that fit the schema. Raise BadKeys."""

    @abstractmethod
    def generate(self, keys: Keys, dice: Dice, typed: Sequence[Any] = ()) -> Keys:
        """Replace the key `generate` with a drawn puzzle. `typed` are the exercise's other puzzles."""

    @abstractmethod
    def variations(
        self, puzzles: Sequence[Any], arguments: Sequence[str], recipes: Sequence[Keys]
    ) -> Variations: ...

    def fitted(self, arguments: tuple[str, ...], puzzles: Sequence[Any]) -> tuple[str, ...]:
        """Return the arguments of a default call, changed if these puzzles need it."""
        return arguments

    def from_bare_file(self, name: str, text: str, overrides: Keys) -> tuple[Puzzle, str] | None:
        """Return a puzzle and its answer form, if this kind has files that make sense with no spec. Raise BadKeys."""
        return None

    def disagreements(self, puzzles: dict[str, Any], arguments: Sequence[str], form: str) -> Iterator[str]:
        """Say why no one solver could serve all of these cases, given by name."""
        return iter(())
