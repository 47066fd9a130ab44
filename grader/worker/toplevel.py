"""Compiles a student's file into its top-level statements, so that any one of them can be skipped."""

import __future__

import ast
import contextlib
import dis
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import decode_source
from types import CodeType
from typing import NamedTuple

FUTURE_FLAGS = __future__.annotations.compiler_flag


class Statement(NamedTuple):
    path: str
    number: int  # within its file; a line may hold several
    line: int
    code: CodeType | SyntaxError  # such as a `return` outside any function
    is_import: bool = False


@cache
def source_of(path: str) -> str:
    with open(path, "rb") as file:
        return decode_source(file.read())


@cache
def whole(path: str) -> CodeType:
    return compile(source_of(path), path, "exec", dont_inherit=True)


@cache
def codes_in(path: str) -> set[CodeType]:
    """Return the code of a file, and of all that it defines."""
    try:
        codes = [whole(path)]
    except (SyntaxError, ValueError, OSError):  # then none of it can have run
        return set()
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return set(codes)


@cache
def statements(path: str, flags: int = 0) -> list[Statement]:
    """Compile each top-level statement. Raise SyntaxError if the file cannot be parsed at all."""
    found: list[Statement] = []
    for node in parsed(path).body:
        # `import numpy, sys` still binds `sys` where there is no numpy.
        parts = [ast.Import([name]) for name in node.names] if isinstance(node, ast.Import) else [node]
        for part in parts:
            code: CodeType | SyntaxError
            try:
                code = compile(ast.Module([ast.copy_location(part, node)], []), path, "exec", flags, True)
                flags |= code.co_flags & FUTURE_FLAGS
            except SyntaxError as error:
                code = error
            is_import = isinstance(node, (ast.Import, ast.ImportFrom))
            found.append(Statement(path, len(found), node.lineno, code, is_import))
    return found


@cache
def notebook_statements(cells: tuple[str, ...]) -> list[Statement]:
    """Compile cells as Jupyter does: go on after one that cannot be parsed, and carry `__future__` imports along."""
    found: list[Statement] = []
    flags = 0
    for path in cells:
        try:
            own = statements(path, flags)
        except SyntaxError as error:
            own = [Statement(path, 0, error.lineno or 1, error)]
        for statement in own:
            flags |= getattr(statement.code, "co_flags", 0) & FUTURE_FLAGS
        found += own
    return found


def is_in_a_try(path: str, line: int) -> bool:
    tries = (node for node in ast.walk(parsed(path)) if isinstance(node, ast.Try) and node.handlers)
    return any(node.lineno <= line < node.handlers[0].lineno for node in tries)


def parsed(path: str) -> ast.Module:
    try:
        return ast.parse(source_of(path), path)
    except (SyntaxError, ValueError) as error:  # those about encodings and null bytes name no file
        line, message = getattr(error, "lineno", None), getattr(error, "msg", str(error))
        kind = type(error) if isinstance(error, SyntaxError) else SyntaxError
        raise kind(message, (path, line or 1, 1, "")) from None


def import_submodules(listed: Iterable[str], files: Iterable[str]) -> None:
    """Import the parts of listed packages that these files name, before any clock has started."""
    roots = {name.partition(".")[0] for name in listed}
    for file in files:
        with contextlib.suppress(SyntaxError, RecursionError, MemoryError):
            for name in _imported(parsed(file)):
                if name.partition(".")[0] in roots and "__main__" not in name:
                    with contextlib.suppress(BaseException):  # the solver's own import will report it
                        import_module(name)


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def last_to_bind(name: str, statements: list[Statement]) -> Statement | None:
    codes = [(each, each.code) for each in reversed(statements) if isinstance(each.code, CodeType)]
    for statement, code in codes:
        steps = dis.get_instructions(code) if name in code.co_names else ()
        if any(step.opname in ("STORE_NAME", "STORE_GLOBAL") and step.argval == name for step in steps):
            return statement
    return next((statement for statement, code in codes if ("*",) in code.co_consts), None)
