"""River crossings: travellers, a boat, and rules about who may be left with whom."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from grader.kinds.river import answers
from grader.kinds.river.generate import generate
from grader.kinds.river.keys import complete
from grader.kinds.river.rules import River
from grader.puzzle.base import Keys
from grader.puzzle.dice import Dice
from grader.puzzle.kind import Kind, Setting, Variations
from grader.solving.canonical import solve


class Rivers(Kind):
    name = "river"
    forms: ClassVar = answers.FORMS
    default_call = "solve(puzzle)"
    heuristic_call = "h(state, puzzle)"
    merged = ("boat",)

    def build(self, keys: Keys, setting: Setting) -> River:
        return River(complete(keys))

    def generate(self, keys: Keys, dice: Dice, typed: Sequence[River] = ()) -> Keys:
        return generate(keys, dice, lambda drawn: bool(solve(River(complete(drawn)), optimal=False).path))

    def variations(
        self, puzzles: Sequence[Any], arguments: Sequence[str], recipes: Sequence[Keys]
    ) -> Variations:
        from grader.kinds.river.variations import RiverVariations

        return RiverVariations(puzzles, arguments, recipes)

    def disagreements(self, puzzles: dict[str, River], arguments: Sequence[str], form: str) -> Iterator[str]:
        """Yield the cases whose `travellers` are in another order, which a solver that is not shown it cannot follow."""
        if form == "crossings" or {"puzzle", "problem", "state", "stdin"} & {*arguments}:
            return
        first: dict[frozenset[str], str] = {}
        for name, river in puzzles.items():
            other = first.setdefault(frozenset(river.kinds), name)
            if river.kinds != puzzles[other].kinds:
                yield f"`{name}` and `{other}` list their travellers in different orders; use one order"


KIND = Rivers()
