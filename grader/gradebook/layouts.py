"""Where each platform's gradebook keeps its students, its assignments and their maximum."""

import re
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook.sheet import Sheet, cell, number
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
}
PARTICIPANT = re.compile(r"[^\d,;]+?(\d+)")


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


def layout_of(sheet: Sheet) -> Layout:
    rows = [row for row in sheet.rows if any(map(str.strip, row))]
    for start, header in enumerate(rows[:10]):
        for read in (_canvas, _brightspace, _moodle):
            if layout := read([title.strip() for title in header], rows[start + 1 :]):
                return layout
    raise GraderError(
        f"{sheet.path} cannot be filled in: {_lack([title.strip() for title in next(iter(rows), [])], rows[1:])}"
    )


def _lack(header: list[str], body: list[list[str]]) -> str:
    """What keeps a sheet from being the gradebook that it most looks like."""
    if _find(header, "student", "lastname", "sis user id") is not None:
        return f"Canvas's export has a column `{'ID' if _find(header, 'id') is None else 'Student'}`, and this has none"
    if _find(header, "orgdefinedid", "username") is not None:
        return "Brightspace's export has a column `End-of-Line Indicator`, and this has none"
    if (at := _find(header, "maximum grade")) is not None and body:
        grade = _find(header, "grade") or at
        for row in body:
            if not PARTICIPANT.fullmatch(cell(row, 0)):
                return f"the row that begins `{cell(row, 0)}` has no identifier such as `Participant 7` in its first column"
            if cell(row, grade) not in ("", "-") and number(cell(row, grade)) is None:
                return f"`{cell(row, 0)}` has `{cell(row, grade)}` under `Grade`, which is not a number"
            if not number(cell(row, at)) or number(cell(row, at)) != number(cell(body[0], at)):
                return f"`{cell(row, 0)}` has `{cell(row, at)}` under `Maximum Grade`, where all must have the same number"
        return "Moodle's worksheet has a column `Grade` just before `Maximum Grade`, and this has none"
    return (
        f"its columns begin {clipped(listed(f'`{title}`' for title in header[:4]), 120) if header else 'nowhere'}, so it is not a gradebook from Canvas "
        "(`Student`, `ID`), Brightspace (`OrgDefinedId`) or a Moodle assignment (`Identifier`, `Grade`, `Maximum Grade`)"
    )


def _find(header: list[str], *titles: str) -> int | None:
    return next((index for index, title in enumerate(header) if title.lower() in titles), None)


def _aliases(header: list[str], row: list[str]) -> tuple[str, ...]:
    values = (
        cell(row, i)
        for i, title in enumerate(header)
        if title.lower() in ALIAS_HEADERS or "@" in cell(row, i)
    )
    return tuple(value.lstrip("#") for value in values if value.lstrip("#"))


def _canvas(header: list[str], body: list[list[str]]) -> Layout | None:
    name, key = _find(header, "student", "lastname"), _find(header, "id")
    if name is None or key is None:
        return None
    names = [index for index in (name, _find(header, "firstname")) if index is not None]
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
            _aliases(header, row),
        )
        for row in body
        if cell(row, key)
    ]
    return Layout("Canvas", students, columns)


def _brightspace(header: list[str], body: list[list[str]]) -> Layout | None:
    key = _find(header, "orgdefinedid", "username")
    if key is None or _find(header, "end-of-line indicator") is None:
        return None
    columns = [
        Column(index, title, match[1], match[2])
        for index, title in enumerate(header)
        if (match := re.fullmatch(r"(.*) Points Grade(?: <.*?MaxPoints: ?([\d.,]+).*>| <.*>)?", title, re.I))
    ]
    names = [
        index for index in (_find(header, "first name"), _find(header, "last name")) if index is not None
    ]
    students = [
        Row(row, " ".join(cell(row, i) for i in names), cell(row, key).lstrip("#"), _aliases(header, row))
        for row in body
    ]
    return Layout("Brightspace", students, columns)


def _moodle(header: list[str], body: list[list[str]]) -> Layout | None:
    """Its labels are translated, so it is known by its shape: "Participant 7", and a grade beside its maximum."""
    rows = len(body)
    body = [
        row for row in body if PARTICIPANT.fullmatch(cell(row, 0))
    ]  # someone may have added a row of totals
    if 2 * len(body) <= rows or re.search(r"\d", header[0]):
        return None
    keys = [PARTICIPANT.fullmatch(cell(row, 0)) for row in body]
    columns = []
    for index, title in enumerate(header[:-1]):
        maxima = {number(cell(row, index + 1)) for row in body}
        grades = all(cell(row, index) in ("", "-") or number(cell(row, index)) is not None for row in body)
        if index and grades and len(maxima) == 1 and maxima.pop():
            columns.append(Column(index, title, title, cell(body[0], index + 1)))
    columns = [column for column in columns if column.title.lower() == "grade"] or columns
    group = _find(header, "group")

    def teams(row: list[str]) -> tuple[str, ...]:
        """Where the label is translated, it is one of the columns of words before the grade."""
        cells = (cell(row, index) for index in range(2, columns[0].index_ if columns else 0))
        return (cell(row, group),) if group else tuple(text for text in cells if number(text) is None)

    name = _find(header, "full name") or (
        None if _find(header, "status") == 1 else 1
    )  # blind marking has none
    students = [
        Row(row, cell(row, name) if name else "", key[1], _aliases(header, row), teams(row))
        for row, key in zip(body, keys, strict=True)
        if key
    ]
    return Layout("Moodle", students, columns) if columns else None
