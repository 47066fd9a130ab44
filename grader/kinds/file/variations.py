"""Variations of a rules file's puzzles: from its own `smaller` and `generate`, or else by starting elsewhere."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from grader.errors import StaffError
from grader.kinds.file.rules import BEGIN_AT, FilePuzzle
from grader.puzzle.base import Keys
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKeys, Variations
from grader.puzzle.values import as_lists, written

MOST_STEPS_AWAY = 12  # from the start, so that `begin_at` is soon found


class FileVariations(Variations):
    def smaller(self, puzzle: FilePuzzle, solution: Sequence[Any]) -> Iterator[Keys]:
        yield from puzzle.smaller()
        if self._may_start_elsewhere(puzzle):
            yield from (puzzle.keys | {BEGIN_AT: as_lists(place)} for place in solution[-2:0:-1])

    def fresh(self, dice: Dice, scale: int) -> Keys | None:
        puzzle: FilePuzzle = dice.pick(self.puzzles[: scale + 1])
        if self.recipes and dice.chance(0.7):
            with contextlib.suppress(BadKeys, StaffError):
                keys: Keys = puzzle.kind.generate(dice.pick(self.recipes), dice)
                return keys
        if not self._may_start_elsewhere(puzzle):
            return dice.pick([None, *puzzle.smaller()])
        state = puzzle.initial
        for _ in range(dice.between(1, min(MOST_STEPS_AWAY, 3 * scale))):
            state = dice.pick(sorted((step[0] for step in puzzle.successors(state)), key=written) or [state])
        return puzzle.keys | {BEGIN_AT: as_lists(state)}

    def _may_start_elsewhere(self, puzzle: FilePuzzle) -> bool:
        """Return whether a variation may have another start: only if the solver is told where it starts."""
        return "problem" in self.arguments or (
            "start" in self.arguments and "start" not in puzzle.kind.parameters
        )
