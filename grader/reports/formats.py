"""The values of --format."""

from collections.abc import Callable
from functools import partial

from grader.reports import data
from grader.reports.feedback import feedback, feedback_markdown
from grader.reports.roster import class_table
from grader.results import Results

Formatter = Callable[[Results], str]

FOR_STUDENT: dict[str, Formatter] = {
    "table": feedback,
    "json": data.as_json,
    "csv": data.cases_csv,
    "markdown": feedback_markdown,
}
FOR_INSTRUCTOR: dict[str, Formatter] = {
    "table": class_table,
    "json": data.as_json,
    "csv": data.scores_csv,
    "markdown": partial(class_table, style="pipe"),
}
