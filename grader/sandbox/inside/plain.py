"""Turns whatever a student returns or raises into plain JSON."""

import os
from collections.abc import Iterable
from itertools import islice
from json import JSONEncoder
from types import FrameType
from typing import Any

from grader.sandbox.inside.wire import OTHER

MOST_FRAMES = 6


class Unusable(BaseException):
    """The answer cannot be sent."""


class Missing(BaseException):
    """The student's file lacks what the exercise calls."""


class _Encoder(JSONEncoder):
    items_left = 0

    def default(self, value: Any) -> object:
        if hasattr(value, "tolist") and not isinstance(value, type):
            return value.tolist()
        if isinstance(value, (set, frozenset)):
            return {OTHER: "set", "items": list(value)}
        if isinstance(value, (bytes, type)) or not isinstance(value, Iterable):
            return {OTHER: type(value).__name__}
        items = list(islice(value, self.items_left + 1))
        self.items_left -= len(items)
        if self.items_left < 0:
            raise Unusable("it is endless, or far longer than any path")
        return items


_encoder = _Encoder(skipkeys=True, check_circular=False, separators=(",", ":"))


def encode(value: object, most_items: int = 0) -> str:
    _encoder.items_left = most_items
    try:
        return _encoder.encode(value)
    except (RecursionError, ValueError) as error:
        # With only the encoder's frames behind it, the fault is in the value and not in a generator's code.
        if all("json" in name or name == __file__ for name, _, _ in _unwound(error)):
            raise Unusable("it contains itself, or is nested or sized beyond reason") from None
        raise


def describe(error: BaseException, folder: str) -> str:
    frames = _own(_unwound(error), folder)
    error.__traceback__ = None  # frees what the frames hold, which matters after a MemoryError
    try:
        message = str(error)
    except BaseException:
        message = ""
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(folder):
        frames += _own([(str(error.filename), error.lineno or 1, "")], folder)
        message = str(error.msg)
    kinds = [kind.__name__ for kind in type(error).__mro__]
    name = error.name if isinstance(error, ImportError) else None
    return encode({"types": kinds, "message": message[:1000], "frames": frames, "module": name})


def stack(frame: FrameType | None, folder: str) -> list[tuple[str, int, str]]:
    frames = []
    while frame:
        frames.append((frame.f_code.co_filename, frame.f_lineno or 0, frame.f_code.co_name))
        frame = frame.f_back
    return _own(frames[::-1], folder)


def _unwound(error: BaseException) -> list[tuple[str, int, str]]:
    frames, link = [], error.__traceback__
    while link:
        code = link.tb_frame.f_code
        frames.append((code.co_filename, link.tb_lineno or 0, code.co_name))
        link = link.tb_next
    return frames


def _own(frames: list[tuple[str, int, str]], folder: str) -> list[tuple[str, int, str]]:
    """The frames in the submission, each once: the outermost, and the innermost few."""
    prefix = os.path.join(folder, "")
    own = [
        (file[len(prefix) :].replace(os.sep, "/"), line, function)
        for file, line, function in list(dict.fromkeys(reversed(frames)))[::-1]
        if file.startswith(prefix)
    ]
    return own[:1] + own[1:][1 - MOST_FRAMES :]
