"""The roster of a class: one submission for each student, and a note of all that did not fit."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.intake.downloads import Download, opened
from grader.intake.entries import BadUpload, climbs, tidied
from grader.intake.platforms import Item, Piece
from grader.intake.solvers import MOST_COMPARED_BYTES
from grader.intake.submission import must_exist
from grader.languages import SOURCES
from grader.model.exercise import Assignment
from grader.model.submission import Entry, Person, Submission
from grader.words import counted, listed

RESUBMITTED = re.compile(r"-(\d{1,3}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


class Roster(NamedTuple):
    submissions: list[Submission]
    notes: list[str]
    platforms: list[str]  # whose downloads these were taken to be


def roster(paths: Sequence[Path], assignment: Assignment, plain: bool) -> Roster:
    found: list[tuple[Submission, list[str]]] = []  # each with ever longer names for it
    downloads: dict[str, Sequence[Piece]] = {}
    notes: list[str] = []
    for path in paths:
        must_exist(path)
    for path in dict.fromkeys(path.resolve() for path in paths):
        download = opened(path, assignment, plain)
        downloads[str(path)] = download.pieces
        notes += download.notes
        for item in _unclaimed(download):
            if download.platform or climbs(item.name):
                notes.append(
                    f"{item.name}: belongs to nobody in this {download.platform or 'class'} download"
                )
            else:
                stem = item.name if item.is_folder else posixpath.splitext(item.name)[0]
                where = path.name if path.name != item.name else path.parent.name
                found.append(
                    (Submission(stem, item.entries, person=Person(stem)), [item.name, f"{where}/{item.name}"])
                )
    pieces = _merged(downloads, notes)
    submits = {
        posixpath.basename(name) for exercise in assignment.exercises for name in exercise.student_files
    }
    found += [(each, [f"{each.student} ({person.id})"]) for person, each in _students(pieces, submits)]
    platforms = sorted({person.platform for piece in pieces for person in piece.people})
    if not found:
        raise GraderError(f"there are no submissions in {listed(paths)}")
    return Roster(told_apart(_once_each(found), notes), notes, platforms)


def _unclaimed(download: Download) -> list[Item]:
    claimed = {piece.item.name for piece in download.pieces}
    return [item for item in download.items if item.name not in claimed]


def _merged(downloads: dict[str, Sequence[Piece]], notes: list[str]) -> list[Piece]:
    """Merge several downloads. Attempts with times add up; without times, a student's latest download counts."""
    timed = {piece.item.name: piece for pieces in downloads.values() for piece in pieces if piece.time}
    untimed: dict[tuple[Person, ...], dict[str, list[Piece]]] = {}
    for path, pieces in downloads.items():
        for piece in (piece for piece in pieces if not piece.time):
            untimed.setdefault(piece.people, {}).setdefault(path, []).append(piece)
    merged = list(timed.values())
    for people, versions in untimed.items():
        latest = max(reversed(versions), key=lambda path: max(piece.order for piece in versions[path]))
        merged += versions[latest]
        if (
            people
            and len(versions) > 1
            and len({_contents([piece.item.entries for piece in each]) for each in versions.values()}) > 1
        ):
            notes.append(
                f"{people[0].name}: has different work in {len(versions)} downloads; that in {Path(latest).name} counts"
            )
    return merged


def _once_each(found: list[tuple[Submission, list[str]]]) -> list[tuple[Submission, list[str]]]:
    """Drop repeats of the same work, as in a later copy of a class's folder."""
    uses = Counter(submission.student for submission, _ in found)
    kept = {
        (each.person, uses[each.student] > 1 and _contents([each.entries])): (each, names)
        for each, names in found
    }
    return list(kept.values())


def _contents(sources: list[Callable[[], Iterable[Entry]]]) -> object:
    try:
        entries = (entry for source in sources for entry in tidied(source()))
        return frozenset(
            (entry.name, entry.size, entry.size < MOST_COMPARED_BYTES and hash(entry.read()))
            for entry in entries
        )
    except (BadUpload, OSError):
        return object()


def _students(pieces: list[Piece], submits: set[str]) -> Iterator[tuple[Person, Submission]]:
    by_student: dict[object, list[tuple[Person, Piece]]] = {}
    for piece in pieces:
        for person in piece.people:
            # In Moodle a team and a participant may have one number.
            key = person.platform, person.id, person.platform == "Moodle" and person.name
            by_student.setdefault(key, []).append((person, piece))
    shared: dict[tuple[str, ...], partial[list[Entry]]] = {}  # a group's members get the very same files

    def attempt(person: Person, own: list[Piece]) -> Submission:
        entries = shared.setdefault(tuple(piece.item.name for piece in own), partial(_files, own, submits))
        late, latest = any(piece.late for piece in own), max(own, key=lambda piece: piece.order)
        return Submission(
            person.name,
            entries,
            None,
            person,
            own[0].time,
            late,
            _problem(own),
            return_name=latest.return_name,
        )

    for pairs in by_student.values():
        person, own = pairs[-1][0], [piece for _, piece in pairs]
        own = [piece for piece in own if piece.file is not None] or own
        if any(piece.time is None for piece in own):
            yield person, attempt(person, own)
            continue
        # A later upload of just a report does not withdraw the code.
        times = {piece.time for piece in own if piece.time and _has_code(piece)} or {
            piece.time for piece in own if piece.time
        }
        attempts = tuple(
            attempt(person, [piece for piece in own if piece.time == time]) for time in sorted(times)
        )
        yield person, replace(attempts[-1], attempts=attempts)


def _problem(pieces: list[Piece]) -> str | None:
    if pieces[0].file is None:
        return "no file was handed in, only text or a link"
    if pieces[0].order and len({piece.file for piece in pieces}) < len(pieces):
        return "has two files of one name, which Canvas never does; if these are not its names, add --plain"
    undated = {piece.item.name.removesuffix(piece.file or "") for piece in pieces}
    if (
        pieces[0].people[0].platform == "Brightspace"
        and len(undated) > 1
        and not all(piece.time for piece in pieces)
    ):
        return f"the order of the attempts cannot be told from their dates, as in `{min(undated)}`; keep one"
    return None


def _has_code(piece: Piece) -> bool:
    try:
        return any(entry.name.lower().endswith((*SOURCES, ".zip")) for entry in piece.item.entries())
    except (BadUpload, OSError):
        return True  # and staging will report it


def _files(pieces: list[Piece], submits: set[str]) -> list[Entry]:
    """Return an attempt's files, under the names that the student gave them."""
    files: dict[str, Entry] = {}
    for piece in sorted(pieces, key=lambda piece: piece.order):
        for entry in piece.item.entries():
            names = [entry.name if piece.item.is_folder else piece.file or entry.name]
            if piece.order and names[0] not in submits:
                # Canvas numbers a file that was sent before. Data may have had such a name all along.
                is_code = names[0].lower().endswith((*SOURCES, ".zip"))
                names = [RESUBMITTED.sub("", names[0]), *names * (not is_code)]
            files |= {name: entry._replace(name=name) for name in names}
    return list(files.values())


def told_apart(found: list[tuple[Submission, list[str]]], notes: list[str]) -> list[Submission]:
    names = [submission.student for submission, _ in found]
    shared = {name: count for name, count in Counter(names).items() if count > 1}
    notes += [
        f"{name}: {counted(count, 'submission')} have this name, and are kept apart"
        for name, count in shared.items()
    ]
    for level in range(3):
        uses = Counter(names)
        names = [
            name if uses[name] == 1 else [*longer, *[f"{name} #{index + 1}"] * 2][level]
            for index, (name, (_, longer)) in enumerate(zip(names, found, strict=True))
        ]
    submissions = [
        replace(submission, student=name) for (submission, _), name in zip(found, names, strict=True)
    ]
    return sorted(submissions, key=lambda submission: submission.student.casefold())
