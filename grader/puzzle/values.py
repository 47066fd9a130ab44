"""States, actions and answers are plain data. These convert it to and from JSON, and put it into words."""

import math
import re
from typing import Any

from grader.sandbox.inside.wire import OTHER
from grader.words import clipped

TUPLE = re.compile(r"\(([-\d, ]*)\)", re.ASCII)
MOST_WRITTEN_BITS = 2000  # Python refuses to write out very long numbers
SCALARS = (int, float, str, bool, type(None))


class Malformed(Exception):
    """An answer is not of the stated form."""


def from_json(value: Any, what: str = "it") -> Any:
    """Convert an answer's JSON, in which a list stands for a tuple and a set for a frozenset."""
    if isinstance(value, list):
        return tuple([item if type(item) is int else from_json(item, what) for item in value])
    if not isinstance(value, dict):
        return value
    if OTHER not in value or not isinstance(value.get("items"), list):
        raise Malformed(f"{what} has {shown(value)} in it")
    return frozenset(from_json(value["items"], what))


def to_json(value: Any) -> Any:
    if isinstance(value, frozenset):
        return {OTHER: "set", "items": [to_json(item) for item in _in_order(value)]}
    return [to_json(item) for item in value] if isinstance(value, (tuple, list)) else value


def as_lists(value: Any) -> Any:
    """Convert a value to the lists that a spec would have."""
    if isinstance(value, dict):
        return {key: as_lists(item) for key, item in value.items()}
    if isinstance(value, (tuple, list, frozenset, set)):
        return [
            as_lists(item) for item in (_in_order(value) if isinstance(value, (set, frozenset)) else value)
        ]
    return value


def unnamed(value: Any) -> Any:
    """Return an equal value with no named tuple in it, which any process can load."""
    if isinstance(value, (tuple, frozenset)):
        return (tuple if isinstance(value, tuple) else frozenset)(map(unnamed, value))
    return value


def named_like(value: Any, example: Any) -> Any:
    """Return the value with its tuples named as those of the example are, where their shapes agree."""
    if isinstance(value, frozenset) and isinstance(example, frozenset) and example:
        return frozenset(named_like(item, next(iter(example))) for item in value)
    if isinstance(value, tuple) and isinstance(example, tuple) and len(value) == len(example):
        return getattr(example, "_make", tuple)(map(named_like, value, example))
    return value


def written(value: Any) -> str:
    """Write a state or action for a message: like `repr`, but with sets in a fixed order."""
    if isinstance(value, frozenset):
        return "{" + ", ".join(map(written, _in_order(value))) + "}"
    if isinstance(value, tuple):
        names = [f"{name}=" for name in getattr(value, "_fields", ())] or [""] * len(value)
        items = ", ".join(name + written(item) for name, item in zip(names, value, strict=True))
        return f"({items}{',' if names == [''] else ''})"
    if isinstance(value, int) and value.bit_length() > MOST_WRITTEN_BITS:
        return f"a number of about {round(value.bit_length() * math.log10(2)):,} digits"
    return repr(value)


def _in_order(items: Any) -> list[Any]:
    return sorted(
        items, key=lambda item: (item, "") if isinstance(item, (int, float)) else (0, written(item))
    )


def shown(value: object) -> str:
    """Write part of an answer's JSON, for a message."""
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
    """Read an answer as `sequence` does, but accept a set too."""
    return sequence(value.get("items", value) if isinstance(value, dict) and OTHER in value else value, what)


def whole_numbers(value: object, lengths: tuple[int, ...], what: str) -> tuple[int, ...]:
    if isinstance(value, list) and len(value) in lengths and all(map(is_whole, value)):
        return tuple(map(int, value))
    raise Malformed(f"{what} is {shown(value)}")


def tuples_on(line: str, lengths: tuple[int, ...]) -> list[Any] | None:
    """Return the states on a line such as `(0 0) (0, 1)`."""
    groups = TUPLE.findall(line)
    if re.sub(r"[][,;\s]|->", "", TUPLE.sub("", line)):
        return None
    states = [[int(number) for number in re.findall(r"-?\d{1,9}", group)] for group in groups]
    return states if all(len(state) in lengths for state in states) else None


def is_whole(value: Any) -> bool:
    return isinstance(value, (int, float)) and abs(value) < 1e15 and value % 1 == 0
