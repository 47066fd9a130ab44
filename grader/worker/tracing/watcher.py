"""Runs a solver as a debugger would, and notes what a few of its variables hold before each step."""

import contextlib
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from operator import is_not
from types import FrameType
from typing import Any, NamedTuple

from grader.worker.student import Student
from grader.worker.tracing.contents import MOST_ENTRIES, difference
from grader.worker.tracing.events import Site
from grader.worker.tracing.headings import Heading, followed_file, headings_in, next_step
from grader.worker.tracing.sketches import CONTAINERS, Sketchbook

MOST_SKETCHES = 100_000  # of one variable's entries. After that it is left out, so that the run ends in time


class Watch(NamedTuple):
    """A value to follow, at the first of its sites whose function is running."""

    sites: list[Site]
    cells: list[tuple[Any, int]]  # of a grid: the indices of each, and the step that first marks it
    is_one_value: bool  # such as a call's arguments, and not a container of entries


class Edit(NamedTuple):
    """How a watched value differs from what it was at the step before. Entries go by their sketches."""

    step: int
    site: int | None  # None while it cannot be seen
    start: int
    removed: int
    inserted: list[int]
    last_out: int | None  # the entry that left it most recently, if it left alone


class _Follower:
    def __init__(self, watch: Watch, sketchbook: Sketchbook) -> None:
        self._sites, self._cells, self._sketchbook = (
            [Site(*each) for each in watch.sites],
            watch.cells,
            sketchbook,
        )
        self._is_one_value = watch.is_one_value
        self._codes = [compile(site.expression, "", "eval") for site in self._sites]
        self._entries: list[Any] = []
        self._numbers: list[int] = []
        self._gone: list[Any] = []  # the entries that left it most recently
        self._fixed: dict[int, tuple[int, Any]] = {}  # the sketch of each entry that cannot change, by its id
        self._unmarked: dict[int, Any] = {}  # what each cell held before its first mark
        self._sketched, self._may_change = 0, False
        self.edits = [Edit(0, None, 0, 0, [], None)]

    def look(self, step: int, running: dict[tuple[str, str], list[FrameType]]) -> None:
        site, entries, is_ordered = self._read(step, running)
        last, old, before = self.edits[-1], self._entries, self._numbers
        if (
            site == last.site
            and not self._may_change
            and len(old) == len(entries)
            and not any(map(is_not, old, entries))
        ):
            return
        self._may_change = False
        numbers = list(map(self._number, entries))
        gone = difference(old, entries)[0]
        self._gone = [] if site is None else gone or self._gone
        last_out = self._number(self._gone[0]) if len(self._gone) == 1 else None
        self._entries, self._numbers = entries, numbers if is_ordered else sorted(numbers)
        if (site, last_out, self._numbers) != (last.site, last.last_out, before):
            start = _shared(before, self._numbers)
            end = _shared(before[start:][::-1], self._numbers[start:][::-1])
            inserted = self._numbers[start : len(numbers) - end]
            self.edits.append(Edit(step, site, start, len(before) - start - end, inserted, last_out))

    def _read(
        self, step: int, running: dict[tuple[str, str], list[FrameType]]
    ) -> tuple[int | None, list[Any], bool]:
        """Return the site at which the value is seen, its entries, and whether their order is the solver's."""
        for index, site in enumerate(self._sites if self._sketched < MOST_SKETCHES else ()):
            if frames := running[site.file, site.function]:
                # The variable may not be assigned yet, or may hold something else for now.
                with contextlib.suppress(Exception):
                    value = eval(self._codes[index], frames[-1].f_globals, frames[-1].f_locals)
                    if self._cells or self._is_one_value:
                        return index, self._marked(step, value) if self._cells else [value], True
                    if isinstance(value, CONTAINERS) and len(value) <= MOST_ENTRIES:
                        return index, list(value), not isinstance(value, set)
        return None, [], True

    def _marked(self, step: int, grid: Any) -> list[Any]:
        marked = []
        for index, (cell, first_step) in enumerate(self._cells):
            if first_step <= step:
                held = grid[cell[0]][cell[1]] if isinstance(grid, list) else grid[cell]
                if held != self._unmarked.setdefault(index, held):
                    marked.append(cell)
        return marked

    def _number(self, entry: Any) -> int:
        if known := self._fixed.get(id(entry)):
            return known[0]
        self._sketched += 1
        number = self._sketchbook.number(entry)
        if _is_fixed(entry):
            self._fixed[id(entry)] = number, entry
        else:
            self._may_change = True
        return number


def _is_fixed(value: Any) -> bool:
    if isinstance(value, (tuple, frozenset)):
        return all(map(_is_fixed, value))
    return value is None or isinstance(value, (int, float, str))


def _shared(one: list[int], other: list[int]) -> int:
    """Return the length of the beginning that two lists share."""
    shorter = min(len(one), len(other))
    if one[:shorter] == other[:shorter]:
        return shorter
    return next(index for index in range(shorter) if one[index] != other[index])


class Watcher:
    def __init__(
        self, student: Student, most_steps: int, on_full: Callable[[dict[str, Any]], None], watches: list[Any]
    ) -> None:
        self._student, self._most_steps, self._on_full = student, most_steps, on_full
        self._name_of, self._sketchbook = cache(student.name_of), Sketchbook()
        self._followers = [_Follower(Watch(*each), self._sketchbook) for each in watches]
        self._running: dict[tuple[str, str], list[FrameType]] = defaultdict(list)
        self._lines: list[int] = []

    def run(self, action: Callable[[], object]) -> dict[str, Any]:
        sys.settrace(self._enter)
        with contextlib.suppress(BaseException):  # the solver's failure, which is known already
            action()
        sys.settrace(None)
        return self._seen()

    def _seen(self) -> dict[str, Any]:
        edits = [each.edits for each in self._followers]
        return {"lines": self._lines, "edits": edits, "sketches": self._sketchbook.sketches}

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not (path := followed_file(frame.f_code, self._student)):
            return None
        headings, frames = headings_in(path), self._running[self._name_of(path), frame.f_code.co_name]
        frames.append(frame)
        last: Heading | None = None

        def follow(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal last
            if event == "return":
                frames.pop()
            elif event == "line" and (statement := next_step(headings, frame, last)):
                if len(self._lines) >= self._most_steps:
                    self._on_full(self._seen())
                for follower in self._followers:
                    follower.look(len(self._lines), self._running)
                self._lines.append((last := statement).node.lineno)
            return follow

        return follow
