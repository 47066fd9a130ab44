"""Finds the puzzle's states in a trace, however the solver writes them."""

import math
from collections import Counter
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any

import reference
from grader.diagnosis.streams import FEW_READINGS, SAMPLE, Event, Statement, Stream, selected
from grader.model.exercise import Case, Exercise
from grader.puzzle.base import Place, Puzzle, Reading
from grader.puzzle.values import from_json

MOST_STATES = 3000  # whose moves are looked up


class Watched:
    """One traced run. The solver could have forged it, which would only spoil its own hint."""

    def __init__(self, exercise: Exercise, case: Case, trace: dict[str, Any]) -> None:
        self.puzzle, self._form = case.puzzle, exercise.answer
        self.start = case.puzzle.place(case.puzzle.initial)
        self.states, self.moves = _map_of(case.puzzle)
        statements = [Statement(*each) for each in from_json(trace["statements"])]
        self.steps: list[Statement] = [statements[number] for number in trace["steps"]]
        self.is_whole, self.returned, self.raised = trace["is_whole"], trace["returned"], trace["raised"]
        sketches, self.deciders = list(from_json(trace["sketches"])), trace["deciders"]
        self._streams = [Stream(**each, sketches=sketches) for each in trace["streams"] if each["log"]]
        self.holders = [each for each in self._streams if each.log[0][2] in ("has", "add", "take", "call")]
        self.searches = self._searches()

    def is_goal(self, place: Place) -> bool:
        return place in self.states and self.puzzle.is_goal(self.states[place])

    def is_an_end(self, place: Place) -> bool:
        return place == self.start or self.is_goal(place)

    def _searches(self) -> list[Stream]:
        """The streams that grow outwards from the start, the fullest first."""
        streams = [each for each in self.holders if each.kind != "calls" or each.is_recursive]
        streams = sorted(streams, key=lambda each: -len(each.log))[:60]
        starts: dict[object, Any] = {}  # how the solver writes the start, in each shape that it gives states
        settled: dict[object, list[Reading]] = {}  # for a shape that one reading has made good sense of

        def readings(example: Any) -> list[Reading]:
            every = self.puzzle.readings(starts.get(_shape(example), example), self._form)
            return settled.get(_shape(example), every) if len(every) > FEW_READINGS else every

        for stream in sorted(streams, key=lambda each: each.log[0]):
            stream.read(readings, self._coherence)
            if stream.entries and stream.entries[0].place == self.start:
                example = selected(stream.entries[0].value, stream.selector)
                starts.setdefault(_shape(example), example)
                if stream.reading and stream.score > FEW_READINGS:
                    settled.setdefault(_shape(example), [stream.reading])
        return sorted(filter(self._is_a_search, streams), key=lambda each: -each.score)

    def _is_a_search(self, stream: Stream) -> bool:
        places = [event.place for event in stream.entries]
        if (
            len(places) > 3
            and {*places} >= self.moves.keys()
            and not stream.of("take")
            and _is_sorted(places)
        ):
            return False  # a table that is filled in advance
        is_coherent = stream.score >= max(5, len({*places[:SAMPLE]}) * 0.8)
        return self.start in places[:2] or (is_coherent and not {*places} <= self.moves[self.start].keys())

    def _coherence(self, places: list[Place]) -> int:
        offered, found = {self.start, *self.moves[self.start]}, set()
        for place in places:
            if place in offered:
                found.add(place)
                offered.update(self.moves.get(place, ()))
        return len(found)

    @cached_property
    def recursion(self) -> Stream | None:
        """Calls that make the moves. Beside a list that is more than a stack, they only stand for a loop."""
        if any(each.kind in ("list", "deque") and _takes_out_of_turn(each) for each in self.searches):
            return None
        return next((each for each in self.searches if each.kind == "calls"), None)

    @cached_property
    def frontier(self) -> Stream | None:
        """Where states wait. Under a recursion, what is taken from a container is only being unmarked."""
        takers = [each for each in self.searches if each.of("take") and not self.recursion]
        return max(takers, key=lambda each: (len(each.of("take")), each.kind != "set"), default=None)

    @property
    def tree(self) -> Stream | None:
        """The stream whose entries lead to one another."""
        return self.recursion or self.frontier

    @property
    def most_takes_elsewhere(self) -> int:
        others = (each for each in self.holders if each not in self.searches)
        return max((sum(event.op == "take" for event in each.events) for each in others), default=0)

    @cached_property
    def accepted(self) -> list[Event]:
        """Each time that the search kept a state, or went on from one."""
        kept = [event for each in self.searches if each.kind != "calls" for event in each.entries]
        if self.recursion:  # which may be called on anything, and only then look at it
            fruitful = {e.more for e in self.recursion.events if e.op == "call" or e.value}
            calls = {event.number: event for event in self.recursion.entries}
            latest = None
            for event in sorted([*calls.values(), *kept], key=lambda event: event.number):
                latest = event if event.number in calls else latest
                if latest and latest is not event and latest.place == event.place:
                    fruitful.add(latest.number)
            kept += [event for event in self.recursion.entries if event.number in fruitful]
        return sorted(kept, key=lambda event: event.number)

    def tests_of(self, place: Place) -> list[Event]:
        """The conditions that looked at a state."""
        return self._tests_by_place.get(place, [])

    def refusals_of(self, place: Place) -> list[Event]:
        """The conditions that may have kept a state out: they are put to new states, and none got in on that outcome."""
        kept_at = {event.place: event.number for event in reversed(self.accepted)}
        on_new = [test for test in self.tests if test.number < kept_at.get(test.place, math.inf)]
        on_the_way_in = {(self.steps[test.step], test.place) for test in on_new if test.place in kept_at}
        met = Counter(statement for statement, _ in on_the_way_in)
        gates = {self.steps[test.step] for test in on_new}
        if place in kept_at:
            gates = {each for each in gates if 2 * met[each] >= len(kept_at)}
        passed = {
            test.more for test in on_new if test.place in kept_at and self.deciders[test.more][1] is not None
        }
        return [
            test
            for test in self.tests_of(place)
            if self.steps[test.step] in gates and test.more not in passed
        ]

    @cached_property
    def conditions(self) -> dict[int, Event]:
        """Each `if` that was met, by its step, whatever it was about."""
        return {
            step: Event(number, step, op, stream, None, decider)
            for stream in self._streams
            for number, step, op, _, decider in stream.log
            if op == "test" and self.steps[step].kind == "If"
        }

    @cached_property
    def seen_at(self) -> list[list[int]]:
        """For each step, the sketches of what it tested, added or took."""
        seen: list[list[int]] = [[] for _ in self.steps]
        for stream in self._streams:
            for _, step, op, sketch, _ in stream.log:
                if op in ("test", "add", "take") and step < len(seen):
                    seen[step].append(sketch)
        return seen

    @cached_property
    def guards(self) -> set[Statement]:
        """The conditions that keep out what is not a state: one of their outcomes is had by nothing else."""
        on_others = {test.more for test in self.tests if test.place in self.moves or test.place in self._kept}
        return {self.steps[test.step] for test in self.tests if test.more not in on_others}

    @cached_property
    def figures(self) -> list[Stream]:
        """An event's place, if any, is the key under which its figure was stored."""
        return self._of_kind("figure")

    @cached_property
    def tables(self) -> list[list[Event]]:
        """The figures that were stored under states, for each table or attribute, by whichever lines."""
        found: dict[str, list[Event]] = {}
        for stream in self.figures:
            found.setdefault(stream.name.partition("[")[0].rpartition(".")[2], []).extend(stream.of("figure"))
        return [sorted(each, key=lambda event: event.number) for each in found.values()]

    @cached_property
    def stores(self) -> list[Stream]:
        """Of anything but a number, under a key."""
        return self._of_kind("store")

    @cached_property
    def built(self) -> list[Event]:
        """Each time that a state was worked out, or put among a state's neighbours."""
        streams = [*self._of_kind("built"), *self.lesser_lists]
        return sorted(
            (event for each in streams for event in each.of("built", "add")), key=lambda event: event.number
        )

    @cached_property
    def lookups(self) -> list[Stream]:
        return self._of_kind("lookup")

    def _of_kind(self, *kinds: str) -> list[Stream]:
        return self._read_like_the_search([each for each in self._streams if each.kind in kinds])

    @cached_property
    def lesser_lists(self) -> list[Stream]:
        """Those that hold a few states for a moment, such as one state's neighbours."""
        return self._read_like_the_search(
            [each for each in self.holders if each.kind == "list" and each not in self.searches]
        )

    @cached_property
    def _kept(self) -> set[Place]:
        return {self.start, *(event.place for event in self.accepted)}

    def _read_like_the_search(self, streams: list[Stream]) -> list[Stream]:
        trusted = [*self.searches[:1], *(each for each in self.searches if each.score > 1)]
        known = list(dict.fromkeys(each.reading for each in trusted if each.reading))
        known += self.puzzle.readings(self.start, self._form)[:1]
        near = self._kept.union(*(self.moves.get(place, ()) for place in self._kept))
        for stream in streams:
            stream.read(lambda _: known, lambda places: len(near.intersection(places)))
        return streams

    @cached_property
    def _tests_by_place(self) -> dict[Place, list[Event]]:
        found: dict[Place, list[Event]] = {}
        for test in self.tests:
            found.setdefault(test.place, []).append(test)
        return found

    @cached_property
    def tests(self) -> list[Event]:
        kept, tests = self._kept, []
        for stream in (each for each in self._of_kind("tested", "computed") if each.reading):
            places = {event.place for event in stream.events}
            # A variable for the state in hand meets most states. One for the goal, or for a direction, does not.
            is_the_goal = len(places) == 1 and all(map(self.is_goal, places))
            is_in_hand = (
                2 * len(places & kept - {self.start}) >= min(len(kept), SAMPLE) - 1 and not is_the_goal
            )
            if stream.kind == "computed" or is_in_hand:
                tests += stream.of("test")
        # A condition that works out another state is about that one, and not the one in hand.
        onwards = {test.step: test.place for test in tests if test.stream.kind == "computed"}
        tests = [
            each
            for each in tests
            if each.stream.kind == "computed" or onwards.get(each.step, each.place) == each.place
        ]
        return sorted(tests, key=lambda event: event.number)


def _takes_out_of_turn(stream: Stream) -> bool:
    held: list[Place] = []
    for event in stream.of("has", "add", "take"):
        if event.op != "take":
            held.append(event.place)
        elif held and held.pop() != event.place:
            return True
    return False


def _shape(value: Any) -> tuple[type, ...]:
    return tuple(chain.from_iterable(map(_shape, value))) if isinstance(value, tuple) else (type(value),)


def _is_sorted(places: list[Place]) -> bool:
    try:
        return places == sorted(places)
    except TypeError:
        return False


@lru_cache(maxsize=64)
def _map_of(puzzle: Puzzle) -> tuple[dict[Place, Any], dict[Place, dict[Place, float]]]:
    """For each place, a state there; and the places that it leads to, with their costs."""
    states: dict[Place, Any] = {}
    moves: dict[Place, dict[Place, float]] = {}
    for state in islice(chain.from_iterable(reference.layers(puzzle)), MOST_STATES):
        steps = sorted(puzzle.successors(state), key=lambda step: -step[2])  # so that the cheapest counts
        moves[puzzle.place(state)] = {puzzle.place(child): cost for child, _, cost in steps}
        states[puzzle.place(state)] = state
    return states, moves
