"""One submission, for its author."""

import textwrap

from grader.reports.data import label
from grader.reports.text import markdown, one_line, points, printable, table
from grader.results import CaseResult, Results

WIDTH = 80


def feedback(results: Results, style: str = "simple") -> str:
    (graded,) = results.submissions
    rows = [
        [label(r, results), r.judgement.verdict, f"{points(r.points)}/{points(r.max_points)}"]
        for r in graded.cases
    ]
    sections = [table(rows, ["Case", "Verdict", "Points"], right=[2], style=style)]
    messages: dict[str, CaseResult] = {}
    for result in graded.cases:
        if result.judgement.message:
            messages.setdefault(result.judgement.message, result)
    for text in [*graded.notes, *(f"{label(r, results)}: {message}" for message, r in messages.items())]:
        sections.append(markdown(text) if style == "pipe" else textwrap.fill(one_line(text), WIDTH))
    sections.append(f"Score: {points(graded.score)}/{points(graded.max_score)}")
    return printable("\n\n".join(sections)) + "\n"
