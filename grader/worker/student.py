"""Imports a submission much as `python solver.py` would, but goes on past a top-level statement that fails."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from itertools import takewhile
from traceback import walk_stack
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader.worker import toplevel
from grader.worker.toplevel import Statement

# Python has these loaded before any script runs, so a file of the same name does not replace them.
UNSHADOWED = {*sys.builtin_module_names, "__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat"}
# Stands for the top folder, for relative imports. No file can be imported by this name.
ROOT_PACKAGE = "<submission>"


class Missing(BaseException):
    """The student's file lacks the function that the exercise calls."""


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, run: Callable[[ModuleType, str], None]) -> None:
        super().__init__(name, path)
        self._run = run

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return ModuleType(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        self._run(module, self.path)


class Student:
    def __init__(self, setup: dict[str, Any], is_confined: bool) -> None:
        self.is_confined = is_confined
        self._top = os.getcwd()
        self.folder = os.path.normpath(os.path.join(self._top, setup["home"]))
        os.chdir(self.folder)
        self._setup = setup
        self.file = self._path_of(setup["submit"])
        self.module_name = os.path.basename(self.file).removesuffix(".py")
        self._staff = set(map(self._path_of, setup["provided"]))
        self._cells = list(map(self._path_of, setup["cells"]))
        self._skipped = {(self._path_of(file), number) for file, number in setup["skipped"]}

        outer = [
            os.path.join(self._top, *setup["home"].split("/")[:n])
            for n in range(setup["home"].count("/") + 1)
        ]
        self._search = [*dict.fromkeys([os.path.dirname(self.file), self.folder, *sys.path, *outer])]
        beside = {name.removesuffix(".py") for name in os.listdir(self._search[0]) if self._is_module(name)}
        # Looking over every module would copy each page that this process shares with its server.
        if shadowed := {name for name in beside if name in sys.modules and name not in UNSHADOWED}:
            for name in [name for name in sys.modules if name.partition(".")[0] in shadowed]:
                del sys.modules[name]
        sys.argv = [setup["submit"]]
        sys.path_hooks.insert(0, self._finder)

        self.on_statement: Callable[[Statement], None] = lambda statement: None
        self.on_failure: Callable[[Statement, BaseException], None] = lambda statement, error: None
        self.adapter: ModuleType | None = None
        self.function: Any = None
        self.modules: list[ModuleType] = []  # the student's own
        self.executed: list[Statement] = []
        self.passed_over: list[Statement] = []  # those that failed, or were not tried
        # Whether we import the solver for an adapter, which may mean to run it as a script.
        self.is_unasked = False
        self.was_entered = False  # whether the staff's code has got as far as calling the student's
        self.ran_as_script = False  # or as far as running their file, as `runpy` and `exec` do

    def file_of(self, code: CodeType) -> str:
        """Return the full path of the file that some code came from, however it was named when it was compiled."""
        is_by_exec = code.co_filename == "<string>" and code in toplevel.codes_in(self.file)
        return self.file if is_by_exec else self.resolved(code.co_filename)

    def resolved(self, path: str) -> str:
        if os.path.isabs(path) or path.startswith("<"):
            return os.path.normpath(path)
        return next(filter(os.path.isfile, (os.path.abspath(path), self._path_of(path))), path)

    def is_own(self, path: str) -> bool:
        return path.startswith(self._top + os.sep) and path not in self._staff

    def is_staffs(self, path: str) -> bool:
        return path in self._staff

    def defines(self, value: object) -> bool:
        """Return whether it is a module of the student's, something defined there, or an instance of that."""
        home = getattr(value, "__name__" if isinstance(value, ModuleType) else "__module__", None)
        return any(home == module.__name__ for module in self.modules)

    def skipped_binding(self, name: str) -> Statement | None:
        """Return the skipped statement that would have set a name."""
        return toplevel.last_to_bind(name, self.passed_over)

    def name_of(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def load(self) -> None:
        self._begin()
        if adapter := self._setup["adapter"]:
            sys.settrace(self._note_entry)
            # An adapter may import the solver only when called, but its top level is never a case's cost.
            module = self.adapter = import_module(adapter)
            if self.module_name not in sys.modules:
                self.is_unasked = True
                self._run_solver(self.module_name)
        else:
            module = self._run_solver(self.module_name)
        self.function = getattr(module, self._setup["function"], None)
        if not callable(self.function):
            raise Missing(self._setup["function"])
        if adapter:
            self.was_entered = self.ran_as_script = False
            sys.settrace(self._note_entry)

    def run_as_main(self) -> None:
        self._begin()
        self._run_solver("__main__")

    def unload(self) -> None:
        """Drop the modules of the submission and of the provided files, so that they run afresh."""
        self.modules, self.executed, self.passed_over = [], [], []
        # Packages go last, since a namespace package finds its path through its parent.
        for name in sorted(takewhile(ROOT_PACKAGE.__ne__, reversed(sys.modules)), reverse=True):
            names = getattr(sys.modules[name], "__dict__", {})
            places = [names["__file__"]] if names.get("__file__") else names.get("__path__", ())
            if any(os.path.abspath(place).startswith(self._top) for place in places):
                del sys.modules[name]

    def _begin(self) -> None:
        sys.path[:] = self._search
        root = sys.modules[ROOT_PACKAGE] = ModuleType(ROOT_PACKAGE)
        vars(root).update(__path__=[self._top], __file__=None, __getattr__=self._from_top_package)

    def _path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.folder, name))

    def _is_module(self, name: str) -> bool:
        return name.endswith(".py") or os.path.isfile(os.path.join(self._search[0], name, "__init__.py"))

    def _finder(self, path: str) -> FileFinder:
        if not os.path.abspath(path).startswith(self._top) or os.path.isfile(path):
            raise ImportError(path)
        loader: Any = lambda name, file: Loader(name, file, self._run)  # noqa: E731
        return FileFinder(os.path.abspath(path), (loader, [".py"]))

    def _run_solver(self, name: str) -> ModuleType:
        # Not through import: that is slower, and the file's name need not be one that import accepts.
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = self.file
        self._run(module, self.file)
        return module

    def _run(self, module: ModuleType, path: str) -> None:
        if path in self._staff:
            exec(toplevel.whole(path), vars(module))
            return
        if not module.__package__:
            folders = os.path.dirname(path)[len(self._top) :].replace(os.sep, ".")
            module.__package__ = ROOT_PACKAGE + folders
            loader = SourceFileLoader(module.__name__, path)  # for `runpy`
            module.__spec__ = ModuleSpec(f"{module.__package__}.{module.__name__}", loader, origin=path)
        self.modules.append(module)
        if path == self.file and self._cells:
            vars(module)["display"] = print  # which every notebook has
            statements = toplevel.notebook_statements(tuple(self._cells))
        else:
            statements = toplevel.statements(path)
        for statement in statements:
            self._execute(statement, module)

    def _execute(self, statement: Statement, module: ModuleType) -> None:
        if statement[:2] in self._skipped:
            self.passed_over.append(statement)
            return
        self.on_statement(statement)
        try:
            if isinstance(statement.code, SyntaxError):
                raise statement.code
            exec(statement.code, vars(module))
            self.executed.append(statement)
        except BaseException as error:
            if module.__name__ == "__main__" and not statement.is_import:  # a whole program is all top level
                raise
            if isinstance(error, ImportError) and self._importer_would_catch():
                raise
            self.on_failure(statement, error)
            self.passed_over.append(statement)

    def _importer_would_catch(self) -> bool:
        """Return whether this module is being imported in a `try`, which may have a fallback."""
        frames = ((self.file_of(frame.f_code), line) for frame, line in walk_stack(sys._getframe()))
        return any(toplevel.is_in_a_try(path, line) for path, line in frames if self.is_own(path))

    def _from_top_package(self, name: str) -> object:
        """Look a name up in the top folder's __init__.py, which runs only if a relative import needs it."""
        if name.startswith("__") or not os.path.isfile(os.path.join(self._top, "__init__.py")):
            raise AttributeError(name)
        return getattr(import_module(f"{ROOT_PACKAGE}.__init__"), name)

    def _note_entry(self, frame: FrameType, event: str, argument: object) -> None:
        if not self.is_own(self.file_of(frame.f_code)):
            return
        is_imported = any(frame.f_globals is vars(module) for module in self.modules)
        if frame.f_code.co_name != "<module>" or not is_imported:
            self.was_entered, self.ran_as_script = True, frame.f_code.co_name == "<module>"
            sys.settrace(None)
