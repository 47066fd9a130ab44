"""The harness's side of a `problem`: it knows what a solver asked, and so what the solver did.

Where expansions are counted, each question is answered as it comes. Otherwise, if the puzzle is small enough, all the
answers go ahead, and the worker sends back a log of the questions. That is as good: to forge a log that fits a strategy is to run the strategy.
"""

import contextlib
import re
from array import array
from dataclasses import replace
from functools import lru_cache
from typing import Any

from grader.errors import StaffError
from grader.model.exercise import Case, Exercise
from grader.puzzle.base import Puzzle
from grader.sandbox.inside import wire
from grader.sandbox.interface import MB
from grader.solving.limits import OutOfReach
from grader.solving.recorded import Visit
from grader.solving.space import MOST_STATES, Space
from reference.problem import State

# What a table takes to unpack, at most. That falls on the solver's clock and memory, so it must be a small share of them.
STEP_SECONDS, NAMED_STEP_SECONDS, BYTES_A_BYTE, MOST_SHARE = 1e-6, 2e-5, 8, 0.2
QUESTION = re.compile(rb"\d{1,9}(?: \d{1,9})*")


class Exploration:
    """States go by the number under which they were first shown, so an unseen one cannot even be asked about."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._shown = [puzzle.initial]
        self._numbers = {puzzle.initial: 0}
        self._replies: dict[int, bytes] = {}
        self.log = array("I")  # as a worker with a table would have kept it

    def reply(self, question: bytes) -> bytes | None:
        """A question is a piece of a log: the states tested since the last, then one to expand. None if it is not honest."""
        if not QUESTION.fullmatch(question):
            return None
        *tested, number = numbers = [int(entry) // 2 for entry in question.split()]
        if max(numbers) >= len(self._shown):
            return None
        self.log.fromlist([*(2 * each for each in tested), 2 * number + 1])
        if number not in self._replies:
            steps: Any = self._puzzle.successors(self._shown[number])
            news = {
                child: _about(self._puzzle, child, self._number(child))
                for child, _, _ in steps
                if child not in self._numbers
            }
            self._replies[number] = wire.dumps((steps, {}))
            return wire.dumps((steps, news))
        return self._replies[number]

    def record(self) -> list[Visit]:
        return _visits(self._shown, self.log)

    def _number(self, state: State) -> int:
        self._numbers[state] = len(self._shown)
        self._shown.append(state)
        return self._numbers[state]


class Table:
    """The reply to every question that a solver could ask."""

    def __init__(self, case: Case) -> None:
        puzzle = case.puzzle
        space = Space(puzzle, min(MOST_STATES, 2000 + 4 * case.size))
        self._states = states = space.states
        self._children: list[tuple[int, ...]] = []
        steps, known = {}, {}
        for number, state in enumerate(states):
            numbered = space.successors(number)
            steps[state] = tuple([(states[n], action, cost) for n, action, cost in numbered])
            self._children.append(tuple([step[0] for step in numbered]))
            known[state] = _about(puzzle, state, number, steps[state], self._children[-1])
        self.known = wire.dumps(known)
        cost_of_a_step = NAMED_STEP_SECONDS if wire.has_named_tuples(self.known) else STEP_SECONDS
        self.seconds = cost_of_a_step * sum(map(len, self._children))
        goals = {states[number] for number in space.goals}
        estimates = {state: estimate for state, (_, _, estimate, _, _) in known.items()}
        looked_up = puzzle.with_members(
            successors=steps.__getitem__, is_goal=goals.__contains__, h=estimates.__getitem__
        )
        self.case = replace(case, puzzle=looked_up)  # quicker to judge

    def record(self, log: bytes) -> list[Visit] | None:
        """None if the log is not honest."""
        shown, entries = {0}, array("I", log[: len(log) // 4 * 4])
        for entry in dict.fromkeys(entries):
            if entry // 2 not in shown:
                return None
            if entry % 2:
                shown.update(self._children[entry // 2])
        return _visits(self._states, entries)


def _visits(states: list[State], log: "array[int]") -> list[Visit]:
    """One object for each distinct entry, since a search may repeat itself millions of times."""
    visits = {entry: (states[entry // 2], entry % 2 == 1) for entry in set(log)}
    return list(map(visits.__getitem__, log))


def known_ahead(exercise: Exercise, case: Case) -> bytes:
    """What a `problem` begins with."""
    table, start = table_for(exercise, case), case.puzzle.initial
    return table.known if table else wire.dumps({start: _about(case.puzzle, start, 0)})


def table_for(exercise: Exercise, case: Case) -> Table | None:
    """None where a solver could gain by looking ahead, or where the puzzle is far larger than its search or its limits."""
    is_counted = case.budgets or exercise.rubric
    if not exercise.call.has_problem or is_counted or not (table := _table(case)):
        return None
    shares = table.seconds / case.seconds, BYTES_A_BYTE * len(table.known) / (exercise.memory_mb * MB)
    return table if max(shares) <= MOST_SHARE else None


@lru_cache(maxsize=1024)
def _table(case: Case) -> Table | None:
    with contextlib.suppress(OutOfReach, StaffError):
        return Table(case)
    return None


def _about(
    puzzle: Puzzle, state: State, number: int, steps: object = None, children: object = None
) -> tuple[Any, ...]:
    """What a worker knows of a state, so that at most an expansion costs a round trip."""
    return number, puzzle.is_goal(state), puzzle.h(state), steps, children
