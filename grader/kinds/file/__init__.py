"""An instructor's own kind of puzzle: a rules file with a class `Puzzle`."""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any

from grader.errors import StaffError
from grader.kinds.file.rules import BEGIN_AT, FilePuzzle
from grader.kinds.file.variations import FileVariations
from grader.puzzle.base import Keys
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKey, BadKeys, Kind, Setting, Variations
from grader.puzzle.values import SCALARS
from grader.staff_code import FAULTS, StaffCode
from grader.words import listed, suggestion


class FileKind(Kind):
    def __init__(self, name: str, source: bytes, beside: dict[str, bytes] | None = None) -> None:
        self.name, self.source = name, source
        self.code = StaffCode(name, source, beside)
        self.uses_sets = any(_is_a_set(node) for node in ast.walk(ast.parse(source)))
        self.rules = self.code.member("Puzzle")
        if not callable(self.rules):
            raise StaffError(name, 1, "there is no `class Puzzle`")
        if lacking := [f"`{each}`" for each in ("successors", "is_goal") if not hasattr(self.rules, each)]:
            raise StaffError(
                name, self.code.line_of(self.rules.__init__), f"`Puzzle` has no {listed(lacking)}"
            )
        self.parameters = _parameters(self.rules)
        self.schema = {key: {} for key in self.parameters} | {
            BEGIN_AT: {"description": "A state to start from."}
        }
        if generate := getattr(self.rules, "generate", None):
            options: Keys = {key: {} for key in list(_parameters(generate))[1:]}
            takes_any = inspect.getfullargspec(generate).varkw is not None
            count = {"type": "integer", "minimum": 1, "maximum": 1000, "default": 1}
            self.schema["generate"] = {
                "type": "object",
                "additionalProperties": takes_any and {},
                "properties": options | {"count": count},
            }

    def __reduce__(self) -> tuple[Any, ...]:
        return FileKind, (self.name, self.source, self.code.beside)

    @property
    def call_without_problem(self) -> str:
        return f"solve({', '.join(self.parameters)})"

    def build(self, keys: Keys, setting: Setting) -> FilePuzzle:
        given = {key: value for key, value in keys.items() if key != BEGIN_AT}
        if mistakes := list(self._bad_names(given)):
            raise BadKeys(*mistakes)
        try:
            rules = self.rules(**deepcopy(given))
        except ValueError as error:
            raise BadKeys(BadKey((), str(error) or "the rules file refuses it")) from None
        except FAULTS as error:
            raise self.code.blamed(error) from None
        return FilePuzzle(
            self, rules, keys, {name: each.default for name, each in self.parameters.items()} | given
        )

    def generate(self, keys: Keys, dice: Dice, typed: Sequence[Any] = ()) -> Keys:
        options = {key: value for key, value in keys["generate"].items() if key != "count"}
        draw = self.rules.generate
        try:
            drawn = draw(dice.generator, **deepcopy(options))
        except ValueError as error:
            raise BadKeys(BadKey(("generate",), str(error))) from None
        except FAULTS as error:
            raise self.code.blamed(error, draw) from None
        return {key: value for key, value in keys.items() if key != "generate"} | self.as_keys(drawn, draw)

    def as_keys(self, returned: Any, function: object) -> Keys:
        """Convert keys from the rules file's own code to those that a spec would give."""

        def data(value: Any) -> Any:
            if isinstance(value, dict):
                return {data(key): data(item) for key, item in value.items()}
            if isinstance(value, (list, tuple, range)):
                return [data(item) for item in value]
            if type(value) not in SCALARS:
                raise TypeError(
                    f"a case's keys hold numbers, text, lists and dicts, not a {type(value).__name__}"
                )
            return value

        try:
            keys: Keys = data(dict(returned))
        except (TypeError, ValueError) as error:
            raise self.code.blamed(error, function) from None
        return keys

    def variations(
        self, puzzles: Sequence[Any], arguments: Sequence[str], recipes: Sequence[Keys]
    ) -> Variations:
        return FileVariations(puzzles, arguments, recipes)

    def _bad_names(self, keys: Keys) -> Iterator[BadKey]:
        for key in keys.keys() - self.parameters.keys():
            yield BadKey((key,), f"unknown key `{key}`; {suggestion(key, self.parameters)}")
        for name, parameter in self.parameters.items():
            if name not in keys and parameter.default is parameter.empty:
                yield BadKey((), f"the key `{name}` is missing")


def _is_a_set(node: ast.AST) -> bool:
    return isinstance(node, (ast.Set, ast.SetComp)) or getattr(node, "id", "") in ("set", "frozenset")


def _parameters(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    every = inspect.signature(function).parameters.items()
    return {
        name: each for name, each in every if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
