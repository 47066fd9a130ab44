"""Points, worked out last and from verdicts alone."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from grader.model.exercise import Case, Exercise
from grader.model.judgement import FULL, Judgement
from grader.model.results import CaseResult
from grader.tasks import task_of
from grader.words import listed

NO_PATH_ANYWHERE = '"no solution" is right here, but earns points only once some solvable case gets a legal path that is not empty'


class _Part(NamedTuple):
    results: list[CaseResult]
    is_complete: bool | None  # whether it has full marks; None while a case that decides it is ungraded


def scored(exercises: Sequence[Exercise], sheets: Sequence[dict[int, Judgement]]) -> list[CaseResult]:
    """Score each case. `sheets` has each exercise's judgements, by the case's index."""
    by_name = {exercise.name: (exercise, sheet) for exercise, sheet in zip(exercises, sheets, strict=True)}

    @cache
    def part(name: str) -> _Part:
        exercise, sheet = by_name[name]
        # A run of some cases alone knows nothing of the parts that it left out.
        required = {
            each: part(full) for each in exercise.requires if (full := f"{exercise.folder}/{each}") in by_name
        }
        pairs = [(case, sheet[index]) for index, case in enumerate(exercise.cases)]
        return _under_conditions(_on_their_merits(exercise, pairs), required)

    return [result for name in by_name for result in part(name).results]


def _under_conditions(results: list[CaseResult], required: dict[str, _Part]) -> _Part:
    gates = {result.name: _passed(result) for result in results if result.case and result.case.gate}
    if shut := [f"`{name}`" for name, passed in gates.items() if passed is False]:
        names = listed(shut if len(shut) < 4 else [*shut[:2], f"{len(shut) - 2} more"])
        return _withheld(results, f"{names} {'pass' if shut[1:] else 'passes'}")
    if unmet := [f"`{name}`" for name, other in required.items() if other.is_complete is False]:
        return _withheld(results, f"{listed(unmet)} {'have' if unmet[1:] else 'has'} full marks")
    if None in (*gates.values(), *(other.is_complete for other in required.values())):
        return _Part([each._replace(points=None) if each.points else each for each in results], None)
    # A part with no points of its own is there to be required, and so all of its cases count.
    counted = [each for each in results if each.max_points] or results
    marks = {
        None if each.points is None else each.points == each.max_points > 0 or each.full_marks
        for each in counted
    }
    return _Part(results, False if False in marks else None if None in marks else True)


def _passed(result: CaseResult) -> bool | None:
    return None if result.points is None else result.judgement.verdict == "pass"


def _withheld(results: list[CaseResult], condition: str) -> _Part:
    reason = f"this part counts only once {condition}"
    return _Part(
        [each._replace(points=0, withheld=reason) if each.points else each for each in results], False
    )


def _on_their_merits(exercise: Exercise, pairs: list[tuple[Case, Judgement]]) -> list[CaseResult]:
    scale, credit = exercise.scale, exercise.credit | {FULL: 1}
    never_solves = task_of(exercise).rewards_no_solution and _never_solves(pairs)
    results = []
    for case, judgement in pairs:
        share: float | None = credit[judgement.credit] * judgement.share if judgement.credit else 0
        if judgement.verdict == "ungraded":
            share = None
        elif never_solves and case.solution.path is None:
            share = 0
            judgement = judgement._replace(message=judgement.message or NO_PATH_ANYWHERE)
        elif judgement.verdict == "pass":
            share = 1
        worth = case.points * scale
        points = None if share is None else share * worth
        results.append(CaseResult(exercise, case.name, case.hidden, case, judgement, points, worth))
    return results


def _never_solves(pairs: list[tuple[Case, Judgement]]) -> bool:
    """Return whether `return None` would have done as well on the solvable cases that ran."""
    ran = [judgement for case, judgement in pairs if case.solution.path and judgement.verdict != "ungraded"]
    return not any(judgement.found_path for judgement in ran) and any(j.verdict != "pass" for j in ran)
