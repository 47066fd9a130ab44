"""What every task does, and the limits that follow from a case's solution."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from grader.judge.exploration import Exploration
from grader.judge.guards import Runaway, guarded
from grader.judge.once import once
from grader.judge.paths import Walk, malformed, walks_in
from grader.judge.searches import judge_search
from grader.model.exercise import Asks, Call, Case, Exercise
from grader.model.judgement import Judgement
from grader.puzzle.base import Puzzle
from grader.puzzle.kind import Form, Kind
from grader.puzzle.values import Malformed
from grader.sandbox.interface import MB, Request
from grader.solving.canonical import Solution
from grader.solving.recorded import Visit
from grader.solving.space import Space, space_of
from reference import uniform_cost

MIN_DEPTH, MAX_DEPTH = 1 << 14, 1 << 21
FRAMES_A_STATE = 6  # a generator, a helper and a decorator each add to every level of a recursion
MOVES_A_SECOND = 10_000  # a fiftieth of what a tidy solver tries
KEPT_ANSWER_BYTES = 100_000


class Task(ABC):
    asks = Asks.OTHER
    needs_a_puzzle = True  # or else the spec may have no `kind`
    rewards_no_solution = True  # whether "no solution" is an answer, which a solver might give to every case
    has_counterexamples = True  # whether a failure is worth repeating on puzzles of our own making
    reads_printed_paths = True  # or else it takes all that a program printed
    keeps_types = False  # whether an answer's tuples, sets and dicts must arrive as such
    checks_paths = False  # whether a pass on a solvable case is a path that the harness has followed

    def default_call(self, kind: Kind) -> str:
        return kind.default_call

    def wanted(self, form: Form) -> str:
        """Say what the solver must return."""
        return form.description

    def clashes(self, call: Call) -> Iterator[str]:
        """Say why this task cannot be done through that call."""
        if "state" in call.arguments:
            yield "`task: heuristic` and the argument `state` go together, without `problem`: `h(state, goal)`"

    def lacks(self, case: Case, has_solution: bool) -> str | None:
        """Return what a case lacks, without which this task cannot judge it."""
        return None

    def needs(self) -> tuple[str, ...]:
        """Return what a puzzle must be able to give, for `Puzzle.unfit`."""
        return ()

    @abstractmethod
    def solve(
        self, puzzle: Puzzle, form: str, need_optimum: bool = False, most_states: int | None = None
    ) -> Solution: ...

    def request(self, exercise: Exercise, case: Case) -> Request:
        names = exercise.call.arguments
        problem_at = names.index("problem") if "problem" in names else None
        known, overhead = (b"", None) if problem_at is None else Exploration(exercise, case).opening()
        values = arguments(case, names, problem=lambda: known)
        return Request(
            values,
            answer_bytes(case),
            recursion_depth(case),
            problem_at,
            keeps_types=self.keeps_types,
            overhead=overhead,
        )

    def judge(
        self, exercise: Exercise, case: Case, data: bytes, record: Sequence[Visit] | None = None
    ) -> Judgement:
        """Judge an answer's JSON, with the `record` of what the solver asked of its `problem`, if it had one."""
        judgement = once((exercise, case), data, partial(_judged, self, exercise, case, data))
        if record is None:
            return judgement
        walks: list[Walk] = walks_in(exercise, case, data) if judgement.found_path else []
        return judge_search(exercise, case, walks, judgement, record)

    @abstractmethod
    def judge_answer(self, exercise: Exercise, case: Case, answer: Any) -> Judgement:
        """Judge a parsed answer. Raise Malformed."""


class WholeSpace(Task):
    """A task that is judged on every state that can be reached."""

    rewards_no_solution = False

    def solve(
        self, puzzle: Puzzle, form: str, need_optimum: bool = False, most_states: int | None = None
    ) -> Solution:
        space = Space(puzzle, most_states) if most_states else space_of(puzzle)
        path = uniform_cost(space)
        places = [puzzle.place(space.states[number]) for number in path.states] if path else None
        return Solution(places, path.cost if path else None, len(space.states), space.moves)


def _judged(task: Task, exercise: Exercise, case: Case, data: bytes) -> Judgement:
    try:
        answer = _parsed(data)
        steps = len(answer) if isinstance(answer, (list, str)) else 0
        judgement = task.judge_answer(
            exercise, guarded(exercise, case, steps) if task.checks_paths else case, answer
        )
    except Runaway as error:
        return Judgement("wrong", f"the path {error}", cause="other limit")
    except Malformed as error:
        return malformed(exercise, str(error))
    except RecursionError:
        return malformed(exercise, "it is nested beyond reason")
    is_kept = (
        judgement.verdict != "pass"
        and not (judgement.spot or judgement.trail)
        and len(data) <= KEPT_ANSWER_BYTES
    )
    return judgement._replace(answer=data) if is_kept else judgement


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        raise Malformed("it is sized beyond reason") from None


def arguments(case: Case, names: Sequence[str], **special: Callable[[], object]) -> list[Any]:
    return [special[name]() if name in special else case.argument(name) for name in names]


def default_seconds(puzzle: Puzzle, solution: Solution) -> int:
    """Time for twice the moves that the reference tried, and for a look at all of the puzzle that is written out."""
    branching = min(10, puzzle.branching or solution.moves / solution.states)
    moves = max(2 * min(solution.moves, 10 * solution.states), puzzle.size * branching / 10)
    return min(60, max(1, math.ceil(moves / MOVES_A_SECOND)))


def answer_bytes(case: Case) -> int:
    return 4 * MB + min(28 * MB, 64 * case.size)


def recursion_depth(case: Case) -> int:
    """Return how deep a solver may recurse: a power of two, so that cases of like size can share a process."""
    return min(MAX_DEPTH, max(MIN_DEPTH, 1 << (FRAMES_A_STATE * case.size).bit_length()))
