"""Opens a folder or zip of submissions, and recognises a platform's download."""

import os
import posixpath
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.intake.entries import BadUpload, climbs, file_entry, is_clutter, unzipped
from grader.intake.platforms import PLATFORMS, Item, Piece
from grader.intake.private import OWN_FOLDER, RESULT_FILES
from grader.intake.submission import entries_at
from grader.languages import SOURCES
from grader.model.exercise import Assignment
from grader.model.submission import Entry
from grader.words import clipped, listed


class Download(NamedTuple):
    items: list[Item]
    platform: str | None = None
    pieces: tuple[Piece, ...] = ()
    notes: tuple[str, ...] = ()


def opened(path: Path, assignment: Assignment, plain: bool) -> Download:
    try:
        if path.is_dir():
            items = _folder_items(path, assignment.private)
        elif path.suffix.lower() == ".zip":
            items = _grouped(unzipped(file_entry(path)))
        else:
            return Download([_item(path)])
    except BadUpload as error:
        raise GraderError(str(error)) from None

    inner = items
    for _ in range(3):
        if not plain and (download := _recognised(inner)):
            return download
        if len(inner) != 1 or not (unwrapped := _inside(inner[0])):
            break
        inner = unwrapped
    if not _is_one_student(inner, assignment, is_wrapped=inner is not items):
        return Download(inner)
    if inner is not items:
        return Download(items)
    others = [item.name for item in items if item.name.lower() not in _own_names(assignment)]
    notes = [f"{path.name}: taken as one student's work, with {clipped(listed(others), 200)}"] * bool(others)
    return Download([_item(path)], notes=tuple(notes))


def _is_one_student(items: list[Item], assignment: Assignment, is_wrapped: bool) -> bool:
    """Return whether these are the files of one submission, and not a class's submissions."""
    own, signs = _own_names(assignment), {exercise.call.definition for exercise in assignment.exercises}
    others = [item for item in items if item.name.lower() not in own]
    if len(others) == len(items) and not is_wrapped:
        return False
    folders = sum(
        _holds_any(item, own)
        or item.name.lower().endswith(".zip")
        or (item.is_folder and _defines(item, signs))
        for item in others
    )
    loose = sum(not item.is_folder and _defines(item, signs) for item in others)
    return (
        folders + loose < 2
        if len(others) == len(items)
        else folders < 2 and (is_wrapped or not loose) and loose < 3
    )


def _own_names(assignment: Assignment) -> set[str]:
    return {
        posixpath.basename(name).lower()
        for e in assignment.exercises
        for name in (*e.student_files, e.folder)
    }


def _defines(item: Item, signs: set[bytes]) -> bool:
    sources = (
        entry for entry in _entries(item) if entry.name.lower().endswith(SOURCES) and entry.size < 1_000_000
    )
    return any(sign in entry.read() for entry in sources for sign in signs)


def _entries(item: Item) -> list[Entry]:
    try:
        return list(item.entries())
    except (BadUpload, OSError):
        return []  # staging will report it


def _recognised(items: list[Item]) -> Download | None:
    for platform, read in PLATFORMS.items():
        pieces = tuple(read(items))
        if any(piece.people for piece in pieces) and (
            platform == "Gradescope" or 2 * len(pieces) >= len(items)
        ):
            return Download(items, platform, pieces)
    return None


def _folder_items(folder: Path, private: frozenset[Path]) -> list[Item]:
    paths = (path for path in sorted(folder.iterdir()) if not is_clutter(path.name) and path not in private)
    return [_item(path) for path in paths if not _is_results(path)]


def _is_results(path: Path) -> bool:
    if not (path / OWN_FOLDER).is_dir():
        return False
    return all(is_clutter(name) or name in (*RESULT_FILES, "feedback") for name in os.listdir(path))


def _holds_any(item: Item, names: set[str]) -> bool:
    return any(posixpath.basename(entry.name).lower() in names for entry in _entries(item))


def _item(path: Path) -> Item:
    return Item(path.name, path.is_dir(), partial(entries_at, path))


def _inside(item: Item) -> list[Item]:
    """Return what a lone wrapping folder or zip holds."""
    try:
        entries = list(item.entries())
        if not item.is_folder:
            entries = unzipped(entries[0]) if item.name.lower().endswith(".zip") else []
    except (BadUpload, OSError):
        return []
    return _grouped(entries)


def _grouped(entries: list[Entry]) -> list[Item]:
    groups: dict[tuple[str, bool], list[Entry]] = {}
    for entry in entries:
        top, slash, rest = entry.name.partition("/")
        if not entry.name:
            continue
        if climbs(f"{top}/"):  # it lies in nobody's folder
            top, slash, rest = entry.name, "", ""
        elif is_clutter(top):
            continue
        # A folder is someone even if it is empty.
        groups.setdefault((top, bool(slash)), []).append(entry._replace(name=rest if slash else top))
    return [Item(name, is_folder, members.copy) for (name, is_folder), members in groups.items()]
