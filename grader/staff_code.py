"""Runs a rules or rubric file. That is staff code, with the user's rights; an error in it is told with its line."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any, TypeVar

from grader import staff_limits
from grader.errors import StaffError, StaffOverrun
from grader.words import clipped

T = TypeVar("T")
FAULTS = (Exception, SystemExit, staff_limits.Overrun)  # the ways in which a call can fail


class StaffCode:
    def __init__(self, name: str, source: bytes, beside: dict[str, bytes] | None = None) -> None:
        """Run the file. `beside` are the provided files, which it finds through `__file__` wherever it is run."""
        self.name, self.source, self.beside = name, source, beside or {}
        self.digest = hashlib.sha256(source).hexdigest()[:16]
        self._module = ModuleType(f"staff_{self.digest}")
        if b"__file__" in source:
            self._module.__file__ = self._laid_out()
        sys.modules[self._module.__name__] = self._module  # where dataclasses look for it
        staff_limits.register(vars(self._module))
        self.call(lambda: exec(compile(source, name, "exec", dont_inherit=True), vars(self._module)))

    def _laid_out(self) -> str:
        from multiprocessing.util import Finalize  # slow to import

        folder = tempfile.mkdtemp(prefix="pathgrader-staff-")
        # A lane runs this too, unlike `atexit`.
        Finalize(None, shutil.rmtree, (folder, True), exitpriority=0)
        for name, data in (self.beside | {self.name: self.source}).items():
            (file := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        return str(Path(folder, self.name))

    def __reduce__(self) -> tuple[Any, ...]:
        return StaffCode, (self.name, self.source, self.beside)

    def __repr__(self) -> str:
        return f"StaffCode({self.name!r}, {self.source!r}, {self.beside!r})"

    def member(self, name: str) -> Any:
        return getattr(self._module, name, None)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return function(*arguments)
        except FAULTS as error:
            raise self.blamed(error, function) from None

    def blamed(self, error: BaseException, function: object = None) -> StaffError:
        """Return the error with its line: where it arose, or else where the function that gave a bad value begins."""
        if isinstance(error, StaffError):
            return error
        lines = [
            line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == self.name
        ]
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        line = (lines[-1] if lines else getattr(error, "lineno", None)) or self.line_of(function)
        words = f"{type(error).__name__}: {text}"
        if isinstance(error, staff_limits.Overrun):
            words = "this call ran too long; if it is no endless loop, set TIME_LIMIT, in seconds, at the top of the file"
        elif isinstance(error, MemoryError):
            words = "this call took too much memory"
        is_overrun = isinstance(error, (staff_limits.Overrun, MemoryError, OverflowError, RecursionError))
        return (StaffOverrun if is_overrun else StaffError)(self.name, line, clipped(words, 300))

    def line_of(self, function: object) -> int:
        code = getattr(function, "__code__", None)
        return code.co_firstlineno if code and code.co_filename == self.name else 1
