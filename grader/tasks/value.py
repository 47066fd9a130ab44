"""`task: value`: the answer must equal the one that the spec, or the staff's solution, gives."""

import json
import re
import reprlib
from collections.abc import Sequence
from typing import Any

from grader.judge.paths import malformed
from grader.judge.searches import judge_search
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement
from grader.puzzle.base import Puzzle
from grader.puzzle.kind import Form
from grader.puzzle.values import Malformed
from grader.solving import canonical
from grader.solving.canonical import Solution
from grader.solving.limits import OutOfReach
from grader.solving.recorded import Visit
from grader.tasks.base import Task
from grader.words import clipped
from grader.worker.plain import UnsendableAnswer, from_tagged
from reference import same_cost

SCALAR = re.compile(r"true|false|-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
MOST_SHOWN = 240  # characters of a value
_brief = reprlib.Repr()
_brief.maxlist = _brief.maxtuple = _brief.maxdict = _brief.maxset = _brief.maxfrozenset = 30
_brief.maxlevel, _brief.maxstring = 4, MOST_SHOWN


class AnyData(Task):
    """A task whose answer is any plain data."""

    rewards_no_solution = has_counterexamples = reads_printed_paths = needs_a_puzzle = False
    keeps_types = True

    def wanted(self, form: Form) -> str:
        return "plain data, as the statement says"

    def solve(
        self, puzzle: Puzzle, form: str, need_optimum: bool = False, most_states: int | None = None
    ) -> Solution:
        try:
            return canonical.solve(puzzle, True, most_states)
        except OutOfReach:
            if need_optimum:
                raise
            return canonical.solve(puzzle, False, most_states)


class Value(AnyData):
    def lacks(self, case: Case, has_solution: bool) -> str | None:
        return (
            None
            if case.expected or has_solution
            else "it has no answer; write `expect: {value: ...}`, or name a `solution`"
        )

    def judge(
        self, exercise: Exercise, case: Case, data: bytes, record: Sequence[Visit] | None = None
    ) -> Judgement:
        try:
            judgement = self.judge_answer(exercise, case, as_returned(data))
        except Malformed as error:
            return malformed(exercise, str(error))
        if not case.expected:  # this is the solution's own run, which is for its answer
            judgement = judgement._replace(answer=data)
        return judgement if record is None else judge_search(exercise, case, [], judgement, record)

    def judge_answer(self, exercise: Exercise, case: Case, answer: Any) -> Judgement:
        if not case.expected:
            return Judgement("pass")
        (expected,), call = case.expected, exercise.call
        if call.is_program and not call.runner:  # what it printed, in which spacing does not count
            answer, expected = _words(answer), _words(expected)
        if not (difference := first_difference(answer, expected)):
            return Judgement("pass", found_path=True)
        given = (name if name == "problem" else _shown(case.argument(name), 120) for name in call.arguments)
        what = "the program gave" if call.is_program else f"{call.function}({', '.join(given)}) returned"
        message = f"{what} {_shown(answer)}, but {_shown(expected)} was expected"
        where, theirs, due = difference
        if where and len(message) > MOST_SHOWN:
            message += f". They first differ at {where}, with {_shown(theirs, 80)} for {_shown(due, 80)}"
        return Judgement("wrong", message, cause="wrong value")


def as_returned(data: bytes) -> Any:
    """Return an answer with its tuples, sets and dicts. Raise Malformed."""
    try:
        return from_tagged(json.loads(data))
    except UnsendableAnswer as error:
        raise Malformed(str(error)) from None
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Malformed("it is nested or sized beyond reason") from None


def first_difference(answer: Any, expected: Any, where: str = "") -> tuple[str, Any, Any] | None:
    """Return where two values differ, and what each has there. A list equals a tuple, and numbers tie as costs do."""
    pairs: Any = None
    if (
        isinstance(answer, (list, tuple))
        and isinstance(expected, (list, tuple))
        and len(answer) == len(expected)
    ):
        pairs = zip(range(len(answer)), answer, expected, strict=True)
    elif isinstance(answer, dict) and isinstance(expected, dict) and answer.keys() == expected.keys():
        pairs = ((key, answer[key], expected[key]) for key in expected)
    if pairs:
        return next(filter(None, (first_difference(a, b, f"{where}[{key!r}]") for key, a, b in pairs)), None)
    are_numbers = all(isinstance(each, (int, float)) and abs(each) < 1e300 for each in (answer, expected))
    return (
        None
        if (
            same_cost(answer, expected)
            if are_numbers and float in (type(answer), type(expected))
            else answer == expected
        )
        else (where, answer, expected)
    )


def _words(value: Any) -> list[Any]:
    """Return the words of a text, or of a value as a program would print it, with numbers and truths as such."""
    if isinstance(value, (list, tuple)):
        return [word for item in value for word in _words(item)]
    words = (word.lower() if word.lower() in ("true", "false") else word for word in str(value).split())
    return [json.loads(word) if SCALAR.fullmatch(word) else word for word in words]


def _shown(value: Any, width: int = MOST_SHOWN) -> str:
    return clipped(_brief.repr(value), width)
