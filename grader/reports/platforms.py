"""Results as CI systems and course platforms read them."""

import json
import os
from datetime import datetime, timezone
from itertools import accumulate, pairwise
from xml.etree import ElementTree

from grader.errors import GraderError
from grader.model.results import DIGITS, Graded, Results
from grader.reports.data import label
from grader.reports.failure import account
from grader.reports.feedback import summary
from grader.reports.text import one_line

CLASSROOM50_VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "assignment_type": "ASSIGNMENT_TYPE",
    "owner": "OWNER",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}


def junit(results: Results) -> str:
    """Write JUnit XML. GitLab drops a repeated name and ignores properties, so names are unique and failures are text."""
    root = ElementTree.Element("testsuites")
    for graded in results.submissions:
        owner = f"{graded.student}/" * (len(results.submissions) > 1)
        for part in graded.parts:
            name = one_line(owner + part.exercise)
            cases = [result for result in graded.cases if result.exercise.name == part.exercise]
            errors = sum(result.points is None for result in cases)
            failures = sum(not result.full_marks for result in cases) - errors
            counts = {"tests": str(len(cases)), "failures": str(failures), "errors": str(errors)}
            suite = ElementTree.SubElement(root, "testsuite", counts, name=name)
            _add_points(suite, part.score, part.max_score)
            for result in cases:
                test = ElementTree.SubElement(
                    suite, "testcase", classname=name, name=one_line(label(result, results))
                )
                _add_points(test, result.points, result.max_points)
                if not result.full_marks:
                    message = one_line(
                        result.judgement.message or result.withheld or result.judgement.verdict
                    )
                    tag = "error" if result.points is None else "failure"
                    ElementTree.SubElement(
                        test, tag, type=result.judgement.verdict, message=message
                    ).text = account(result)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _add_points(element: ElementTree.Element, points: float | None, most: float) -> None:
    properties = ElementTree.SubElement(element, "properties")
    for key, value in (("points", points), ("max_points", most)):
        ElementTree.SubElement(
            properties, "property", name=key, value="" if value is None else str(round(value, DIGITS))
        )


def gradescope(results: Results) -> str:
    graded = _only(results)
    if graded.score is None:
        return gradescope_fault()
    tests = [
        {
            "name": one_line(label(result, results)),
            "score": round(result.points or 0, DIGITS),
            "max_score": round(result.max_points, DIGITS),
            "status": "passed" if result.full_marks else "failed",
            "output": account(result),
            "output_format": "text",
            # A hidden case is already down to its verdict. Hiding the test would hide the total too.
            "visibility": "visible",
        }
        for result in graded.cases
    ]
    report = {"score": graded.score, "output": summary(results), "output_format": "text", "tests": tests}
    return json.dumps(report | {"execution_time": round(results.seconds)}, indent=1) + "\n"


def gradescope_fault() -> str:
    """Report our own failure as nothing out of nothing, since Gradescope wants a score on every test or on the whole."""
    text = (
        "The grader itself failed. This is not your fault, and not your score. Please tell the course staff."
    )
    test = {"name": "Not graded", "score": 0, "max_score": 0, "status": "failed", "output": text}
    return json.dumps({"output": text, "output_format": "text", "tests": [test]}, indent=1) + "\n"


def classroom50(results: Results) -> str:
    """Write Classroom 50's result. Its scores are whole numbers, so they are in hundredths of a point."""
    graded = _only(results)
    if graded.score is None:
        raise GraderError(
            "some cases could not be graded, and Classroom 50 has no way to say so but an error"
        )
    worths = _hundredths([result.max_points for result in graded.cases])
    earned = [
        worth if r.full_marks else min(worth, round(100 * (r.points or 0)))
        for r, worth in zip(graded.cases, worths, strict=True)
    ]
    tests = [
        {
            "test-name": one_line(label(result, results)),
            "passed": result.full_marks,
            "score": score,
            "max-score": worth,
        }
        for result, score, worth in zip(graded.cases, earned, worths, strict=True)
    ]
    report = {
        "schema": "classroom50/result/v1",
        **{key: os.environ.get(variable, "") for key, variable in CLASSROOM50_VARIABLES.items()},
        "datetime": f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",
        "score": min(sum(worths), round(100 * graded.score)),
        "max-score": sum(worths),
        "tests": tests,
    }
    return json.dumps(report, indent=1) + "\n"


def _hundredths(values: list[float]) -> list[int]:
    """Round points to hundredths that add up to the rounded total."""
    totals = [round(100 * total) for total in accumulate(values, initial=0.0)]
    return [after - before for before, after in pairwise(totals)]


def _only(results: Results) -> Graded:
    if len(results.submissions) != 1:
        raise GraderError("this format holds one student's result; use it with `grader check`")
    return results.submissions[0]
