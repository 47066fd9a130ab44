"""Penalties, regrade decisions and extensions: rows of student, points, reason and due."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.dates import deadline, readings
from grader.errors import GraderError
from grader.gradebook.fill import Gradebook
from grader.gradebook.sheet import Sheet, cell, number
from grader.model.results import DIGITS, Adjustment
from grader.model.submission import Submission
from grader.words import nearest

COLUMNS = ("student", "points", "reason", "due")
DEADLINE_TITLE = re.compile(r"((new|own|extended)[ _])?(due|deadline)([ _](date|time))?")


class Owner(NamedTuple):
    name: str  # in the results
    is_a_team: bool = False

    def __str__(self) -> str:
        return "the group " * self.is_a_team + self.name


class Decisions:
    """Those of all the files, each about a student or a team."""

    def __init__(
        self,
        paths: Sequence[Path],
        submissions: Sequence[Submission],
        gradebook: Gradebook | None,
        max_score: float,
    ) -> None:
        self._adjustments: dict[Owner, tuple[Adjustment, ...]] = defaultdict(tuple)
        self.deadlines: dict[Owner, datetime] = {}
        self._max_score = max_score
        self._exact = {each.team: Owner(each.team, is_a_team=True) for each in submissions if each.team}
        self._known: dict[str, set[Owner]] = defaultdict(set)
        for name, team in self._exact.items():
            self._known[_key(name)].add(team)
        for each in submissions if paths else ():
            own = (each.person.name, each.person.id, *each.person.aliases) if each.person else ()
            for name in (each.student, *own, *(gradebook.names_of(each) if gradebook else ())):
                self._known[_key(name)].add(Owner(each.student))
            # A name that is both a team's and a student's is ambiguous.
            if self._exact.setdefault(each.student, Owner(each.student)).is_a_team:
                del self._exact[each.student]
        files = {path.resolve(): path for path in paths}.values()
        if mistakes := [
            f"{path}:{line}: {problem}"
            for path in files
            for line, row in _rows(path)
            if (problem := self._take(*row))
        ]:
            raise GraderError("\n".join(mistakes))

    def deadline_of(self, submission: Submission) -> datetime | None:
        return self.deadlines.get(Owner(submission.student)) or self.deadlines.get(
            Owner(submission.team, True)
        )

    def adjustments_of(self, submission: Submission) -> tuple[Adjustment, ...]:
        """Return the team's and then the student's own. A score that is set for one member replaces that set for the team."""
        own = self._adjustments[Owner(submission.student)]
        is_set = any(each.replaces for each in own)
        return *(
            each for each in self._adjustments[Owner(submission.team, True)] if not (is_set and each.replaces)
        ), *own

    def is_singled_out(self, submission: Submission) -> bool:
        return Owner(submission.student) in self.deadlines or bool(
            self._adjustments[Owner(submission.student)]
        )

    def _take(self, name: str, text: str, reason: str, due: str, after_reason: str) -> str | None:
        """Record a row, or return what is wrong with it."""
        students = (
            {self._exact[name]}
            if name in self._exact
            else self._known.get(_key(name), set())
            if name
            else set()
        )
        if len(students) > 1:
            return f"`{name}` could be {' or '.join(sorted(map(str, students)))}; write which"
        if not students:
            close = nearest(name, self._exact)
            return f"no submission is from `{name}`" + (f"; did you mean `{close}`?" if close else "")
        if reason.isdigit() and after_reason:
            return f"is this {text}.{reason} points? Write it with a point, or quote the reason"
        (student,) = students
        if due:
            try:
                time = deadline(due)
            except ValueError as error:
                return str(error)
            if self.deadlines.setdefault(student, time) != time:
                return f"`{name}` already has the deadline {self.deadlines[student]:%Y-%m-%d %H:%M}; keep one"
        return self._adjust(student, text, reason) if text or not due else None

    def _adjust(self, student: Owner, text: str, reason: str) -> str | None:
        if (amount := number(text.lower().removeprefix("set").removesuffix("%"))) is None:
            return f"`{text}` is not points; write `-2`, `1.5`, `-10%`, or `set 15` for a new score"
        amount = round(amount * self._max_score / 100, DIGITS) if text.endswith("%") else amount
        replaces = text.lower().startswith("set")
        if replaces and any(each.replaces and each.points != amount for each in self._adjustments[student]):
            return f"the score of `{student}` is already set to something else; keep one"
        self._adjustments[student] += (Adjustment(amount, reason, replaces),)
        return None


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with its line: the cells of `COLUMNS`, and then any cell that is left over after the reason."""
    rows = Sheet.read(path).filled_rows()
    header: list[str] = [*COLUMNS[:3]]
    for position, (_, row) in enumerate(rows[:10]):
        titles = [title.strip().lower() for title in row]
        if "student" in titles and any(re.search("^points$|due|deadline", title) for title in titles):
            rows = rows[position + 1 :]
            header = _with_due(path, titles, [row for _, row in rows])
            break
    for line, row in rows:
        cells = [cell(row, header.index(title)) if title in header else "" for title in COLUMNS]
        extra = cell(row, len(header))
        yield line, [*cells[:3], extra, ""] if not cells[3] and readings(extra) else [*cells, extra]


def _with_due(path: Path, titles: list[str], rows: list[list[str]]) -> list[str]:
    """Return the titles, with that of the column of deadlines as `due`. Other columns are the instructor's own."""
    if "due" in titles:
        return titles
    dated = [
        title
        for index, title in enumerate(titles)
        if DEADLINE_TITLE.fullmatch(title)
        or (re.search("due|deadline", title) and any(readings(cell(row, index)) for row in rows))
    ]
    if dated[1:] or (dated and not DEADLINE_TITLE.fullmatch(dated[0])):
        raise GraderError(
            f"{path}: `{dated[0]}` could hold each student's own deadline, or only a note. "
            "Head the column of deadlines `due`, or add an empty one"
        )
    return ["due" if title in dated else title for title in titles]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name.removeprefix("'").casefold())
