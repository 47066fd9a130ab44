"""The values of --format."""

from grader.model.results import Results
from grader.reports import data
from grader.reports.failure import View
from grader.reports.feedback import feedback, feedback_markdown


def for_student(name: str, results: Results, view: View, reveal: bool = False) -> str:
    results = results if reveal else results.for_student()
    if name == "table":
        return feedback(results, view)
    if name == "markdown":
        return feedback_markdown(results)
    if name == "html":
        from grader.reports.html import student_page

        return student_page(results)
    return data.cases_csv(results) if name == "csv" else _for_programs(name, results)


def for_instructor(name: str, results: Results) -> str:
    from grader.reports.class_table import class_table

    if name in ("table", "markdown"):
        return class_table(results, "pipe" if name == "markdown" else "simple")
    if name == "html":
        from grader.reports.html import report

        return report(results)
    if name == "csv":
        return data.scores_csv(results)
    # A course platform shows its file to the student, whoever asked for it.
    return _for_programs(name, results if name in ("json", "junit") else results.for_student())


def _for_programs(name: str, results: Results) -> str:
    if name == "json":
        return data.as_json(results)
    from grader.reports import platforms

    return {
        "junit": platforms.junit,
        "gradescope": platforms.gradescope,
        "classroom50": platforms.classroom50,
    }[name](results)
