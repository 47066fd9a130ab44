"""Observes whether a case could have left anything for the next one, so that a process is reused only if not.

A submission's own modules are made afresh for each case. All that else outlasts a case (a standard module, a
file, the environment, a thread, a signal handler) is reached through a module's attribute, a built-in or `open`.
So each of those doors has a wire across it, and anything that is not known to be harmless trips it. A harmless
function or class that a solver could change is copied as it is handed out, and compared afterwards.
"""

import abc
import builtins
import sys
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

CONSTANTS = (int, float, str, bytes, bool, type(None))
# What these define keeps nothing between calls that could change a result. `random` is seeded for each case.
PURE_MODULES = {"abc", "bisect", "collections", "collections.abc", "copy", "dataclasses", "enum", "functools"}
PURE_MODULES |= {"heapq", "itertools", "math", "operator", "queue", "random", "re", "types", "typing"}
PURE_MODULES |= {f"_{name}" for name in PURE_MODULES}
# The recursion limit is set again for each case.
HARMLESS_NAMES = {"setrecursionlimit", "getrecursionlimit"}
HARMLESS_NAMES |= {"__spec__", "__path__", "_find_and_load", "_handle_fromlist"}  # read by `import` itself
CLOCKS = {"time", "sleep", "monotonic", "perf_counter"}
IMMUTABLE_TYPE = 1 << 8
MOST_READS = 20_000  # watching a read takes time, and by now that outweighs a new process

_read, _frame, _open = ModuleType.__getattribute__, sys._getframe, open
_reads_left: int | None = None  # None before the first case, and 0 once the wire is tripped
_namespaces: dict[int, tuple[Any, dict[str, Any]]] = {}
_registrations: object = None  # of classes with abstract ones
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
    """The standard library counts as ours: all of it that a solver can call without tripping the wire is harmless."""
    return id(_frame(2).f_globals) in _our_globals


def _is_harmless(name: str, value: Any) -> bool:
    kind = type(value)
    if kind in CONSTANTS or kind is _Wired or name in HARMLESS_NAMES:
        return True
    if kind is BuiltinFunctionType and name in CLOCKS:
        return True
    if kind is MethodType or (kind is BuiltinFunctionType and value.__module__ is None):
        return type(value.__self__).__module__ == "random"
    # Of objects that are neither functions nor classes, only such as `typing.List` hold no state.
    is_code = kind in (FunctionType, BuiltinFunctionType) or isinstance(value, type)
    if not (value.__module__ in PURE_MODULES if is_code else kind.__module__ == "typing"):
        return False
    if _needs_a_copy(value):
        owners = value.__mro__ if isinstance(value, type) else [value]
        _copy_namespaces(owners)
        _copy_namespaces(
            each
            for owner in owners
            for each in getattr(owner, "__dict__", {}).values()
            if type(each) is FunctionType
        )
    return True


def _needs_a_copy(owner: Any) -> bool:
    is_fixed = isinstance(owner, type) and owner.__flags__ & IMMUTABLE_TYPE
    return id(owner) not in _namespaces and not is_fixed and hasattr(owner, "__dict__")


def _copy_namespaces(owners: Iterable[Any]) -> None:
    for owner in filter(_needs_a_copy, owners):
        _namespaces[id(owner)] = owner, dict(vars(owner))


class _Unwired:
    """A module's names, for our own code to read at full speed."""

    def __init__(self, module: ModuleType) -> None:
        self.__dict__ = vars(module)


def install(*handed_classes: type) -> None:
    """`handed_classes` are those of the harness's objects that a solver is given."""
    global _registrations
    vars(builtins)["open"] = opener = _Open()
    _copy_namespaces([builtins, exit, quit, opener, _Open, _Wired, *handed_classes])
    _registrations = abc.get_cache_token()
    for name, module in list(sys.modules.items()):
        names = getattr(module, "__dict__", {})
        _our_globals.add(id(names))
        if name.startswith("grader.sandbox.inside."):
            names |= {key: _Unwired(each) for key, each in names.items() if isinstance(each, ModuleType)}
        elif type(module) is ModuleType:
            module.__class__ = _Wired


def watch() -> None:
    global _reads_left
    _reads_left = MOST_READS if _namespaces else 0


def is_unbroken() -> bool:
    return bool(_reads_left)


def is_intact() -> bool:
    return (
        is_unbroken()
        and not sys.stdin.closed
        and abc.get_cache_token() == _registrations
        and all(vars(each) == before for each, before in _namespaces.values())
    )
