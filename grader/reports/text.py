"""Keeps users' text as text, wherever it is written."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence

from grader.words import figure

# Control characters, lone surrogates, line separators, and the marks that reverse the direction of text.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~#!$@]|(?<=\w):(?=//)|(?<=www)\.")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return re.sub(r"[\n\t]", " ", printable(text))


def inert_in_actions(text: str) -> str:
    """Break up what GitHub's runner would obey: a line that begins with `::`, and `##[` anywhere."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return text
    return re.sub(r"(?m)^(\s*)::", r"\1: :", text).replace("##[", "## [")


def markdown(text: str) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", one_line(text))


def fenced(lines: Sequence[str]) -> str:
    """Return a Markdown code block that nothing in it can close."""
    text = "\n".join(lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def points(value: float | None) -> str:
    return "-" if value is None else figure(round(value, 2))


def table(
    rows: Iterable[Sequence[str]], headers: Sequence[str], right: Sequence[int] = (), style: str = "simple"
) -> str:
    from tabulate import tabulate

    clean = markdown if style == "pipe" else one_line
    cells = [[clean(cell) for cell in row] for row in rows]
    align = ["right" if column in right else "left" for column in range(len(headers))] if cells else None
    return tabulate(cells, [clean(h) for h in headers], style, disable_numparse=True, colalign=align)


def spreadsheet_cell(value: object) -> str:
    """Write a cell as text. A spreadsheet runs one that begins with these signs, unless an apostrophe comes first."""
    if value is None:
        return ""
    if isinstance(value, (int, float)):
        return figure(value)
    text = one_line(str(value))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in rows)
    return buffer.getvalue()
