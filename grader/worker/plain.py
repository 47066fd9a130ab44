"""Turns whatever a student returns into plain JSON."""

from collections.abc import Iterable
from itertools import islice
from json import JSONEncoder
from traceback import walk_tb
from typing import Any

from grader.sandbox.inside.wire import OTHER

CONTAINERS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
MOST_DEPTH = 100


class UnsendableAnswer(BaseException):
    """The answer cannot be sent."""


class _Encoder(JSONEncoder):
    items_left = 0

    def default(self, value: Any) -> object:
        if hasattr(value, "tolist") and not isinstance(value, type):
            return value.tolist()
        if isinstance(value, (set, frozenset)):
            return {OTHER: "set", "items": list(value)}
        if hasattr(type(value), "__float__") and not isinstance(value, complex):  # a Fraction, or a Decimal
            return float(value)
        if isinstance(value, (bytes, type)) or not isinstance(value, Iterable):
            return {OTHER: type(value).__name__}
        items = list(islice(value, self.items_left + 1))
        self.items_left -= len(items)
        if self.items_left < 0:
            raise UnsendableAnswer("it is endless, or far longer than any path")
        return items


_encoder = _Encoder(skipkeys=True, check_circular=False, separators=(",", ":"))


def encode(value: object, most_items: int = 0) -> str:
    _encoder.items_left = most_items
    try:
        return _encoder.encode(value)
    except (RecursionError, ValueError) as error:
        # With only the encoder's frames behind it, the fault is in the value and not in a generator's code.
        files = {frame.f_code.co_filename for frame, _ in walk_tb(error.__traceback__)}
        if all("json" in file or file == __file__ for file in files):
            raise UnsendableAnswer("it contains itself, or is nested or sized beyond reason") from None
        raise


def tagged(value: object, most_items: int) -> object:
    """Convert a value to JSON from which `from_tagged` gets back tuples, sets and dicts as they were."""

    def convert(value: Any, depth: int) -> object:
        if depth > MOST_DEPTH:
            raise UnsendableAnswer("it contains itself, or is nested beyond reason")
        if value is None or isinstance(value, (str, int, float)):
            return value
        name = next((name for name, kind in CONTAINERS.items() if isinstance(value, kind)), None)
        if name is None:
            other = _encoder.default(value)
            return other if isinstance(other, dict) else convert(other, depth + 1)
        items = [convert(item, depth + 1) for item in (map(list, value.items()) if name == "dict" else value)]
        return items if name == "list" else {OTHER: name, "items": items}

    _encoder.items_left = most_items
    return convert(value, 0)


def from_tagged(value: Any) -> Any:
    if isinstance(value, list):
        return [from_tagged(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "items" not in value:
        raise UnsendableAnswer(f"it has a {value[OTHER]!s:.40} in it")
    return CONTAINERS[value[OTHER]](from_tagged(value["items"]))
