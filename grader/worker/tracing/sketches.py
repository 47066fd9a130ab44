"""A solver's values, made small and plain enough to send in a trace."""

import contextlib
import reprlib
from collections import deque
from collections.abc import Iterable
from functools import cache
from marshal import dumps
from types import FunctionType, ModuleType
from typing import Any

from grader.worker.operands import UNKNOWN
from grader.worker.problem import Problem

CONTAINERS = (list, set, dict, deque)
LARGE = 10**15


class Sketchbook:
    """Numbers the sketches, so that each is made, sent and read only once."""

    def __init__(self) -> None:
        self.sketches: list[Any] = [None]
        self._numbers = {dumps(None, 2): 0}  # by their bytes, since 1 and True are equal
        self._of_plain: dict[bytes, int] = {}

    def number(self, value: Any, depth: int = 5) -> int:
        try:
            key = dumps((value, depth), 2)
        except ValueError:  # it holds an object
            return self._add(sketch(value, depth))
        if key not in self._of_plain:
            self._of_plain[key] = self._add(sketch(value, depth))
        return self._of_plain[key]

    def _add(self, drawn: Any) -> int:
        if (number := self._numbers.setdefault(dumps(drawn, 2), len(self.sketches))) == len(self.sketches):
            self.sketches.append(drawn)
        return number


def sketch(value: Any, depth: int) -> Any:
    """Return plain, hashable data. An object is its fields, but for its parent; a path is its two ends; all else is None."""
    kind: type = type(value)
    if kind is int or kind is bool:
        return value if abs(value) < LARGE else None
    if isinstance(value, float):
        return float(value) if abs(value) < LARGE else None
    if isinstance(value, str):
        return str.__str__(value) if len(value) < 200 else None
    if not depth or value is None or value is UNKNOWN:
        return None
    if isinstance(value, (list, tuple, deque)):
        is_path = (
            len(value) > 2
            and kind is not tuple
            and type(value[0]) is type(value[-1]) is type(value[1]) not in (int, bool, str)
        )
        return _sketches((value[0], value[-1]) if is_path or len(value) > 60 else value, depth)
    if isinstance(value, (set, frozenset)):
        return frozenset(_sketches(value, depth)) if len(value) <= 30 else None
    if isinstance(value, dict):
        return _sketches(value.values(), depth) if len(value) <= 8 else None
    if isinstance(value, (type, FunctionType, ModuleType, Problem)):
        return None
    if _is_for_whole_numbers(kind):
        return int(value)
    if kind.__name__ == "ndarray":
        return sketch(value.tolist(), depth) if value.ndim == 1 and value.size <= 8 else None
    fields = [item for item in fields_of(value).values() if type(item) is not kind and item is not None]
    return _sketches(fields[:10], depth) or None


@cache
def _is_for_whole_numbers(kind: type) -> bool:
    """Return whether it is a type of integer, as numpy's are."""
    return hasattr(kind, "__index__") and not hasattr(kind, "__len__")


def _sketches(items: Iterable[Any], depth: int) -> tuple[Any, ...]:
    return tuple(
        [item if type(item) is int and -LARGE < item < LARGE else sketch(item, depth - 1) for item in items]
    )


def without_bulk(value: Any) -> Any:
    """Return the value, with None in place of a grid or a collection of states, since neither is one state."""
    if type(value) is tuple:
        return tuple([None if isinstance(item, CONTAINERS) and _is_bulky(item) else item for item in value])
    return None if value is UNKNOWN or (isinstance(value, CONTAINERS) and _is_bulky(value)) else value


def _is_bulky(container: Any) -> bool:
    return len(container) > 8 or any(isinstance(item, (*CONTAINERS, tuple)) for item in container)


def fields_of(value: Any) -> dict[str, Any]:
    return getattr(value, "__dict__", None) or {
        name: getattr(value, name, None) for name in getattr(value, "__slots__", ())
    }


def in_words(value: Any) -> str:
    kind: type = type(value)
    if kind is tuple and all(_is_for_whole_numbers(each) for each in map(type, value)):
        value = tuple(item if isinstance(item, int) else int(item) for item in value)
    value = int(value) if _is_for_whole_numbers(kind) and not isinstance(value, int) else value
    is_plain = value is None or isinstance(value, (int, float, str, tuple, *CONTAINERS))
    with contextlib.suppress(Exception):
        if is_plain and len(text := reprlib.repr(value)) <= 40 and "<" not in text:
            return text
    return f"a {kind.__name__}"


def as_number(value: Any) -> float | None:
    return number if hasattr(value, "real") and type(number := sketch(value, 1)) in (int, float) else None
