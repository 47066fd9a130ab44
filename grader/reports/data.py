"""Results for programs and spreadsheets: JSON and CSV."""

import json
from functools import cache
from typing import Any

from grader.model.results import DIGITS, CaseResult, Graded, Results, Subtotal
from grader.reports.text import as_csv
from grader.spec.write import case_entry

FORMAT = 1


def as_json(results: Results) -> str:
    case = cache(_case)  # most students share most of these
    submissions = [_submission(each) | {"cases": list(map(case, each.cases))} for each in results.submissions]
    sandbox = [{"held": proof.held, **proof._asdict()} for proof in results.proofs]
    report = {"format": FORMAT, "sandbox": sandbox, "notes": results.all_notes, "submissions": submissions}
    report["similar"] = [
        {"exercise": each.exercise, "students": each.students, "share": each.share}
        for each in results.similar
    ]
    return json.dumps(report) + "\n"


def _submission(graded: Graded) -> dict[str, Any]:
    return {
        "student": graded.student,
        "score": graded.score,
        "max_score": graded.max_score,
        "id": (person := graded.submission.person) and (person.id or None),
        "group": graded.submission.team or None,
        "submitted": (time := graded.submission.submitted) and time.isoformat(),
        "late": graded.submission.late,
        "minutes_late": (late_by := graded.submission.late_by) and round(late_by.total_seconds() / 60, 2),
        "held": graded.held,
        "parts": [part._asdict() for part in graded.parts],
        "adjustments": [adjustment._asdict() for adjustment in graded.adjustments],
        "notes": [*graded.passed_over, *graded.notes],
        "hints": [hint.message for hint in graded.hints],
        "findings": [
            {"exercise": folder} | {key: getattr(each, key) for key in ("bug", "message", "file", "line")}
            for folder, own in (graded.exercises.items() if graded.hints else ())
            for each in own.hints
        ],
        "counterexample": _counterexample(graded.counterexample),
        "counterexamples": {folder: _counterexample(each) for folder, each in graded.examples.items()},
    }


def _counterexample(result: CaseResult | None) -> dict[str, Any] | None:
    return case_entry(result.case, result.exercise.defaults) if result and result.case else None


def _case(result: CaseResult) -> dict[str, Any]:
    judgement = result.judgement
    return {
        "exercise": result.exercise.name,
        "name": result.name,
        "hidden": result.hidden,
        "verdict": judgement.verdict,
        "points": None if result.points is None else round(result.points, DIGITS),
        "max_points": round(result.max_points, DIGITS),
        "cost": judgement.cost,
        "optimal_cost": result.case.optimal_cost if result.case else None,
        "expanded": judgement.expanded,
        "message": judgement.message,
        "hint": result.hint and result.hint.message,
        "withheld": result.withheld,
    }


def label(result: CaseResult, results: Results) -> str:
    """Return a case's name, with its exercise's where there are several."""
    return f"{result.exercise.name}/{result.name}" if len(results.exercises) > 1 else result.name


def subtotals(graded: Graded) -> list[Subtotal]:
    """Return the parts' subtotals, or none if there is only one part."""
    return graded.parts if graded.parts[1:] else []


def withholdings(graded: Graded) -> list[str]:
    return [f"No points for {part.exercise}: {part.withheld}." for part in graded.parts if part.withheld]


def scores_csv(results: Results) -> str:
    """Write a row a student, with a column of points for each case, and then for each part if there are several."""
    labels = [label(result, results) for graded in results.submissions[:1] for result in graded.cases]
    labels += [part.exercise for graded in results.submissions[:1] for part in subtotals(graded)]
    rows: list[list[object]] = [["student", "score", "max_score", "late", "notes", *labels]]
    for graded in results.submissions:
        each = [None if graded.held else result.points for result in graded.cases]
        each += [part.score for part in subtotals(graded)]
        notes = "; ".join(filter(None, [graded.held, *graded.other_remarks, *withholdings(graded)]))
        rows.append(
            [graded.student, graded.score, graded.max_score, "late" * graded.submission.late, notes, *each]
        )
    return as_csv(rows)


def cases_csv(results: Results) -> str:
    """Write a row for each case."""
    cases = [
        {"student": graded.student, "part_score": part.score, "part_max_score": part.max_score}
        | _case(result)
        for graded in results.submissions
        for part in graded.parts
        for result in graded.cases
        if result.exercise.name == part.exercise
    ]
    columns = [
        "student",
        "exercise",
        "name",
        "verdict",
        "points",
        "max_points",
        "cost",
        "optimal_cost",
        "expanded",
        "message",
        "hint",
        "withheld",
        "part_score",
        "part_max_score",
    ]
    return as_csv([columns, *([case[column] for column in columns] for case in cases)])
