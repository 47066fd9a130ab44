"""Watches a solver run: each line, what enters and leaves its containers, what its conditions look at, and what it assigns."""

import gc
import sys
import time
from collections.abc import Callable
from functools import cache
from inspect import CO_GENERATOR
from operator import is_not
from queue import Queue
from types import CodeType, FrameType
from typing import Any

from grader.worker.operands import UNKNOWN
from grader.worker.student import Student
from grader.worker.tracing.circumstances import circumstances
from grader.worker.tracing.contents import containers_in, difference, has_one_row, only_shifted, shared
from grader.worker.tracing.events import (
    Added,
    Called,
    Computed,
    Crash,
    Held,
    LookedUp,
    Order,
    Printed,
    Returned,
    RowsShared,
    Site,
    Stored,
    Stream,
    Taken,
    Tested,
)
from grader.worker.tracing.headings import Heading, followed_file, headings_in, next_step
from grader.worker.tracing.recorder import Recorder
from grader.worker.tracing.sketches import CONTAINERS, as_number, without_bulk

FIRST_CALLS = 8  # of a function, which are noted in case it turns out to be recursive
SHORT_METHOD = 5  # lines; what such a one adds to a container is its caller's doing


class _Container:
    """A watched container. It is kept alive, with its entries, so that no id is used twice."""

    def __init__(self, value: Any, stream: Stream) -> None:
        self.value, self.stream, self.entries, self.is_told = value, stream, list(value), False


class _Frame:
    def __init__(self, frame: FrameType, number: int, path: str, file: str) -> None:
        self.frame, self.number, self.step, self.headings = frame, number, 0, headings_in(path)
        self.file = file  # its name in the submission
        self.statement: Heading | None = None
        self.watching: list[tuple[Any, _Container, Order]] = []
        self.call: int | None = None  # the number of its event
        self.is_nested = False  # in a call of the same function
        self.adds_at: int | None = None  # its caller's step, if it is a short method
        self.overwritten: Any = None  # by the statement, in a table or an object

    @property
    def adding_step(self) -> int:
        return self.step if self.adds_at is None else self.adds_at


def never_wait() -> None:
    """Skip an animation's pauses, and make a wait on a queue raise, so that it can be reported."""
    vars(time)["sleep"] = lambda seconds: None
    Queue.get.__defaults__ = Queue.put.__defaults__ = (False, None)


class Tracer(Recorder):
    def __init__(self, student: Student, most_steps: int, on_full: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self._student, self._most_steps, self._on_full = student, most_steps, on_full
        self._name_of = cache(student.name_of)
        self._statements: dict[Heading, int] = {}
        self._steps: list[tuple[int, int]] = []  # each one's statement and frame
        self._outcomes: dict[object, int] = {}
        self._containers: dict[int, _Container] = {}
        self._frames: list[_Frame] = []
        self._generators: dict[FrameType, _Frame] = {}
        self._recursive: set[Stream] = set()
        self._tables: dict[Stream, Any] = {}  # that were made with one list for all rows
        self._ending: dict[str, Any] = {}
        self._last_error: BaseException | None = None

    def run(self, action: Callable[[], object]) -> dict[str, Any]:
        gc.disable()  # the trace is many small objects, and the process ends with it
        error = None
        sys.settrace(self._enter)
        try:
            action()
        except BaseException as raised:  # which the trace has recorded
            error = raised
        finally:
            sys.settrace(None)
        if error is None or error is not self._last_error:
            self._ending.pop("crash", None)
        return self._trace() | self._ending | {"is_whole": True}

    def _trace(self) -> dict[str, Any]:
        streams = (
            vars(each) | {"events": [(type(event).__name__, *vars(event).values()) for event in each.events]}
            for each in self._streams.values()
            if each.events and (type(each.events[0]) is not Called or each in self._recursive)
            if each not in self._tables or has_one_row(self._tables[each])
        )
        return {
            "statements": [each.outline(self._name_of(each.path)) for each in self._statements],
            "steps": self._steps,
            "streams": list(streams),
            "sketches": self._sketchbook.sketches,
            "outcomes": list(self._outcomes),
        }

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if not (path := followed_file(code, self._student)):
            return None
        resumed, caller = self._generators.get(frame), self._frames[-1] if self._frames else None
        own = _Frame(frame, resumed.number if resumed else next(self._numbers), path, self._name_of(path))
        outer = next((each for each in self._frames[:-5:-1] if each.frame.f_code is code), None)
        own.is_nested = bool(outer)
        # A list looks empty while it is sorted.
        if caller and caller.statement and not caller.statement.order:
            self._compare(caller)
        if caller and not outer and _is_short(code):
            own.adds_at = caller.step
        if resumed:  # so what looked like its return was a `yield`
            own.call, calls = resumed.call, self._streams[code]
            calls.events = [each for each in calls.events if getattr(each, "call", -1) != own.call]
        elif code.co_argcount and code.co_name.isidentifier() and frame.f_lineno == code.co_firstlineno:
            given = {name: frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]}
            step, calls = caller.step if caller else len(self._steps), self._stream(code, code.co_name)
            for name, value in given.items() if caller else ():
                self._bind(step, own.number, name, value)
            if own.is_nested:
                self._recursive.add(calls)
                self._place(calls, own, f"({', '.join(given)},)")
            if calls in self._recursive or len(calls.events) < FIRST_CALLS:
                own.call = self._note(calls, Called, step, tuple(given.values()), outer and outer.call)
            if code.co_flags & CO_GENERATOR:
                self._generators[frame] = own
        self._frames.append(own)
        return self._follow

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Any:
        own = self._frames[-1]
        if event == "line":
            if statement := next_step(own.headings, frame, own.statement):
                self._finish(own)
                self._begin(own, statement)
        elif event == "return":
            self._finish(own)
            self._leave(self._frames.pop(), argument)
        elif argument[1] is not self._last_error and own.statement:
            self._last_error = argument[1]
            shown = circumstances(own.statement, frame, argument[1], self._student, self._described)
            self._ending["crash"] = Crash(
                step=own.step, caller=own.adds_at, is_in_a_recursion=own.is_nested, **shown
            )
        return self._follow

    def _leave(self, own: _Frame, result: Any) -> None:
        code = own.frame.f_code
        if own.statement and own.statement.computes:
            self._note_assignment(own, code.co_name, result)
        if own.call is not None and (calls := self._streams[code]) in self._recursive:
            self._note(calls, Returned, own.step, result, own.call, depth=2)
        if own.statement and self._frames:
            self._bind(own.step, self._frames[-1].number, "", result)
        elif own.statement:
            self._ending |= {"answer": (own.step, self._described(result)), "shared": shared(result)}
            if container := self._containers.get(id(result)):
                container.stream.is_returned = True

    def _begin(self, own: _Frame, statement: Heading) -> None:
        if len(self._steps) >= self._most_steps:
            self._on_full(self._trace())
        frame, variables = own.frame, own.frame.f_locals
        own.step, own.statement, own.watching = len(self._steps), statement, []
        self._steps.append((self._statements.setdefault(statement, len(self._statements)), own.number))
        for variable in statement.changeable:
            for name, value, order in containers_in(variable.text, variable.value(frame, variables)):
                own.watching.append((variable, watched := self._watched(own, variable.text, value), order))
                self._place(watched.stream, own, name)
        for name, indices, mark in statement.marks:
            cell, drawn = (
                indices.value(frame, variables),
                self._sketchbook.number(mark.value(frame, variables), 1),
            )
            self._note(grid := self._stream(name, name, "grid"), Added, own.adding_step, cell, drawn)
            self._place(grid, own, name)
        if statement.printed:
            shown = without_bulk(tuple(each.value(frame, variables) for each in statement.printed))
            self._note(self._stream((statement, Printed)), Printed, own.step, shown, depth=3)
        if statement.target and statement.target.key:
            own.overwritten = statement.target.place.value(frame, variables)
        for item, container, comparison in statement.lookups:
            if isinstance(held := container.value(frame, variables), CONTAINERS):
                stream, is_in = (
                    self._stream(item, container.text),
                    comparison.value(frame, variables) is not False,
                )
                self._note(
                    stream, LookedUp, own.step, item.value(frame, variables), len(held), is_in, depth=3
                )
        if statement.condition and statement.subjects:
            outcome = self._outcomes.setdefault(
                statement.outcome(statement.condition, frame, variables), len(self._outcomes)
            )
            for subject in statement.subjects:
                if (value := without_bulk(subject.value(frame, variables))) is not None:
                    stream = self._stream((statement.scope, subject.text), subject.text)
                    stream.is_computed = subject.is_computed
                    self._note(stream, Tested, own.step, value, outcome, depth=3)

    def _finish(self, own: _Frame) -> None:
        if not own.statement:
            return
        frame, variables = own.frame, own.frame.f_locals
        self._compare(own, has_finished=True)
        for variable, place in own.statement.binds:
            if (value := place.value(frame, variables)) is not UNKNOWN:
                self._bind(own.step, own.number, variable, value)
        if target := own.statement.target:
            key = target.key and target.key.value(frame, variables)
            self._note_assignment(
                own, target.place.text, target.place.value(frame, variables), key, target.is_compared
            )

    def _note_assignment(
        self, own: _Frame, name: str, value: Any, key: Any = None, is_compared: bool = False
    ) -> None:
        if (figure := as_number(value)) is not None:
            stream = self._stream(own.statement, name)
            stream.order = "rank" if is_compared else ""
            self._note(
                stream, Computed, own.step, key, figure, None if key is None else as_number(own.overwritten)
            )
        elif key is not None and not isinstance(value, bool):
            replaces = own.overwritten is not None and own.overwritten is not UNKNOWN
            self._note(self._stream((own.statement, Stored), name), Stored, own.step, key, replaces)
        elif has_one_row(value):
            self._note(stream := self._stream((own.statement, RowsShared), name), RowsShared, own.step, None)
            self._tables[stream] = value

    def _place(self, stream: Stream, own: _Frame, expression: str) -> None:
        if (site := Site(own.file, own.frame.f_code.co_name, expression)) not in stream.sites:
            stream.sites.append(site)

    def _watched(self, own: _Frame, name: str, value: Any) -> _Container:
        if id(value) not in self._containers:
            kind = next(each.__name__ for each in CONTAINERS if isinstance(value, each))
            self._containers[id(value)] = container = _Container(value, self._stream(id(value), name, kind))
            if len(value) == 1:  # perhaps the start, which may be all that it ever holds
                self._tell(own, container)
        return self._containers[id(value)]

    def _compare(self, own: _Frame, has_finished: bool = False) -> None:
        """Note what the frame's statement has done to the containers that it names."""
        for variable, container, order in own.watching:
            assert own.statement
            if has_finished and variable.text in own.statement.rebinds:
                successor = variable.value(own.frame, own.frame.f_locals)
                if type(successor) is type(container.value) and id(successor) not in self._containers:
                    before, container = container, _Container(successor, container.stream)
                    container.entries, container.is_told = before.entries, before.is_told
                    self._containers[id(successor)] = container
            old, now, stream = container.entries, container.value, container.stream
            if len(old) == len(now) and not any(map(is_not, old, now)):
                if "sort" in own.statement.called:  # which it may be already
                    stream.order = "rank"
                continue
            if own.statement.target and only_shifted(old, now):
                continue
            # Its name where it is used, and not where it was made or in a short method of its own.
            if not variable.text.startswith("self.") or (own.adds_at is None and len(now) > len(old)):
                stream.name = variable.text
            stream.order = order or stream.order or own.statement.order
            self._tell(own, container)
            container.entries = list(now)
            taken, added = difference(old, container.entries)
            for entry in taken[:20]:
                self._note(stream, Taken, own.step, entry, id(entry))
            for entry in added[:20]:
                self._note(stream, Added, own.adding_step, entry, id(entry))

    def _tell(self, own: _Frame, container: _Container) -> None:
        """Note what a container began with, unless it was filled in advance."""
        if not container.is_told and len(container.entries) <= 2:
            for entry in container.entries:
                self._note(container.stream, Held, own.step, entry, id(entry))
        container.is_told = True


@cache
def _is_short(code: CodeType) -> bool:
    return len({line for *_, line in code.co_lines()}) <= SHORT_METHOD
