"""Step one: a trace as typed events, in streams, and how states are read from the solver's own values."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeVar

from grader.puzzle.base import Place
from grader.puzzle.values import from_json
from grader.worker.tracing import events
from grader.worker.tracing.events import (
    EVENTS,
    Added,
    Called,
    Change,
    Crash,
    Event,
    Held,
    Outcome,
    Returned,
    Statement,
    Taken,
    Tested,
    Value,
)

SAMPLE = 30  # of a stream's values decide how it is read
FEW_READINGS = 6
MOST_FIRST_MOVES = 4

Reading = Callable[[Any], Place]  # finds the place in a value of the solver's own, or gives None
Selector = tuple[Any, ...]  # the indices that lead to a part of a value
E = TypeVar("E", bound=Event)


@dataclass(eq=False, repr=False)
class Stream(events.Stream):
    selector: Selector = ()
    reading: Reading | None = None
    score: int = 0  # how many of its places follow from the start and from one another

    def holds(self, *kinds: type[Event]) -> bool:
        return isinstance(self.events[0], kinds)

    @property
    def is_ordered(self) -> bool:
        return self.container in ("list", "deque")

    @property
    def leads(self) -> bool:
        """Return whether a search may take its states from it: it is a recursion, or is taken from and not only overwritten."""
        is_a_table = all(type(event) is (Taken, Added)[at % 2] for at, event in enumerate(self.events))
        return self.holds(Called) or (bool(self.of(Taken)) and not is_a_table)

    def of(self, *kinds: type[E]) -> list[E]:
        """Return the events of these kinds in which a state was read."""
        return [event for event in self.events if isinstance(event, kinds) and event.place is not None]

    @cached_property
    def entries(self) -> list[Event]:
        return self.of(Held, Added, Called)

    def read(
        self,
        readings: Callable[[Any], list[Reading]],
        score: Callable[[list[Place]], int],
        width: int = 2,
        margin: float = 0,
    ) -> None:
        """Choose the part of its values, and the reading of that part, which makes the most sense.

        A reading other than the likeliest must do better by over the margin.
        """
        calls = [event for event in self.events if isinstance(event, Called)]
        # A recursion may be called on anything, but goes deeper only from states.
        callers = {call.caller for call in calls}
        sample = [call for call in calls if call.number in callers] if len(callers) > 3 else self.events
        distinct = {
            event.sketch: event.value for event in sample if event.sketch and type(event) is not Returned
        }
        values, best = list(islice(distinct.values(), SAMPLE)), 0.0
        for selector in dict.fromkeys(
            chain.from_iterable(selectors(value, width=width) for value in values[:2])
        ):
            if (
                len({selected(call.value, selector) for call in calls if call.caller is None})
                > MOST_FIRST_MOVES
            ):
                continue  # a limit that grows with each pass, say
            if (
                selector
                and type(selector[-1]) is tuple
                and len({len(each) for v in values if type(each := selected(v, selector[:-1])) is tuple}) > 1
            ):
                continue  # some items of a list that grows and shrinks
            parts = list(dict.fromkeys(selected(value, selector) for value in values))
            # Moves say where it means to be, and a state where it is.
            weight = 0.3 if parts[0] in ("", ()) else 1
            for index, reading in enumerate(readings(parts[0])):
                if best >= len(parts) - margin * bool(index):
                    break  # no other can do better
                if index > FEW_READINGS and score(list(map(reading, parts[:4]))) < len(parts[:3]):
                    continue  # most of the many can be ruled out at a glance
                found = score(list(map(reading, parts)))
                unexplained = 0 if calls else len(parts) - found
                doubt = margin * bool(index and found > 1) + 0.1 * bool(index) + 0.001 * unexplained
                if (merit := weight * (found - doubt)) > best:
                    best, self.selector, self.reading, self.score = merit, selector, reading, found
        places: dict[int, Place] = {}
        for event in self.events:
            if best and self.reading and type(event) is not Returned:
                if event.sketch not in places:
                    places[event.sketch] = self.reading(selected(event.value, self.selector))
                event.place = places[event.sketch]
        vars(self).pop("entries", None)


class Trace:
    """What the tracer sent. `keeps` may leave out some events."""

    def __init__(self, sent: dict[str, Any], keeps: Callable[[Event], bool] = lambda _: True) -> None:
        statements = [Statement(*each) for each in from_json(sent["statements"])]
        self.steps: list[Statement] = [statements[statement] for statement, _ in sent["steps"]]
        self.frames: list[int] = [frame for _, frame in sent["steps"]]
        self.outcomes = [Outcome(*each) for each in sent["outcomes"]]
        self.is_whole = "is_whole" in sent
        self.answer = Value(*sent["answer"][1]) if "answer" in sent else None
        self.answer_step: int = sent["answer"][0] if self.answer else 0
        self.shared = from_json(sent.get("shared"))  # the identity and sketch of a list within the answer
        self.crash = _crash(Crash(*sent["crash"])) if "crash" in sent else None
        self.sketches: list[Any] = list(from_json(sent["sketches"]))
        streams = (Stream(**each) for each in sent["streams"])
        self.streams = [stream for stream in streams if self._decode(stream, keeps)]
        self.holders = [stream for stream in self.streams if stream.holds(Change, Called)]

    def _decode(self, stream: Stream, keeps: Callable[[Event], bool]) -> bool:
        stream.events = list(filter(keeps, (EVENTS[kind](*fields) for kind, *fields in stream.events)))
        for event in stream.events:
            event.stream, event.value = stream, self.sketches[event.sketch]
            if type(event) is Tested:
                event.outcome = self.outcomes[event.outcome]  # type: ignore[call-overload]
        return bool(stream.events)


def _crash(sent: Any) -> Crash:
    values = {name: Value(*value) for name, value in sent.values.items()}
    subscript = sent.subscript and (*sent.subscript[:2], Value(*sent.subscript[2]), sent.subscript[3])
    return Crash(*sent._replace(values=values, subscript=subscript, owner=sent.owner and Value(*sent.owner)))


def about(event: E, place: Place) -> E:
    """Return a copy of an event that is about a state which its own value does not show."""
    other = copy(event)
    other.place = place
    return other


def in_order(some: Any) -> list[Any]:
    return sorted(some, key=lambda event: event.number)


def selectors(value: Any, depth: int = 3, width: int = 2) -> Iterator[Selector]:
    """Yield where a state could be in a value: the whole, a part, the last of a path, or some plain fields together."""
    yield ()
    if isinstance(value, tuple) and value and depth:
        if len(value) > width:
            yield from (((index, index + width),) for index in range(min(8, len(value) - width + 1)))
        if any(isinstance(item, tuple) or item is None for item in value):
            yield ("plain",)
        for index in (-1, *range(min(8, len(value) - 1))):
            yield from ((index, *rest) for rest in selectors(value[index], depth - 1, width))


def selected(value: Any, selector: Selector) -> Any:
    for key in selector:
        if not isinstance(value, tuple):
            return None
        if key == "plain":
            value = tuple(item for item in value if item is not None and not isinstance(item, tuple))
        elif isinstance(key, tuple):
            value = value[slice(*key)]
        else:
            value = value[key] if -len(value) <= key < len(value) else None
    return value
