"""The bugs that an answer alone shows. These hints serve any language, and stand where no trace says more."""

import contextlib
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import groupby, pairwise, permutations, product
from typing import Literal, NamedTuple, cast

from grader.errors import StaffError
from grader.hints.failure import JUMPS, Failure
from grader.kinds.maze.rules import Maze
from grader.kinds.river.answers import load_between
from grader.kinds.river.rules import River
from grader.model.exercise import Asks, Case, Exercise
from grader.model.hint import Hint
from grader.model.judgement import Judgement
from grader.puzzle.base import Place
from grader.solving.canonical import fewest_states
from grader.solving.limits import OutOfReach

MOST_CASES = 8  # of the failures, the smallest are looked at
MOST_STATES = 20_000  # that a search for evidence may reach
SMALL_MAZE = 400  # cells
COSTS_IGNORED = "costs ignored"
DEPTH_FIRST = "depth-first where the shortest is asked"


class Bug(NamedTuple):
    name: str
    message: str
    fits: Callable[[Failure], bool]
    # If the search was right, a trace can add only the line: where the path is returned, built, or cut short.
    line: Literal["", "return", "build", "loop"] = ""
    may_be_chance: bool = False  # so it counts only if it fits every failure of the same verdict

    @property
    def hint(self) -> Hint:
        return Hint(self.name, self.message)


def bugs_shown(exercise: Exercise, judgements: dict[Case, Judgement]) -> dict[Case, Bug]:
    failed = sorted((case for case in judgements if judgements[case].failed_the_case), key=lambda c: c.size)
    fits = {
        case: suspect(exercise, case, judgements[case]._replace(printed="", command=""))
        for case in failed[:MOST_CASES]
    }

    def stands(case: Case, bug: Bug) -> bool:
        alike = [other for other in fits if judgements[other].verdict == judgements[case].verdict]
        # Almost any answer of one step is a right one that has been spoilt in some way.
        is_slight = bug.line and len(Failure(exercise, case, judgements[case]).places) <= 2
        return not (bug.may_be_chance or is_slight) or all(fits[other] is bug for other in alike)

    return {case: bug for case in judgements if (bug := fits.get(case)) and stands(case, bug)}


@lru_cache(maxsize=4096)
def suspect(exercise: Exercise, case: Case, judgement: Judgement) -> Bug | None:
    """Return the one bug that a failure fits. If it fits several, nothing has been shown."""
    failure = Failure(exercise, case, judgement)
    known = [*IN_ANY_ANSWER, *BY_KIND.get(exercise.kind.name, ())]
    # Evidence that would take a long search, or that the rules file fails on, is no evidence.
    with contextlib.suppress(OutOfReach, StaffError):
        fitting = [bug for bug in known if exercise.asks in Asks.PATHS and bug.fits(failure)]
        return fitting[0] if len(fitting) == 1 else None
    return None


def _is_mended_by(mend: Callable[[Failure], list[Place]], failure: Failure) -> bool:
    # A path that only repeats a state is legal by its steps, and often so is its mirror image.
    has_a_fault = failure.verdict == "illegal" and failure.places[1:] and not failure.is_legal(failure.places)
    return bool(has_a_fault) and failure.is_legal(mend(failure))


def _reversed(failure: Failure) -> list[Place]:
    puzzle, form = failure.case.puzzle, failure.exercise.answer
    if not failure.exercise.form.lists_moves or failure.exercise.asks is Asks.EVERY_PATH:
        return failure.places[::-1]
    moves = failure.answer if isinstance(failure.answer, list) else puzzle.write(failure.places, form)
    return puzzle.read(moves[::-1], form).places


def _with_start(failure: Failure) -> list[Place]:
    puzzle = failure.case.puzzle
    return [puzzle.place(puzzle.initial), *failure.places]


def _with_goal(failure: Failure) -> list[Place]:
    puzzle, states = failure.case.puzzle, failure.walk.states if failure.walk else []
    ends = [child for state in states[-1:] for child, *_ in puzzle.successors(state) if puzzle.is_goal(child)]
    return [*failure.places, puzzle.place(ends[0])] if ends else []


def _without_repeats(failure: Failure) -> list[Place]:
    return [place for place, _ in groupby(failure.places)]


def _mirrored(failure: Failure) -> list[Place]:
    row, col = failure.places[0] if failure.exercise.answer == "moves" else (0, 0)  # moves are relative
    return [(row + c - col, col + r - row) for r, c in failure.places]


def _numbered_from_one(failure: Failure) -> list[Place]:
    puzzle = failure.case.puzzle
    numbers = [number + 1 for number in puzzle.write(failure.places, "numbers")]
    return puzzle.read(numbers, "numbers").places if failure.exercise.answer == "numbers" else []


def _is_the_visit_order(failure: Failure) -> bool:
    puzzle, places = failure.case.puzzle, failure.places
    if failure.exercise.asks is Asks.EVERY_PATH or len(places) < 3 or not failure.places_are_states:
        return False
    if failure.judgement.detail not in JUMPS or failure.is_legal(_without_repeats(failure)):
        return False
    if Counter(places) == Counter(failure.best_path):
        return False  # they are only out of order
    reached = {puzzle.initial: puzzle.initial}  # a place is equal to its state, but lacks its names
    for place in places:
        if place not in reached:
            return False
        reached.update((child, child) for child, _, _ in puzzle.successors(reached[place]))
    legal = len(failure.walk.states) if failure.walk else len(places)
    return places[0] != places[1] and bool({*places[legal:]} - {*places[:legal]})


def has_fewest_steps(failure: Failure) -> bool:
    return len(failure.places) == fewest_states(failure.case.puzzle, MOST_STATES)


def _is_dearer(failure: Failure) -> bool:
    return failure.verdict == "suboptimal" and failure.exercise.asks is Asks.BEST_PATH


def _ignores_costs(failure: Failure) -> bool:
    # A Python function's trace shows this for certain, and a strategy is checked directly.
    is_seen = not failure.exercise.call.is_program or failure.exercise.strategy
    return _is_dearer(failure) and not is_seen and has_fewest_steps(failure)


def _always_escorts(failure: Failure) -> bool:
    river = failure.case.puzzle
    if not _is_dearer(failure) or not isinstance(river, River) or river.unit_costs:
        return False
    return all(river.has_the_fastest(river.names(load_between(*pair))) for pair in pairwise(failure.places))


def _wraps_round(failure: Failure) -> bool:
    pair, last = sorted(failure.bad_pair), cast(Maze, failure.case.puzzle).cols - 1
    return last > 1 and len(pair) == 2 and pair[0][1] == last and pair[1] == (pair[0][0] + 1, 0)


def _is_depth_first(failure: Failure) -> bool:
    """Return whether a stack, with the four moves in some fixed order, gives this very path. A trace says it better."""
    maze = failure.case.puzzle
    if failure.case.size > SMALL_MAZE or not (
        _is_dearer(failure)
        and failure.exercise.call.is_program
        and maze.unit_costs
        and failure.places_are_states
    ):
        return False

    def found(order: tuple[Place, ...], marks_on_push: bool) -> list[Place]:
        stack, seen = [[maze.initial]], set()
        while stack and not maze.is_goal(here := (path := stack.pop())[-1]):
            steps = {(there[0] - here[0], there[1] - here[1]): there for there, _, _ in maze.successors(here)}
            new = [steps[move] for move in order if move in steps and steps[move] not in seen]
            seen.update([here, *new * marks_on_push])
            stack += [[*path, there] for there in new]
        return path

    ways = product(permutations([(0, 1), (1, 0), (0, -1), (-1, 0)]), (False, True))
    return any(found(*way) == failure.places for way in ways)


def _breaks(rule: str, failure: Failure) -> bool:
    return not failure.exercise.call.has_problem and failure.judgement.detail == rule


IN_ANY_ANSWER = [
    Bug(
        "path reversed",
        "Your path is right, but backwards: it must lead from the start to the goal.",
        partial(_is_mended_by, _reversed),
        "return",
    ),
    Bug(
        "start left out",
        "Your path lacks only the start, with which it must begin.",
        partial(_is_mended_by, _with_start),
        "loop",
    ),
    Bug(
        "goal left out",
        "Your path stops one step short: it must end with the goal itself.",
        partial(_is_mended_by, _with_goal),
        "loop",
    ),
    Bug(
        "a state listed twice",
        "Your path would be right, but it lists a state twice in a row.",
        partial(_is_mended_by, _without_repeats),
        "build",
    ),
    Bug(
        "visit order or dead ends returned",
        "The answer has states that are not on the way to the goal, such as dead ends, so one does not lead to the next.",
        _is_the_visit_order,
        "build",
    ),
    Bug(
        COSTS_IGNORED,
        "Each of your paths that is not the cheapest has the fewest steps.",
        _ignores_costs,
        may_be_chance=True,
    ),
]
BROKEN_RULES = {
    "other bank": (
        "ferrying someone who is on the other bank",
        "Your plan ferries someone who is not on the boat's bank. Choose passengers only from those who are.",
    ),
    "empty boat": (
        "an empty boat",
        "Your plan sends the boat across empty. Every crossing needs someone in it.",
    ),
    "overfull": (
        "an overfull boat",
        "Your plan overfills the boat. Count everyone in it, the rower too, against its seats.",
    ),
    "no rower": (
        "no rower",
        "Your plan has a crossing with no rower. Check each boatload against the list of rowers.",
    ),
}
BY_KIND = {
    "maze": [
        # With both ends on the diagonal, a path through a wall may have a legal mirror image.
        Bug(
            "rows and columns swapped",
            "Your path is right with rows and columns swapped. A cell is (row, col), not (x, y).",
            partial(_is_mended_by, _mirrored),
            "return",
            may_be_chance=True,
        ),
        Bug(
            "a step wraps round the end of a row",
            "Your path steps from the end of one row to the start of the next, or back. Check the column before you move sideways.",
            _wraps_round,
        ),
        Bug(
            DEPTH_FIRST,
            "Your path is the very one that a depth-first search finds, by taking the newest cell first. For the shortest, take the oldest.",
            _is_depth_first,
        ),
        Bug(
            "cells numbered from 0",
            "Your numbers are each one too low: cells are numbered from 1.",
            partial(_is_mended_by, _numbered_from_one),
            "return",
        ),
    ],
    "river": [
        *(Bug(name, message, partial(_breaks, rule)) for rule, (name, message) in BROKEN_RULES.items()),
        Bug(
            "the fastest always escorting",
            "In your plan the fastest escorts everyone. That is not always best: two slow ones who cross together pay only once, the slower one's time.",
            _always_escorts,
            may_be_chance=True,
        ),
    ],
}
