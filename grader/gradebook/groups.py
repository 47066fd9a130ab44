"""Gives a group's work to each of its members, by the list in --groups or by a Moodle worksheet's own column."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import GraderError
from grader.gradebook.layouts import PARTICIPANT, Layout, Row, aliases_in
from grader.gradebook.matching import Match, Matcher
from grader.gradebook.sheet import Sheet, cell, find
from grader.intake.roster import told_apart
from grader.model.submission import Person, Submission
from grader.words import listed

GROUP_TITLES = (
    "group_name",
    "group name",
    "group",
    "team_name",
    "team name",
    "team",
    "group title",
    "group code",
)
NAME_TITLES = ("name", "full name", "student", "student name", "member")
OTHER_TITLES = ("user name", "login", "e-mail", "id")  # beside those that a gradebook may have


def read_groups(path: Path) -> Layout:
    """Return a row for each student, with their group if they have one."""
    lines = Sheet.read(path).filled_rows()
    start = next(
        (at for at, (_, row) in enumerate(lines[:10]) if find(row, *GROUP_TITLES) is not None and row[1:]),
        None,
    )
    if start is None:
        raise GraderError(
            f"{path} has no column headed `group`; give a row for each student, under the headings `student,group`"
        )
    header = [title.strip() for title in lines[start][1]]
    group, canvas, moodle = (
        find(header, *titles) for titles in (GROUP_TITLES, ["canvas_user_id"], ["identifier"])
    )
    names = [at for at in (find(header, *NAME_TITLES),) if at is not None]
    names = names or [
        at for at in (find(header, "first name"), find(header, "last name", "surname")) if at is not None
    ]
    students: dict[object, Row] = {}
    for line, row in lines[start + 1 :]:
        others = (cell(row, at) for at, title in enumerate(header) if title.lower() in OTHER_TITLES)
        name, aliases = (
            " ".join(cell(row, at) for at in names).strip(),
            (*aliases_in(header, row), *filter(None, others)),
        )
        participant = moodle is not None and PARTICIPANT.fullmatch(cell(row, moodle))
        own_id = (
            participant[1] if participant else "" if canvas is None else cell(row, canvas).removesuffix(".0")
        )
        teams = tuple(filter(None, [cell(row, group or 0)]))
        if not (name or aliases or own_id):
            if teams:
                raise GraderError(
                    f"{path}:{line}: this row names no student; head their column `student`, `name`, `username` or `email`"
                )
            continue
        known = students.setdefault(
            own_id or (name, aliases), Row(row, name, own_id, aliases or (name,) * (not own_id), teams)
        )
        if known.teams != teams:
            raise GraderError(
                f"{path}:{line}: {name or own_id or aliases[0]} is in two groups; keep one row, or tell namesakes apart with a column `username`"
            )
    return Layout(
        "Canvas" if canvas is not None else "Moodle" if moodle is not None else "a list",
        [*students.values()],
        [],
    )


def with_listed_members(
    submissions: Sequence[Submission], groups: Layout, titles: list[str], notes: list[str]
) -> list[Submission]:
    matcher = Matcher(groups, [each.student for each in submissions], titles)
    return with_members(submissions, groups, matcher.team_of, notes)


def with_members(
    submissions: Sequence[Submission], layout: Layout, team_of: Callable[[Person], Match], notes: list[str]
) -> list[Submission]:
    """Return the submissions, with one for each member in place of a team's. Any that is in doubt stays as it is, with a note."""
    found: list[Submission] = []
    claims: dict[str, list[tuple[Submission, Match]]] = defaultdict(list)
    for each in submissions:
        match = Match(set()) if each.team else team_of(each.person or Person(each.student))
        if match.team and not match.problem:
            claims[match.team].append((each, match))
        else:
            found.append(each)
            notes += [f"{each.student}: {match.problem}"] * bool(match.problem and not layout.columns)
    for team, own in claims.items():
        if len({each.entries for each, _ in own}) > 1:
            who = listed(each.student for each, _ in own)
            notes.append(
                f"{team}: {who} each handed in work, so none of it counts for the whole group; keep one"
            )
            found += [each for each, _ in own]
        else:
            work, match = own[0]
            members = (_member(layout.platform, layout.students[position]) for position in sorted(match.rows))
            found += [
                replace(work, student=person.name, person=person, team=team, handed_in_as=work.student)
                for person in members
            ]
    longer = [
        [f"{each.student} ({each.person.id or each.team})"] if each.team and each.person else []
        for each in found
    ]
    return (
        told_apart(
            [(each, names or [each.student]) for each, names in zip(found, longer, strict=True)], notes
        )
        if claims
        else found
    )


def _member(platform: str, row: Row) -> Person:
    name = row.name or row.id or row.aliases[0]
    if row.id:
        return Person(name, platform, row.id, row.aliases)
    # One value alone may be a name or a login, as the name of a file may.
    return Person(name) if row.aliases == (name,) else Person(name, platform, row.aliases[0], row.aliases)
