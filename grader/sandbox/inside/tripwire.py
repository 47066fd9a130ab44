"""Observes whether a case could have left anything for the next one, so that a process is reused only if not.

A submission's own modules are made afresh for each case. All that else outlasts a case (a standard module, a
file, the environment, a thread, a signal handler) is reached through a module's attribute, a built-in or `open`.
So each of those doors has a wire across it, and anything that is not known to be harmless trips it.
"""

import builtins
import sys
from types import BuiltinFunctionType, ModuleType
from typing import Any

CONSTANTS = (int, float, str, bytes, bool, type(None))
# What these define in C keeps nothing between calls.
PURE_MODULES = {"_bisect", "_collections", "_functools", "_heapq", "_operator"}
PURE_MODULES |= {"collections", "functools", "itertools", "math", "operator"}
# The recursion limit is set again for each case.
HARMLESS_NAMES = {"setrecursionlimit", "getrecursionlimit"}
HARMLESS_NAMES |= {"__spec__", "__path__", "_find_and_load", "_handle_fromlist"}  # read by `import` itself
CLOCKS = {"time", "monotonic", "perf_counter"}
IMMUTABLE_TYPE = 1 << 8
MOST_READS = 20_000  # watching a read takes time, and by now that outweighs a new process

_read, _frame, _open = ModuleType.__getattribute__, sys._getframe, open
_reads_left: int | None = None  # None between cases, and 0 once the wire is tripped
_namespaces: list[tuple[Any, dict[str, Any]]] = []
_our_globals: set[int] = set()


class _Wired(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        global _reads_left
        value = _read(self, name)
        if _reads_left:
            _reads_left = _reads_left - 1 if _is_harmless(name, value) or _caller_is_ours() else 0
        elif _reads_left == 0:
            ModuleType.__setattr__(self, "__class__", ModuleType)  # back to full speed
        return value

    def __setattr__(self, name: str, value: object) -> None:
        if not _caller_is_ours():
            _trip()
        ModuleType.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        _trip()
        ModuleType.__delattr__(self, name)


class _Open:
    """An object, as the real `open` is not a method when a class keeps it."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if not _caller_is_ours():
            _trip()
        return _open(*arguments, **keywords)


def _trip() -> None:
    if _reads_left:
        give_up()


def give_up() -> None:
    """This process will not be used again, so its modules may go back to full speed."""
    global _reads_left
    _reads_left = 0


def _caller_is_ours() -> bool:
    """The standard library counts as ours: a solver cannot call it without tripping the wire first."""
    return id(_frame(2).f_globals) in _our_globals


def _is_harmless(name: str, value: Any) -> bool:
    kind = type(value)
    if kind is BuiltinFunctionType or (kind is type and value.__flags__ & IMMUTABLE_TYPE):
        return value.__module__ in PURE_MODULES or name in HARMLESS_NAMES or name in CLOCKS
    return kind in CONSTANTS or kind is _Wired or name in HARMLESS_NAMES


def install(*handed_classes: type) -> None:
    """`handed_classes` are those of the harness's objects that a solver is given."""
    vars(builtins)["open"] = opener = _Open()
    shared = [builtins, exit, quit, opener, _Open, _Wired, *handed_classes]
    _namespaces.extend((each, dict(vars(each))) for each in shared)
    for module in sys.modules.values():
        _our_globals.add(id(getattr(module, "__dict__", None)))
        if type(module) is ModuleType:
            module.__class__ = _Wired


def watch() -> None:
    global _reads_left
    _reads_left = MOST_READS if _namespaces else 0


def is_intact() -> bool:
    return (
        bool(_reads_left)
        and not sys.stdin.closed
        and all(vars(each) == before for each, before in _namespaces)
    )
