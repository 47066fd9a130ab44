"""The frames that harness and worker exchange: a tag, a length, and that many bytes."""

import struct
from collections import namedtuple
from functools import cache
from marshal import dumps as _marshalled
from marshal import loads as _unmarshalled
from typing import Any

HEADER = struct.Struct("<cI")

# To the worker, as marshal data.
SETUP = b"S"  # always the first: which files are whose, and what to call
LOAD = b"L"  # run the top level
CALL = b"C"  # call the function
AGAIN = b"A"  # some CALLs follow, each to run the top level again first; the ANSWER holds the frames of their replies
EXECUTE = b"X"  # become a whole program; what follows on the pipe of replies is its output
TRACE = b"T"  # in place of LOAD: run the CALL that follows under the tracer, and answer with the trace
REPLY = b"R"  # to a QUESTION

# From the worker. The first frame is sent before any student code has run, so it alone is believed. The rest are JSON.
READY = b"r"
STATEMENT = b"s"  # during a LOAD: this top-level statement will run once there is a REPLY
QUESTION = b"q"  # during a CALL: the number of a state whose successors are not known yet
LOG = b"l"  # just before a call's reply: all that was asked of its `problem`. It is an array, not JSON
ANSWER = b"a"
ERROR = b"e"
POSITION = b"p"  # where the code was, in reply to WHERE_SIGNAL

WHERE_SIGNAL = "SIGXCPU"  # not SIGTERM, which someone else may send

EXCEPTION_MARK = "\0exception "  # on a script's standard error, before the JSON of what it raised

OTHER = "\0"  # the key under which an answer names a type that JSON lacks


def frame(tag: bytes, body: bytes) -> bytes:
    return HEADER.pack(tag, len(body)) + body


def take_frame(data: bytearray) -> tuple[bytes, bytes] | None:
    """Remove the first frame, if it is whole, and return its tag and body."""
    if len(data) < HEADER.size:
        return None
    tag, length = HEADER.unpack_from(data)
    if len(data) < (end := HEADER.size + length):
        return None
    body = bytes(data[HEADER.size : end])
    del data[:end]
    return tag, body


def dumps(value: Any) -> bytes:
    """Encode plain data, named tuples included. Version 2 shares no objects, so changing one argument changes no other."""
    try:
        return b"p" + _marshalled(value, 2)
    except ValueError:
        return b"n" + _marshalled(_converted(value, _tagged), 2)


def has_named_tuples(data: bytes) -> bool:
    return data[:1] == b"n"


def loads(data: bytes) -> Any:
    value = _unmarshalled(memoryview(data)[1:])
    return _converted(value, _named) if has_named_tuples(data) else value


def _converted(value: Any, convert_tuple: Any) -> Any:
    if isinstance(value, dict):
        return dict(_converted(list(value.items()), convert_tuple))
    if isinstance(value, (list, tuple, frozenset)):
        items = [_converted(item, convert_tuple) for item in value]
        return convert_tuple(value, items) if isinstance(value, tuple) else type(value)(items)
    return value


def _tagged(original: Any, items: list[Any]) -> tuple[Any, ...]:
    fields = getattr(original, "_fields", None)
    return (..., type(original).__name__, " ".join(fields), *items) if fields else tuple(items)


def _named(original: Any, items: list[Any]) -> Any:
    return named_class(*items[1:3])._make(items[3:]) if items and items[0] is ... else tuple(items)


@cache
def named_class(name: str, fields: str) -> Any:
    return namedtuple(name, fields, rename=True)
