"""The three ways to write a plan. `goal` is everyone across, and then 1 for the boat."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add, sub
from typing import Any

from grader.puzzle.base import Place
from grader.puzzle.kind import Form
from grader.puzzle.values import Malformed, collection, sequence, shown, tuples_on, whole_numbers

Group = tuple[int, ...]  # how many of each kind, in the order of `travellers`

FORMS = {
    "crossings": Form(
        'a list of who is in the boat each time, such as [["farmer", "goat"], ["farmer"]]',
        "farmer+goat, farmer, farmer+wolf",
        lists_moves=True,
    ),
    "states": Form("a list of states, each saying how many of every kind are across", "(0 0 0 0) (1 0 1 0)"),
    "remaining": Form(
        "a list of states, each saying how many of every kind are on the near bank", "(3 3 1) (3 1 0)"
    ),
}


def load_between(state: Place, target: Place) -> Group:
    """Return who must be in the boat, going from one state to the other."""
    return tuple(map(sub, state, target) if state[-1] else map(sub, target, state))[:-1]


def names_in(group: Group, kinds: list[str]) -> list[str]:
    return [kind for kind, count in zip(kinds, group, strict=True) for _ in range(count)]


def read(answer: object, form: str, kinds: list[str], goal: Place) -> list[Place]:
    items = sequence(answer, "the plan")
    if form == "crossings":
        return _read_crossings(items, kinds)
    states = []
    for position, item in enumerate(items):
        numbers = whole_numbers(item, (len(kinds), len(goal)), f"state {position + 1}")
        if form == "remaining":
            numbers = tuple(map(sub, goal, numbers))
        states.append(numbers if len(numbers) == len(goal) else (*numbers, position % 2))
    return states


def write(places: Sequence[Place], form: str, kinds: list[str], goal: Place) -> list[Any]:
    if form == "crossings":
        return [names_in(load_between(*pair), kinds) for pair in pairwise(places)]
    if form == "remaining":
        return [tuple(map(sub, goal, place)) for place in places]
    return [place[:-1] for place in places]


def read_line(line: str, form: str, kinds: list[str]) -> list[Any] | None:
    if form != "crossings":
        return tuples_on(line, (len(kinds), len(kinds) + 1))
    loads = [[name.strip() for name in load.split("+")] for load in line.split(",")]
    return loads if all(name in kinds for load in loads for name in load) else None


def _read_crossings(crossings: list[Any], kinds: list[str]) -> list[Place]:
    states = [(0,) * (len(kinds) + 1)]
    for number, crossing in enumerate(crossings, 1):
        names = [crossing] if isinstance(crossing, str) else collection(crossing, f"crossing {number}")
        for name in names:
            if name not in kinds:
                raise Malformed(f"crossing {number} has {shown(name)}, who is not a traveller")
        load = [*map(names.count, kinds), 1]
        states.append(tuple(map(add if number % 2 else sub, states[-1], load)))
    return states
