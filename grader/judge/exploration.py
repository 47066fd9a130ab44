"""The harness's side of a `problem`: it answers a solver's questions, and so knows what the solver did."""

import marshal
from typing import Any

from grader.puzzles.base import Puzzle
from reference.problem import State


class Exploration:
    """States go by the number under which they were first shown, so an unseen one cannot even be asked about."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._shown = [puzzle.initial]
        self._numbers = {puzzle.initial: 0}
        self._replies: dict[int, bytes] = {}
        self.record: list[State] = []  # every state whose successors were asked for, in order, with repeats

    def reply(self, question: bytes) -> bytes | None:
        """None for a question that no honest solver could have sent."""
        if not (question.isdigit() and len(question) < 10 and (number := int(question)) < len(self._shown)):
            return None
        self.record.append(self._shown[number])
        if number not in self._replies:
            steps: Any = self._puzzle.successors(self._shown[number])
            news = [
                describe(self._puzzle, child, self._number(child))
                for child, _, _ in steps
                if child not in self._numbers
            ]
            self._replies[number] = marshal.dumps((steps, []))
            return marshal.dumps((steps, news))
        return self._replies[number]

    def _number(self, state: State) -> int:
        self._numbers[state] = len(self._shown)
        self._shown.append(state)
        return self._numbers[state]


def describe(puzzle: Puzzle, state: State, number: int) -> tuple[State, int, bool, float]:
    """Sent with each new state, so that only an expansion costs a round trip."""
    return state, number, puzzle.is_goal(state), puzzle.h(state)
