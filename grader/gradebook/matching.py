"""Which rows of a gradebook are a submission's. An id counts only within its own platform, and only if the name agrees."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.gradebook.layouts import Layout
from grader.model.submission import Person

SEPARATORS = "-_"
CANVAS_GROUP = (
    ". If it is a group, export its group set from Canvas's People page as CSV, and give that to --groups"
)


class Match(NamedTuple):
    rows: set[int]  # positions among the students
    problem: str | None = None  # why the score goes in none of them
    team: str = ""  # whose rows these are, if the submission is a team's


class Matcher:
    def __init__(self, layout: Layout, students: Sequence[str], titles: Iterable[str]) -> None:
        """Index the rows. `students` are the names of all the submissions, and `titles` those of the assignment."""
        self._layout = layout
        self._index: dict[tuple[str, str], set[int]] = defaultdict(set)
        for position, row in enumerate(layout.students):
            keys = [("id", row.id.casefold()), *(("name", form) for form in _name_forms(row.name))]
            keys += [
                ("alias", form.casefold())
                for alias in row.aliases
                for form in (alias, alias.partition("@")[0])
            ]
            keys += [("team", "".join(_words(team))) for team in row.teams]
            for key in keys:
                self._index[key].add(position)

        # A repository's name has the assignment's before or after the login. That is the part which all share.
        names = [name.casefold() for name in students] if students[1:] else [""]
        start, end = (os.path.commonprefix([name[::step] for name in names]) for step in (1, -1))  # noqa: RUF071 (not paths)
        start, end = (text[: max(map(text.rfind, SEPARATORS)) + 1] for text in (start, end))
        slugs = [re.sub(r"\s+", "-", title.casefold()) for title in titles]
        self._starts = [start, *(slug + mark for slug in slugs for mark in SEPARATORS), ""]
        self._ends = [end[::-1], *(mark + slug for slug in slugs for mark in SEPARATORS), ""]

    def match(self, person: Person) -> Match:
        if person.platform == self._layout.platform != "Brightspace":
            return self._by_own_id(person)
        by_name = self._rows("name", *_name_forms(person.name))
        if not person.platform:  # a file or folder, named by someone
            by_alias = self._rows("alias", person.name.casefold())
            return _alone(by_alias | by_name or self._rows("alias", *self._stems(person.name)))
        if person.platform == "Brightspace":
            # The number in its folders' names is its own, and may be another student's number in the gradebook.
            by_login = {
                i
                for i in self._rows("alias", person.name.casefold())
                if not self._layout.students[i].name.strip()
            }
            # Some sites name a folder with the student's number and surname.
            numbers = [
                word
                for word in person.name.casefold().split()
                if re.search(r"\d", word) and " " in person.name
            ]
            if not (by_name or by_login) and (by_number := self._rows("alias", *numbers)):
                words = (word for word in person.name.split() if word.casefold() not in numbers)
                return self._unless_contradicted(person._replace(name=" ".join(words)), by_number)
            return _alone(by_name or by_login)
        if by_address := self._rows("alias", *(alias.casefold() for alias in person.aliases if "@" in alias)):
            return _alone(by_address)
        if by_alias := self._rows("alias", *(alias.casefold() for alias in person.aliases)):
            return (
                _alone(by_alias)
                if person.name in person.aliases
                else self._unless_contradicted(person, by_alias)
            )
        # A namesake whose own number or address is on the sheet is someone else.
        return _alone({i for i in by_name if not (person.aliases and self._layout.students[i].aliases)})

    def team_of(self, person: Person) -> Match:
        """Return the rows of the team whose name a submission bears, or else of the team of the student who handed it in."""
        # Brightspace puts the name of the member who handed it in after the team's.
        names = [person.name, person.name.partition(" - ")[0], *self._stems(person.name)]
        named = next((team for team in map(self._team, names) if team.rows), Match(set()))
        is_a_members_id = person.platform == self._layout.platform == "Canvas"
        member = Match(self._rows("id", person.id)) if is_a_members_id and named.rows else self.match(person)
        if member.problem or not member.rows:
            return (
                named._replace(problem="bears the number of no member of that group")
                if is_a_members_id and named.rows
                else named
            )
        teams = {team for position in member.rows for team in self._layout.students[position].teams}
        own = self._team(min(teams)) if teams else Match(set())
        if named.rows and not member.rows <= self._rows("team", *("".join(_words(name)) for name in names)):
            return Match(
                named.rows | member.rows,
                "has the name of a group, but the name or number of a student who is not in it",
            )
        return own

    def _stems(self, name: str) -> list[str]:
        """Return a repository's name without the assignment's."""
        return [
            name.casefold().removeprefix(start).removesuffix(end)
            for start in self._starts
            for end in self._ends
        ]

    def _by_own_id(self, person: Person) -> Match:
        by_id, team = self._rows("id", person.id.casefold()), self._team(person.name)
        named = {position for position in by_id if self._layout.students[position].name.strip()}
        # A team's folder has the team's number, which some participant may have too. Under blind marking, rows have no names.
        is_participant = (
            by_id - named
            if person.name == person.id
            else by_id & self._rows("name", *_name_forms(person.name))
        )
        if not team.rows or is_participant:
            return self._unless_contradicted(person, by_id)
        if person.name == person.id and by_id - team.rows:
            return Match(
                team.rows | by_id, "could be the team or the participant of that number in the gradebook"
            )
        return team

    def _team(self, name: str) -> Match:
        """Return a team's rows. Moodle drops some signs from a folder's name, so teams that differ only in signs are in doubt."""
        rows = self._rows("team", key := "".join(_words(name)))
        spellings = {
            team for i in rows for team in self._layout.students[i].teams if "".join(_words(team)) == key
        }
        if name in spellings:
            return Match({i for i in rows if name in self._layout.students[i].teams}, None, name)
        problem = f"fits {len(spellings)} teams of the gradebook" if len(spellings) > 1 else None
        return Match(rows, problem, min(spellings, default=""))

    def _unless_contradicted(self, person: Person, rows: set[int]) -> Match:
        is_anonymous = person.name == person.id
        for row in (self._layout.students[position] for position in rows if not is_anonymous):
            # A platform, or a sheet in another encoding, may have lost the letters beyond ASCII.
            plain = [name.encode("ascii", "ignore").decode() for name in (person.name, row.name)]
            if not (_agree(person.name, row.name) or (all(map(_words, plain)) and _agree(*plain))):
                return Match(
                    set(),
                    f"has the number of {row.name} in the gradebook, but not the name, so the score was not entered"
                    + CANVAS_GROUP * (person.platform == "Canvas"),
                )
        return _alone(rows)

    def _rows(self, kind: str, *values: str) -> set[int]:
        return set().union(*(self._index.get((kind, value), ()) for value in values if value))


def _alone(rows: set[int]) -> Match:
    return Match(
        rows,
        None if len(rows) == 1 else f"{f'fits {len(rows)} rows of' if rows else 'is not in'} the gradebook",
    )


def _agree(handed_in: str, listed: str) -> bool:
    """Return whether one name is within the other. Canvas runs a name's words together."""
    ours, theirs = ([word for word in _words(name) if not word.isdigit()] for name in (handed_in, listed))
    if not ours:
        return not theirs
    if not theirs or {*ours} <= {*theirs} or {*theirs} <= {*ours}:
        return True
    joined = "".join(ours)
    rotations = ("".join(theirs[at:] + theirs[:at]) for at in range(len(theirs)))
    is_run_together = len(joined) > 4 and any(
        each.startswith(joined) or joined.startswith(each) for each in rotations
    )
    return is_run_together or sorted(joined) == sorted("".join(theirs))


def _words(name: str) -> list[str]:
    """Return a name's words without their accents. The marks of other scripts, such as vowel signs, tell names apart."""
    bare = re.sub("['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare).split()


def _name_forms(name: str) -> list[str]:
    """Return forms of a name, so that "Núñez, Ana", "Ana Nunez" and "nunezana" have one in common."""
    return [" ".join(sorted(_words(name))), "".join(_words(name))]
