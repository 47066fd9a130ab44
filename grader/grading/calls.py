"""What one case asks of a student's function, and who judges the reply."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from grader.exercise import Case, Exercise
from grader.judge.answers import judge_json
from grader.judge.exploration import Exploration, describe
from grader.judge.failures import judge_failure
from grader.judge.heuristics import judge_heuristic, space_of
from grader.judge.searches import judge_search
from grader.judge.verdicts import Judgement
from grader.sandbox.job import MB, Ending, Facts, Program, Request
from grader.sandbox.session import Session

MIN_DEPTH, MAX_DEPTH = 10_000, 2_000_000
REMEMBERED_BYTES = 4096  # an answer up to this size is judged once, however many students give it

_judge_remembered = lru_cache(maxsize=4096)(judge_json)


def call(session: Session, exercise: Exercise, case: Case) -> tuple[Judgement, Ending]:
    exploration = Exploration(case.puzzle) if exercise.call.has_problem else None
    facts = session.call(request_for(exercise, case), exploration.reply if exploration else None)
    if exploration and facts.ending is Ending.ANSWERED:
        return judge_search(exercise, case, facts.data, exploration.record), facts.ending
    return judged(exercise, case, facts, session.program), facts.ending


def judged(exercise: Exercise, case: Case, facts: Facts, program: Program) -> Judgement:
    if facts.ending is not Ending.ANSWERED:
        return judge_failure(exercise, case, facts, program.files)
    if exercise.task == "heuristic":
        return judge_heuristic(case, facts.data)
    return (_judge_remembered if len(facts.data) <= REMEMBERED_BYTES else judge_json)(
        exercise, case, facts.data
    )


def program_for(exercise: Exercise, files: dict[str, bytes]) -> Program:
    return _program(exercise)._replace(files=files)


@lru_cache(maxsize=256)
def _program(exercise: Exercise) -> Program:
    return Program(
        files={},
        submit=exercise.submit,
        adapter=exercise.call.module,
        function=exercise.call.function,
        import_seconds=exercise.import_seconds,
        memory_mb=exercise.memory_mb,
        depth=max(map(_depth, exercise.cases)),
        lifetime=int(exercise.import_seconds + sum(case.seconds for case in exercise.cases)) + 60,
    )


@lru_cache(maxsize=4096)
def request_for(exercise: Exercise, case: Case) -> Request:
    puzzle, names = case.puzzle, exercise.call.arguments
    values: dict[str, Callable[[], Any]] = puzzle.arguments() | {
        "problem": lambda: describe(puzzle, puzzle.initial, 0),
        "state": lambda: space_of(puzzle).states,
    }
    special = {name: names.index(name) for name in ("problem", "state") if name in names}
    arguments = [values[name]() for name in names]
    return Request(
        arguments,
        case.seconds,
        answer_bytes(case),
        _depth(case),
        special.get("problem"),
        special.get("state"),
    )


def answer_bytes(case: Case) -> int:
    return 4 * MB + min(28 * MB, 32 * (case.puzzle.size + case.solution.listing_work))


def _depth(case: Case) -> int:
    """Twice the states: a helper or a comprehension often adds a frame to each level."""
    return min(MAX_DEPTH, max(MIN_DEPTH, 2 * case.puzzle.size)) + 100
