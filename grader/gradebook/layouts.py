"""Where each platform's gradebook keeps its students, its assignments and their maximum."""

import re
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook.sheet import Sheet, cell, number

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


class Row(NamedTuple):
    cells: list[str]
    name: str
    id: str
    aliases: tuple[str, ...]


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
        f"{sheet.path} is not a gradebook that can be filled in. Use Canvas's or Brightspace's export, or the grading worksheet of a Moodle assignment"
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
    name, key = _find(header, "student"), _find(header, "id")
    if name is None or key is None:
        return None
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
        Row(row, cell(row, name), cell(row, key).removesuffix(".0"), _aliases(header, row))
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
    keys = [re.fullmatch(r"[^\d,;]+?(\d+)", cell(row, 0)) for row in body]
    if not body or not all(keys) or re.search(r"\d", header[0]):
        return None
    columns = []
    for index, title in enumerate(header[:-1]):
        maxima = {number(cell(row, index + 1)) for row in body}
        grades = all(cell(row, index) in ("", "-") or number(cell(row, index)) is not None for row in body)
        if index and grades and len(maxima) == 1 and maxima.pop():
            columns.append(Column(index, title, title, cell(body[0], index + 1)))
    columns = [column for column in columns if column.title.lower() == "grade"] or columns
    name = _find(header, "full name") or 1
    students = [
        Row(row, cell(row, name), key[1], _aliases(header, row))
        for row, key in zip(body, keys, strict=True)
        if key
    ]
    return Layout("Moodle", students, columns) if columns else None
