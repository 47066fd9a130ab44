"""The events of a trace. The tracer makes them, and the hints read them."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Order = Literal["", "heap", "rank"]  # how entries are chosen or figures compared, if it is by their values


class Statement(NamedTuple):
    """One statement of the solver, without its body."""

    file: str
    line: int
    kind: str  # as Python's `ast` names it, or the expression that is all of it
    loop: tuple[int, int] | None  # the first and last lines of the `for` that it is in
    is_unconditional: bool  # in that loop
    end_of_body: int  # for an `if`, the last line that it guards
    would_leave: bool  # and whether a `return` or `break` is among those
    chooses: bool  # by sorting, or by asking for the least or the greatest
    has_keywords: bool  # in a call, such as `key=`
    reads: tuple[str, ...]  # its variables
    # A method such as `reverse`, if the call of that is the value that it assigns or returns.
    changes_in_place: str

    @property
    def may_return(self) -> bool:
        """Return whether it is a `return`, or an `if` with one on its own line, which has no step of its own."""
        return self.kind == "Return" or (self.would_leave and self.end_of_body == self.line)

    def guards(self, other: "Statement") -> bool:
        return self.file == other.file and self.line <= other.line <= self.end_of_body

    def heads_the_loop_of(self, other: "Statement") -> bool:
        return bool(other.loop and self.file == other.file and self.line == other.loop[0])

    def shares_its_loop_with(self, other: "Statement") -> bool:
        return bool(self.loop and self.file == other.file and self.loop[0] <= other.line <= self.loop[1])


class Outcome(NamedTuple):
    """The part of a condition that settled it."""

    text: str
    truth: bool | None  # None for a call, which the tracer cannot repeat
    line: int
    mismatch: str  # such as "a list with a tuple", if it tests those for equality


class Value(NamedTuple):
    """A value that was returned, or that a failing statement used."""

    text: str
    sketch: int
    identity: int


class Crash(NamedTuple):
    type: str
    step: int
    line: int
    caller: int | None  # the step that called it, if it is in a short method
    is_in_a_recursion: bool
    values: dict[str, Value]  # of the statement's variables
    # The one that failed: its container, size, key, and the key's text.
    subscript: tuple[str, Any, Value, str] | None
    unknown: str | None  # a name or attribute that is not there
    owner: Value | None  # of that attribute
    own_names: list[str]  # that the student has defined, where that one was looked for
    # A line of the top level that would have set it, but was skipped or is under the main guard.
    set_at: int | None
    was_skipped: bool


@dataclass(eq=False, repr=False)
class Event:
    """Something that one step did with one value."""

    number: int  # in the order of all events
    step: int
    sketch: int  # the value's number among the trace's sketches
    # The reader fills these in.
    stream: Any = field(init=False, default=None)
    value: Any = field(init=False, default=None)
    place: Any = field(init=False, default=None)  # the state in the value, if there is one


@dataclass(eq=False, repr=False)
class Change(Event):
    entry: int  # the identity of a container's entry, or the sketch of a grid's mark


class Held(Change):
    """A container began with the value."""


class Added(Change):
    """The value entered a container, or is a cell of a grid that was marked."""


class Taken(Change):
    """The value left a container."""


@dataclass(eq=False, repr=False)
class Called(Event):
    """A recursive function was called. The value is its arguments."""

    caller: int | None  # the number of the call that this one is within


@dataclass(eq=False, repr=False)
class Returned(Event):
    call: int


@dataclass(eq=False, repr=False)
class Tested(Event):
    """A condition looked at the value."""

    outcome: Outcome


@dataclass(eq=False, repr=False)
class LookedUp(Event):
    size: int  # of the container
    is_in: bool


@dataclass(eq=False, repr=False)
class Stored(Event):
    """Something other than a number was stored. The value is its key, or the object that holds it."""

    replaces: bool


@dataclass(eq=False, repr=False)
class Computed(Event):
    """A number was worked out. The value is the key under which it was stored, if any."""

    figure: float
    old_figure: float | None


@dataclass(eq=False, repr=False)
class Bound(Event):
    """A variable, or a part of one, got the value. A call's result goes to the variable ""."""

    variable: str
    frame: int
    identities: list[int]  # of the value, and of its items if it is a tuple


class Printed(Event):
    pass


class RowsShared(Event):
    """A table was made with one list for all its rows."""


EVENTS = {
    each.__name__: each
    for each in (
        Held,
        Added,
        Taken,
        Called,
        Returned,
        Tested,
        LookedUp,
        Stored,
        Computed,
        Bound,
        Printed,
        RowsShared,
    )
}


class Site(NamedTuple):
    """Where a solver keeps a value, so that another run can look at it."""

    file: str
    function: str
    expression: str


@dataclass(eq=False, repr=False)
class Stream:
    """The events of one container, grid or function, or of one expression or statement."""

    name: str
    container: str = ""  # "list", "deque", "set", "dict" or "grid", if it is one
    order: Order = ""
    is_returned: bool = False
    is_computed: bool = False  # a condition's subject that is worked out, such as `(row + 1, col)`
    sites: list[Site] = field(default_factory=list)
    events: list[Any] = field(default_factory=list)
