"""The class at a glance: each student's score, and each case's pass rate. It grows down, never across."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from grader.model.results import CaseResult, Graded, Results
from grader.reports.data import label
from grader.reports.failure import View, detail
from grader.reports.feedback import subtotal_lines
from grader.reports.text import fenced, markdown, one_line, points, table
from grader.words import counted

WIDTH = 80
MOST_GROUPS = 20


def class_table(results: Results, style: str) -> str:
    students = [
        [graded.student, f"{points(graded.score)}/{points(graded.max_score)}", _remarks(graded)]
        for graded in results.submissions
    ]
    cases = []
    for column in zip(*(graded.cases for graded in results.submissions), strict=True):
        passed = sum(result.judgement.verdict == "pass" for result in column)
        name = label(column[0], results) + " (hidden)" * column[0].hidden
        cases.append([name, f"{passed}/{len(column)}", f"{passed / len(column):.0%}", _failures(column)])
    sections = [
        _fitted(students, ["Student", "Score", "Remarks"], style),
        _subtotals(results, style),
        _fitted(cases, ["Case", "Passed", "Rate", "Failures"], style),
        *_explanations(results, style),
        _similar(results, style),
        ("\n\n" if style == "pipe" else "\n").join(_note(note, style) for note in results.all_notes),
        _summary(results),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _subtotals(results: Results, style: str) -> str:
    """Return a line for each student, as a column for each part would not fit."""
    each = ((graded.student, subtotal_lines(graded)) for graded in results.submissions)
    lines = [_note(" ".join([f"{student}:", *parts]), style) for student, parts in each if parts]
    return ("\n\n" if style == "pipe" else "\n").join(lines)


def _remarks(graded: Graded) -> str:
    flags = [graded.submission.lateness.replace("late", "LATE")] + ["adjusted"] * bool(graded.adjustments)
    return ", ".join(filter(None, [*flags, _failures(graded.cases)]))


def _failures(cases: Iterable[CaseResult]) -> str:
    tally = Counter(result.judgement.verdict for result in cases if result.judgement.verdict != "pass")
    return ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())


def _fitted(rows: list[list[str]], headers: list[str], style: str) -> str:
    """Format a table. In a terminal, shorten the last column to make room for the names."""
    if style == "simple":
        widths = [
            max(len(headers[i]) + 2, *(len(row[i]) for row in rows)) + 2 for i in range(len(headers) - 1)
        ]
        room = max(12, WIDTH - sum(widths))
        rows = [[*row[:-1], textwrap.shorten(row[-1], room, placeholder=" ...")] for row in rows]
    return table(rows, headers, right=range(1, len(headers) - 1), style=style)


def _note(text: str, style: str) -> str:
    return markdown(text) if style == "pipe" else textwrap.fill(one_line(text), WIDTH, subsequent_indent="  ")


def _explanations(results: Results, style: str) -> Iterator[str]:
    for graded in results.submissions:
        for folder, example in graded.examples.items():
            name = f"{graded.student}, {folder}" if len(graded.exercises) > 1 else graded.student
            lines = detail(example, name, View(brief=True))
            yield fenced(lines) if style == "pipe" else "\n".join(lines)
    if bugs := results.commonest_bugs[:5]:
        yield table([[name, str(count)] for name, count in bugs], ["Likely bug", "Students"], [1], style)


def _similar(results: Results, style: str) -> str:
    several = len({each.folder for each in results.exercises}) > 1
    rows = [
        [*[each.exercise] * several, str(len(each.students)), f"{each.share:.0%}", ", ".join(each.students)]
        for each in results.similar[:MOST_GROUPS]
    ]
    return _fitted(rows, [*["Exercise"] * several, "Size", "Share", "Much alike"], style) if rows else ""


def _summary(results: Results) -> str:
    scores = [graded.score for graded in results.submissions if graded.score is not None]
    summary = counted(len(results.submissions), "submission")
    if scores:
        most = results.submissions[0].max_score
        summary += (
            f", mean {points(sum(scores) / len(scores))}/{points(most)}, {scores.count(most)} with full marks"
        )
    if unscored := len(results.submissions) - len(scores):
        summary += f", {unscored} without a score"
    return summary
