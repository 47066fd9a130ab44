"""The class report and a student's page, each one offline file. It holds data, which its own script draws."""

import json
from functools import reduce
from pathlib import Path
from typing import Any

from grader.model.results import Results
from grader.reports.feedback import View, feedback, score_line
from grader.reports.report import report_data


def report(results: Results) -> str:
    return _page(
        "report",
        "Class report",
        {"title": _title(results)} | report_data(results),
        "failure.js",
        "students.js",
    )


def student_page(results: Results) -> str:
    """One student's feedback, with the replay of their search if it was traced."""
    (graded,) = results.submissions
    data = {
        "title": _title(results),
        "score": score_line(results),
        "feedback": feedback(results, View(each_cause=True)),
        "replay": graded.replay,
    }
    return _page("student", "Feedback", data)


def _title(results: Results) -> str:
    return ", ".join(dict.fromkeys(exercise.title for exercise in results.exercises))


def _page(name: str, title: str, data: dict[str, Any], *scripts: str) -> str:
    def text(*names: str) -> str:
        return "".join((Path(__file__).with_name("pages") / each).read_text("utf-8") for each in names)

    blanks = {
        "title here": title,
        "<!-- body -->": text(f"{name}.html"),
        "/* style */": text("common.css", f"{name}.css"),
        "/* script */": text("common.js", "replay.js", *scripts, f"{name}.js"),
        # With every < escaped, no name or message can end the element that holds the data.
        '"data here"': json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    return reduce(lambda page, blank: page.replace(*blank), blanks.items(), text("page.html"))
