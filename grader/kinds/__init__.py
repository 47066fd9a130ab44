"""The kinds of puzzle. Each built-in one is a folder here, and an instructor's own is a rules file."""

from importlib import import_module
from pathlib import Path

from grader.puzzle.base import Keys, Puzzle
from grader.puzzle.kind import Kind, Setting

BUILT_IN = ("maze", "river", "graph")


def built_in(name: str) -> Kind:
    kind: Kind = import_module(f"grader.kinds.{name}").KIND
    return kind


def puzzle(kind: str, keys: Keys) -> Puzzle:
    """Build a puzzle from a case's keys. It is a `problem`, for trying a solver in a debugger."""
    from grader.kinds.file import FileKind

    found = built_in(kind) if kind in BUILT_IN else FileKind(kind, Path(kind).read_bytes())
    return found.build(keys, Setting(expect_unsolvable=True))
