"""Imports a submission much as `python solver.py` would, but afresh for each case."""

import os
import random
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import decode_source
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grader.sandbox.inside.plain import Missing

# Python has these loaded before any script runs, so a file of the same name does not replace them.
UNSHADOWED = {*sys.builtin_module_names, "__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}

IMPORT_DEPTH = 10_100

_loaded: set[str] = set()


@cache
def _compiled(path: str) -> CodeType:
    with open(path, "rb") as file:
        source = file.read()
    try:
        # Given bytes, compile() would let a comment in another encoding through, where `python` does not.
        return compile(source if source.isascii() else decode_source(source), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", None), getattr(error, "msg", str(error))
        kind = type(error) if isinstance(error, SyntaxError) else SyntaxError
        raise kind(message, (path, line or 1, 1, "")) from None


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        _loaded.add(fullname.partition(".")[0])
        return _compiled(self.path)


class Student:
    def __init__(self, folder: str, submit: str, adapter: str | None, function: str, own: list[str]) -> None:
        self._folder = folder
        self._submit, self._adapter, self._function_name = submit, adapter, function
        self._file = os.path.join(folder, *submit.split("/"))
        self._name = os.path.basename(self._file)[: -len(".py")]
        self._path = [*dict.fromkeys([os.path.dirname(self._file), folder]), *sys.path]
        self._numpy = sys.modules.get("numpy.random")
        self._streams: list[object] = []
        sys.argv = [submit]
        sys.path_hooks.insert(0, self._finder)
        _loaded.update(name for name in own if name in sys.modules and name not in UNSHADOWED)

    def _finder(self, path: str) -> FileFinder:
        if not os.path.abspath(path).startswith(self._folder):
            raise ImportError(path)
        return FileFinder(os.path.abspath(path), (_Loader, [".py"]))

    def load(self) -> object:
        """Returns the notes that a notebook's module leaves."""
        self._reset()
        if self._adapter:
            sys.modules.pop(self._name, None)
            module = self._blaming_gaps(import_module, self._adapter)
            # An adapter may import the solver only when called, but its top level is never a case's cost.
            if self._name not in sys.modules:
                self._run_solver()
        else:
            module = self._run_solver()
        self._function: Any = getattr(module, self._function_name, None)
        if not callable(self._function):
            names = [name for name, value in vars(module).items() if isinstance(value, FunctionType)]
            raise Missing("\n".join([" ".join([self._function_name, *names]), *self._notes()]))
        return self._notes()

    def run_as_main(self, depth: int) -> None:
        self._reset()
        sys.setrecursionlimit(depth)
        self._name = "__main__"
        self._run_solver()

    def _reset(self) -> None:
        if _loaded:
            for name in [name for name in sys.modules if name.partition(".")[0] in _loaded]:
                del sys.modules[name]
            _loaded.clear()
        sys.path[:] = self._path
        self._streams += sys.stdout, sys.stderr  # a wrapper that was let go would close the stream beneath it
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        sys.setrecursionlimit(IMPORT_DEPTH)
        self._seed()

    def _notes(self) -> list[str]:
        notes = getattr(sys.modules.get(self._name), "__dict__", {}).get("__notes__")
        return [str(note)[:200] for note in notes[:20]] if isinstance(notes, list) else []

    def call(self, arguments: list[Any], each_at: int | None, reload: bool, depth: int) -> object:
        if reload:
            self.load()
        sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
        if each_at is None:
            return self._blaming_gaps(self._function, *arguments)
        before, after = arguments[:each_at], arguments[each_at + 1 :]
        return [self._blaming_gaps(self._function, *before, item, *after) for item in arguments[each_at]]

    def _run_solver(self) -> ModuleType:
        # Not through import: that is slower, and the file's name need not be one that import accepts.
        module = sys.modules[self._name] = ModuleType(self._name)
        module.__file__ = self._file
        exec(_compiled(self._file), vars(module))
        return module

    def _blaming_gaps(self, action: Callable[..., Any], *arguments: object) -> Any:
        """An adapter that finds no such function in the solver has found it missing, not crashed."""
        try:
            return action(*arguments)
        except AttributeError as error:
            if self._adapter and error.obj is not None and error.obj is sys.modules.get(self._name):
                raise Missing(error.name) from None
            raise
        except ImportError as error:
            if self._adapter and error.name == self._name and str(error).startswith("cannot import name"):
                raise Missing(str(error).split("'")[1]) from None
            raise

    def _seed(self) -> None:
        random.seed(0)
        if self._numpy:
            self._numpy.seed(0)
