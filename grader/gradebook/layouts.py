"""Where each platform's gradebook keeps its students, its assignments and their maximum."""

import re
from itertools import pairwise
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook.sheet import Sheet, cell, find, number
from grader.words import clipped, listed

ALIAS_HEADERS = {
    "sis user id",
    "sis login id",
    "integration id",
    "email",
    "email address",
    "id number",
    "username",
    "orgdefinedid",
    "student id",
    "login_id",
    "user_id",
}
PARTICIPANT = re.compile(r"[^\d,;]+?(\d+)")
# Such as `Lab 1 [Total Pts: 10 Score] |664617`, in any language. A column of totals has words before its number.
BLACKBOARD_COLUMN = re.compile(r"(.*?) *\[[^\[\]:]+: *([\d.,]+) *([^\[\]]*)\] *\| *\d+", re.S)
NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")


class Row(NamedTuple):
    cells: list[str]
    name: str
    id: str
    aliases: tuple[str, ...]
    teams: tuple[str, ...] = ()  # the cells that could be the name of its team


class Column(NamedTuple):
    index_: int
    header: str
    title: str
    maximum: str | None  # None where the sheet has no place for one


class Layout(NamedTuple):
    platform: str
    students: list[Row]
    columns: list[Column]  # those that could hold this assignment
    comments: int | None = None  # the column of feedback, which takes HTML
    comment_format: int | None = None  # the one that must say so


def layout_of(sheet: Sheet) -> Layout:
    rows = [row for _, row in sheet.filled_rows()]
    for start, header in enumerate(rows[:10]):
        for read in (_blackboard, _canvas, _brightspace, _moodle):
            if layout := read([title.strip() for title in header], rows[start + 1 :]):
                return layout
    raise GraderError(
        f"{sheet.path} cannot be filled in: {_lack([title.strip() for title in next(iter(rows), [])], rows[1:])}"
    )


def _lack(header: list[str], body: list[list[str]]) -> str:
    """Say what keeps a sheet from being the gradebook that it most looks like."""
    if find(header, "student", "lastname", "sis user id") is not None:
        return f"Canvas's export has a column `{'ID' if find(header, 'id') is None else 'Student'}`, and this has none"
    if find(header, "orgdefinedid") is not None or any("points grade" in title.lower() for title in header):
        return "Brightspace's export has a column `End-of-Line Indicator`, and this has none"
    if find(header, "username") is not None:
        return "Blackboard's export has a column such as `Lab 1 [Total Pts: 10 Score] |664617`, with its number, and this has none"
    if (at := find(header, "maximum grade")) is not None and body:
        grade, key = find(header, "grade", "maximum grade") or 0, find(header, "identifier") or 0
        for row in body:
            if not PARTICIPANT.fullmatch(cell(row, key)):
                return f"the row that begins `{cell(row, 0)}` has no identifier such as `Participant 7`"
            if cell(row, grade) not in ("", "-") and number(cell(row, grade)) is None:
                return f"`{cell(row, 0)}` has `{cell(row, grade)}` under `Grade`, which is not a number"
            if not number(cell(row, at)) or number(cell(row, at)) != number(cell(body[0], at)):
                return f"`{cell(row, 0)}` has `{cell(row, at)}` under `Maximum Grade`, where all must have the same number"
        return "Moodle's worksheet has a column `Grade`, and this has none"
    return (
        f"its columns begin {clipped(listed(f'`{title}`' for title in header[:4]), 120) if header else 'nowhere'}, so it is not a gradebook from Canvas "
        "(`Student`, `ID`), Blackboard (`Username`), Brightspace (`OrgDefinedId`) or a Moodle assignment (`Identifier`, `Grade`, `Maximum Grade`)"
    )


def aliases_in(header: list[str], row: list[str]) -> tuple[str, ...]:
    values = (
        cell(row, i)
        for i, title in enumerate(header)
        if title.lower() in ALIAS_HEADERS or "@" in cell(row, i)
    )
    return tuple(value.lstrip("#") for value in values if value.lstrip("#"))


def _canvas(header: list[str], body: list[list[str]]) -> Layout | None:
    name, key = find(header, "student", "lastname"), find(header, "id")
    if name is None or key is None:
        return None
    names = [index for index in (name, find(header, "firstname")) if index is not None]
    # The row of maxima belongs to no student. Its label is translated, so failing that it is known by its numbers.
    others = [row for row in body if not cell(row, key)]
    labelled = [row for row in others if cell(row, name).lower() == "points possible"]
    possible = next(
        iter(labelled or [row for row in others if any(number(text) is not None for text in row)]), []
    )
    columns = [
        Column(index, title, match[1], cell(possible, index) if possible else None)
        for index, title in enumerate(header)
        if (match := re.fullmatch(r"(.*?) ?\(\d+\)", title, re.S))
    ]
    students = [
        Row(
            row,
            ", ".join(cell(row, i) for i in names),
            cell(row, key).removesuffix(".0"),
            aliases_in(header, row),
        )
        for row in body
        if cell(row, key)
    ]
    return Layout("Canvas", students, columns)


def _brightspace(header: list[str], body: list[list[str]]) -> Layout | None:
    key = find(header, "orgdefinedid", "username")
    if key is None or find(header, "end-of-line indicator") is None:
        return None
    columns = [
        Column(index, title, match[1], match[2])
        for index, title in enumerate(header)
        if (match := re.fullmatch(r"(.*) Points Grade(?: <.*?MaxPoints: ?([\d.,]+).*>| <.*>)?", title, re.I))
    ]
    names = [index for index in (find(header, "first name"), find(header, "last name")) if index is not None]
    students = [
        Row(row, " ".join(cell(row, i) for i in names), cell(row, key).lstrip("#"), aliases_in(header, row))
        for row in body
    ]
    return Layout("Brightspace", students, columns)


def _blackboard(header: list[str], body: list[list[str]]) -> Layout | None:
    matches = {
        index: match for index, title in enumerate(header) if (match := BLACKBOARD_COLUMN.fullmatch(title))
    }
    if not matches:
        return None
    # In another language they are known by their places: last name, first name, user name.
    places = [0, 1, 2] if min(matches) > 2 else [None, None, 0]
    is_english = find(header, "username") is not None
    *names, key = (
        [find(header, title) for title in ("last name", "first name", "username")] if is_english else places
    )
    columns = [
        Column(index, match[0], match[1], match[3] if match[3].lower() in NOT_POINTS else match[2])
        for index, match in matches.items()
    ]
    students = [
        Row(
            row,
            ", ".join(cell(row, i) for i in names if i is not None),
            login,
            (login, *aliases_in(header, row)),
        )
        for row in body
        if (login := cell(row, key or 0))
    ]
    comments = find(header, "feedback to learner", "feedback to user"), find(header, "feedback format")
    if not is_english and len(header) - max(matches) == 5:  # notes, their format, feedback, and its format
        comments = len(header) - 2, len(header) - 1
    return Layout("Blackboard", students, columns, *(comments if len(matches) == 1 else ()))


def _moodle(header: list[str], body: list[list[str]]) -> Layout | None:
    """Read its columns by their headings. Where those are translated, go by shape: "Participant 7", and a grade beside its maximum."""
    key, rows = find(header, "identifier") or 0, len(body)
    body = [
        row for row in body if PARTICIPANT.fullmatch(cell(row, key))
    ]  # someone may have added a row of totals
    if 2 * len(body) <= rows or re.search(r"\d", header[key]):
        return None
    grade, maximum = find(header, "grade"), find(header, "maximum grade")
    pairs = [*pairwise(range(1, len(header)))] if grade is None or maximum is None else [(grade, maximum)]
    columns = [
        Column(index, header[index], header[index], cell(body[0], beside))
        for index, beside in pairs
        if all(cell(row, index) in ("", "-") or number(cell(row, index)) is not None for row in body)
        and len(maxima := {number(cell(row, beside)) for row in body}) == 1
        and maxima.pop()
    ]
    if not columns:
        return None
    is_english = find(header, "identifier") is not None
    # Blind marking has none.
    name = find(header, "full name") if is_english else None if find(header, "status") == 1 else 1
    group, comments = find(header, "group"), find(header, "feedback comments")
    if (
        not is_english
        and len(header) > columns[0].index_ + 5
        and not all(cell(row, len(header) - 1) for row in body)
    ):
        comments = len(header) - 1  # the dates before it are never blank

    def teams(row: list[str]) -> tuple[str, ...]:
        """Return the cells that could name its team. Where the label is translated, that is any with words before the grade."""
        cells = (cell(row, index) for index in range(2, 0 if is_english else columns[0].index_))
        return (
            (cell(row, group),)
            if group is not None
            else tuple(text for text in cells if number(text) is None)
        )

    students = [
        Row(row, "" if name is None else cell(row, name), match[1], aliases_in(header, row), teams(row))
        for row in body
        if (match := PARTICIPANT.fullmatch(cell(row, key)))
    ]
    return Layout("Moodle", students, columns, comments)
